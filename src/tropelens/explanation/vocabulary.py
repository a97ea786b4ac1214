"""What is known of each English word, whatever the detector: its meaning, frequency and place in captions."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tropelens.document import Token
from tropelens.files import read_versioned, replacing, write_versioned
from tropelens.visibility.lexicon import key

FORMAT = 1
FOLDER = Path(__file__).parent
DIMENSIONS = 128
PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")

RECORD = np.dtype(
    [
        ("vector", "i1", DIMENSIONS),
        ("concreteness", "<f2"),  # from 0 to 1
        ("written", "<f2"),  # log10 of its uses in a billion words
        ("spoken", "<f2"),
        ("caption_share", "<f2"),
        ("is_agent", "?"),  # a person or a group
        ("senses", "u1", len(PARTS_OF_SPEECH)),  # in WordNet
        ("uses", "<u2", len(PARTS_OF_SPEECH)),  # in SemCor
        ("seen_with", "<u2", 4),  # rows of other words; 0 is none
        ("verb_seen_with", "<u2", 4),
        ("opposites", "<u2", 3),
    ]
)
_ENDINGS = ("s", "es", "ed", "ing", "ly", "er", "est", "ness")

Vector = NDArray[np.float32]


class Vocabulary:
    """Lemmas in lower case. Row 0 stands for every unknown word, and has a vector of zeros."""

    def __init__(self, words: list[str], records: NDArray[np.void]) -> None:
        self.words, self.records = words, records
        self.rows = dict(zip(words, range(len(words)), strict=True))
        self.find = lru_cache(maxsize=2**14)(self._find)
        self.vector = lru_cache(maxsize=2**14)(self._vector)

    def save(self, folder: Path) -> None:
        write_versioned(folder / "words.json", FORMAT, {"words": self.words})
        with replacing(folder / "words.npy") as scratch, scratch.open("wb") as file:
            np.save(file, self.records)

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = read_versioned(folder / "words.json", FORMAT, ("words",))["words"]
        return cls(words, np.asarray(np.load(folder / "words.npy", mmap_mode="r")))

    def _find(self, *forms: str) -> int:
        """The row of the first form that is known or, failing that, of a word that one is made from."""
        for form in forms:
            if row := self.rows.get(key(form)):
                return row
        return next((self.rows[stem] for form in forms for stem in _stems(key(form)) if stem in self.rows), 0)

    def row(self, token: Token) -> int:
        return self.find(token.lemma, token.text)

    def concreteness(self, token: Token) -> float:
        return float(self.records["concreteness"][self.row(token)])

    def is_function_word(self, token: Token) -> bool:
        row = self.row(token)
        return bool(row) and not any(self.records["senses"][row].tolist())

    def is_agent(self, token: Token) -> bool:
        return token.pos == "PROPN" or bool(self.records["is_agent"][self.row(token)])

    def vectors(self, rows: list[int]) -> Vector:
        return unit(self.records["vector"][rows].astype(np.float32))

    def _vector(self, row: int) -> Vector:
        vector = self.records["vector"][row].astype(np.float32)
        return np.asarray(vector / (math.sqrt(vector @ vector) or 1))

    def related(self, row: int, relation: str) -> tuple[str, ...]:
        """`relation` is seen_with, verb_seen_with or opposites."""
        return tuple(self.words[other] for other in self.records[relation][row].tolist() if other)


@cache
def english() -> Vocabulary:
    return Vocabulary.load(FOLDER)


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def _stems(word: str) -> Iterator[str]:
    last = word.rpartition("-")[2]
    for whole in filter(None, (word.replace("-", ""), last)):
        yield whole
        for stem in (whole.removesuffix(ending) for ending in _ENDINGS if whole.endswith(ending)):
            if len(stem) > 2:
                yield from (stem, f"{stem}e")
                if stem[-1] == stem[-2]:
                    yield stem[:-1]
                if stem[-1] == "i":
                    yield f"{stem[:-1]}y"

"""Vectors for words and phrases, and the two files that keep them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.files import read_versioned, replacing, write_versioned
from tropelens.text.forms import plain_form
from tropelens.word_vectors import read_vectors, write_vectors

FORMAT = 1
JOINER = "_"
ABSENT = -1

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]


@lru_cache(maxsize=2**17)
def word_key(lemma: str) -> str:
    """In lower case, and with nothing in it that could be taken for the gap in a phrase."""
    return "-".join(map(plain_form, lemma.replace(JOINER, " ").split())).lower()


def phrase_key(predicate: str, noun: str) -> str:
    """Subject and object uses share a key."""
    return f"{predicate}{JOINER}{noun}"


@dataclass(frozen=True, eq=False)
class Vectors:
    keys: list[str] = field(default_factory=list, repr=False)
    matrix: NDArray[Any] = field(default_factory=lambda: np.zeros((0, 1)), repr=False)
    """A row for each key: floats, or the records that `quantised` makes."""
    about: dict[str, Any] = field(default_factory=dict)
    """How they were made."""

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @property
    def words(self) -> list[str]:
        return [key for key in self.keys if JOINER not in key]

    def __contains__(self, key: str) -> bool:
        return key in self.index

    def __getitem__(self, key: str) -> Floats:
        return self.rows(np.array([self.index[key]])).ravel()

    def __str__(self) -> str:
        words = len(self.words)
        return f"{words:,} words and {len(self.keys) - words:,} phrases"

    def find(self, keys: Iterable[str]) -> Indexes:
        """The row of each key, or `ABSENT`."""
        return np.fromiter(map(self.index.get, keys, repeat(ABSENT)), np.intp)

    def rows(self, indexes: Indexes | slice) -> Floats:
        found = np.asarray(self.matrix[indexes])
        if found.dtype.names:
            found = found["values"] * found["scale"][:, None]
        return found.astype(np.float32, copy=False)

    def only(self, keys: list[str]) -> Self:
        return type(self)(keys, self.rows(np.array([self.index[key] for key in keys])), self.about)

    def quantised(self) -> Self:
        """One byte a number, and a scale for each row."""
        rows = self.rows(slice(None))
        records = np.zeros(len(rows), [("scale", "<f4"), ("values", "i1", rows.shape[1:])])
        records["scale"] = np.maximum(np.abs(rows).max(1) / 127, 1e-20)
        records["values"] = np.rint(rows / records["scale"][:, None])
        return type(self)(self.keys, records, self.about)

    def to_word2vec(self, path: Path) -> None:
        write_vectors(path, dict(zip(self.keys, self.rows(slice(None)), strict=True)))

    @classmethod
    def from_word2vec(cls, path: Path) -> Self:
        """Of keys that differ only in case, the first is kept."""
        rows: dict[str, Floats] = {}
        for name, row in read_vectors(path).items():
            rows.setdefault(JOINER.join(map(word_key, name.split(JOINER))), row)
        rows.pop("", None)  # or it would be found for a query that is not two words
        if not rows:
            raise TropelensError(f"{path} holds no vectors.")
        return cls(list(rows), np.stack(list(rows.values())), {"imported": path.name})

    def save(self, stem: Path) -> None:
        with replacing(stem.with_suffix(".npy")) as scratch, scratch.open("wb") as file:
            np.save(file, self.matrix)
            write_versioned(stem.with_suffix(".json"), FORMAT, {"about": self.about, "keys": self.keys})

    @classmethod
    def load(cls, stem: Path) -> Self:
        """The numbers stay on disk until they are used."""
        content = read_versioned(stem.with_suffix(".json"), FORMAT, ("about", "keys"))
        path = stem.with_suffix(".npy")
        try:
            matrix = np.lib.format.open_memmap(path, "r")
            if len(matrix) != len(content["keys"]):
                raise ValueError(f"it has {len(matrix)} rows for {len(content['keys'])} keys")
        except (OSError, ValueError, TypeError) as error:
            raise TropelensError(f"{path} is missing or damaged ({error})") from error
        return cls(matrix=matrix, **content)

"""A corpus as lemmas and phrases, kept on disk as numbers so that it can be read many times."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tropelens.document import Sentence, is_word
from tropelens.pairs.vectors import word_key
from tropelens.text.pairs import Pair, find_pairs

_BLOCK_TOKENS = 50_000

Integers = NDArray[np.int32]


class Parsed(NamedTuple):
    """All that the system needs of a sentence."""

    lemmas: Sequence[str]
    pairs: Sequence[Pair]

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        tokens = sentence.tokens
        pairs = find_pairs([t.pos for t in tokens], [t.head for t in tokens], [t.dep for t in tokens])
        return cls([token.lemma for token in tokens], list(pairs))


class Block(NamedTuple):
    """A run of whole sentences."""

    words: Integers
    sentences: Integers
    """The sentence that each word is in."""
    pairs: Integers
    """A row for each phrase: the positions of its predicate and its noun."""

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        """With the gaps closed, and without the phrases that lose a word."""
        positions = np.cumsum(kept, dtype=np.int32) - 1
        return type(self)(
            self.words[kept], self.sentences[kept], positions[self.pairs[kept[self.pairs].all(1)]]
        )


@dataclass(frozen=True)
class Corpus:
    lemmas: list[str]
    counts: NDArray[np.int64]
    files: list[Path]

    @classmethod
    def encode(cls, sentences: Iterable[Parsed], folder: Path) -> Self:
        """Only the distinct lemmas stay in memory. The blocks go into `folder`."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        counts, files = np.zeros(2**10, np.int64), []
        for number, block in enumerate(_blocks(sentences, numbers)):
            if len(numbers) > len(counts):
                counts = np.pad(counts, (0, len(numbers)))
            np.add.at(counts, block.words, 1)
            files.append(folder / f"{number}.npz")
            np.savez(files[-1], *block)
        return cls(list(numbers), counts[: len(numbers)], files)


class Vocabulary:
    """The words of a corpus that are seen often enough, commonest first. Punctuation is not a word."""

    def __init__(self, corpus: Corpus, min_count: int) -> None:
        keys = list(map(word_key, corpus.lemmas))
        totals: dict[str, int] = defaultdict(int)
        for key, seen in zip(keys, corpus.counts.tolist(), strict=True):
            totals[key] += seen
        frequent = (key for key, seen in totals.items() if seen >= min_count and is_word(key))
        self.words = sorted(frequent, key=lambda key: -totals[key])
        self.counts = np.array([totals[word] for word in self.words])
        ranks = {word: rank for rank, word in enumerate(self.words)}
        self._ranks = np.array([ranks.get(key, -1) for key in keys], np.int32)

    def read(self, file: Path) -> Block:
        """One of the corpus's blocks, with each word as its place in `words`."""
        with np.load(file) as stored:
            lemmas, sentences, pairs = stored.values()
        words = self._ranks[lemmas]
        return Block(words, sentences, pairs).keeping(words >= 0)


def _blocks(sentences: Iterable[Parsed], numbers: dict[str, int]) -> Iterator[Block]:
    words: list[int] = []
    lengths: list[int] = []
    pairs: list[int] = []

    def block() -> Block:
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return Block(np.array(words, np.int32), owners, np.array(pairs, np.int32).reshape(-1, 2))

    for sentence in sentences:
        for predicate, noun, _ in sentence.pairs:
            pairs += (len(words) + predicate, len(words) + noun)
        words += map(numbers.__getitem__, sentence.lemmas)
        lengths.append(len(sentence.lemmas))
        if len(words) >= _BLOCK_TOKENS:
            yield block()
            words, lengths, pairs = [], [], []
    if words:
        yield block()

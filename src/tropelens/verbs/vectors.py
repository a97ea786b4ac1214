"""The inputs that look each word up: static vectors, and visibility or ratings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.evaluation.benchmarks import Item
from tropelens.text.forms import plain_form
from tropelens.visibility.lexicon import Lexicon, key
from tropelens.visibility.vectors import UNKNOWN, embeddings, rating_embeddings
from tropelens.word_vectors import Vector, read_vectors

Vectors = Mapping[str, Vector]


def spellings(word: str) -> tuple[str, ...]:
    """The entries to try for a word, in order."""
    return word, plain_form(word), key(word), UNKNOWN


def entries_for(items: Iterable[Item]) -> set[str]:
    return {form for word in {word for item in items for word in item.words} for form in spellings(word)}


def static_vectors(path: Path, items: Iterable[Item], first: int = 0) -> Vectors:
    """Those of the items' words, and the file's `first` so many, which are usually its commonest."""
    wanted = entries_for(items)
    vectors = read_vectors(path, wanted, first)
    if wanted.isdisjoint(vectors):
        raise TropelensError(f"{path} has a vector for none of the words in the data.")
    return vectors


def visibility_vectors(lexicon: Lexicon) -> Vectors:
    return _single(embeddings(lexicon))


def rating_vectors(ratings: Mapping[str, float]) -> Vectors:
    return _single(rating_embeddings(ratings))


def _single(vectors: Iterable[tuple[str, NDArray[np.float64]]]) -> Vectors:
    return {word: vector.astype(np.float32) for word, vector in vectors}

"""Visibility embeddings: random vectors around each word's visibility."""

import string
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.visibility.lexicon import Lexicon

UNKNOWN = "<unk>"
LENGTH = 50
VARIANCE = 0.001
"""The paper gives none. Once normalised, this has about the spread of the authors' released vectors."""


def embeddings(
    lexicon: Lexicon, length: int = LENGTH, variance: float = VARIANCE, shared: bool = True, seed: int = 0
) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """A unit vector for `UNKNOWN`, each punctuation mark and each word: its class's, or else its own."""
    random = np.random.default_rng(seed)

    def draw(mean: int) -> NDArray[np.float64]:
        vector = random.normal(mean, variance**0.5, length)
        return vector / np.linalg.norm(vector)

    yield UNKNOWN, draw(0)
    of_class = {mean: draw(mean) for mean in (-1, 0, 1)}
    for word in sorted({*string.punctuation, *lexicon.stopwords, *lexicon.captions, *lexicon.reference}):
        mean = lexicon.visibility(word)
        yield word, of_class[mean] if shared else draw(mean)


def rating_embeddings(
    ratings: Mapping[str, float], seed: int = 0
) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """Drawn around each rating, scaled to run from -1 to 1. `UNKNOWN` stands for the unrated words.

    Unit length would leave only a rating's sign, so all are scaled alike, to unit length at either end.
    """
    random = np.random.default_rng(seed)
    low, high = min(ratings.values(), default=0), max(ratings.values(), default=0)
    if low == high:
        raise TropelensError("The list of ratings needs words whose ratings differ.")
    for word, rating in {UNKNOWN: (low + high) / 2, **ratings}.items():
        mean = 2 * (rating - low) / (high - low) - 1
        yield word, random.normal(mean, VARIANCE**0.5, LENGTH) / LENGTH**0.5

"""Visibility embeddings: random vectors around each word's visibility."""

import string
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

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

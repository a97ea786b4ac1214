"""Fit the novelty weights to the ratings of VUA's training texts. It takes a minute.

python recipes/explain_novelty.py
"""

from collections.abc import Iterator

import numpy as np

import tropelens
from tropelens.data.novelty import read_novelty
from tropelens.explanation.novelty import features, save_weights
from tropelens.explanation.tree import Tree

PENALTY = 10  # chosen by cross-validation over the training texts


def rated_words(*splits: str) -> Iterator[tuple[Tree, int, float]]:
    """Each rated word in its parsed sentence, whether or not the detector marks it."""
    rated = [sentence for sentence in read_novelty() if sentence.split in splits]
    scanned = tropelens.load().scan_tokens(sentence.words for sentence in rated)
    for sentence, parsed in zip(rated, scanned, strict=True):
        tree = Tree(parsed.tokens)
        yield from ((tree, word, rating) for word, rating in sentence.ratings.items())


def fit(inputs: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Ridge regression."""
    inputs = inputs.astype(np.float64)
    return np.linalg.solve(inputs.T @ inputs + PENALTY * np.eye(inputs.shape[1]), inputs.T @ ratings)


if __name__ == "__main__":
    words = list(rated_words("train", "development"))
    inputs = np.array([features(tree, word) for tree, word, _ in words])
    save_weights(fit(inputs, np.array([rating for *_, rating in words])))

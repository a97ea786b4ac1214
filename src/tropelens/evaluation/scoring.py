"""Scoring a detector on labelled items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tropelens.detect.detector import Detector
from tropelens.document import Sentence
from tropelens.evaluation.benchmarks import Item
from tropelens.metrics import calibration_error, f1_interval, precision_recall_f1

OVERALL = "all"

Scanned = dict[tuple[str, ...], Sentence]
"""The detector's results so far, since benchmarks share most of their sentences."""


class Result(NamedTuple):
    subset: str
    items: int
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float
    always_metaphor_f1: float
    calibration_error: float


def score_items(detector: Detector, items: Sequence[Item], scanned: Scanned) -> Iterator[Result]:
    """The overall result, then one for each subset."""
    numbers = {words: number for number, words in enumerate(dict.fromkeys(item.words for item in items))}
    new = [words for words in numbers if words not in scanned]
    scanned.update(zip(new, detector.scan_tokens(new), strict=True))
    groups = np.array([numbers[item.words] for item in items])
    tokens = [scanned[item.words].tokens[item.position] for item in items]
    gold = np.array([item.is_metaphor for item in items])
    predicted = np.array([token.is_metaphor for token in tokens])
    scores = np.array([token.score for token in tokens])

    subsets = defaultdict(list)
    for index, item in enumerate(items):
        for subset in (OVERALL, *item.subsets):
            subsets[subset].append(index)
    for subset in sorted(subsets, key=lambda name: (name != OVERALL, name)):
        chosen = subsets[subset]
        yield Result(
            subset,
            len(chosen),
            *precision_recall_f1(gold[chosen], predicted[chosen]),
            *f1_interval(gold[chosen], predicted[chosen], groups[chosen]),
            precision_recall_f1(gold[chosen], np.ones(len(chosen))).f1,
            calibration_error(gold[chosen], scores[chosen]),
        )

"""Precision, recall and F1 on the metaphor class, their uncertainty, and threshold fitting."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Criterion = Literal["accuracy", "f1"]


class Scores(NamedTuple):
    """Percentages."""

    precision: float
    recall: float
    f1: float


def _percent(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(100 * np.asarray(part) / np.maximum(whole, 1), dtype=np.float64)


def scores_from_counts(hits: int, predicted: int, gold: int) -> Scores:
    return Scores(*_percent([hits, hits, 2 * hits], [predicted, gold, predicted + gold]).tolist())


def precision_recall_f1(gold: ArrayLike, predicted: ArrayLike) -> Scores:
    gold, predicted = np.asarray(gold, dtype=bool), np.asarray(predicted, dtype=bool)
    return scores_from_counts(int((gold & predicted).sum()), int(predicted.sum()), int(gold.sum()))


def f1_interval(
    gold: ArrayLike, predicted: ArrayLike, groups: ArrayLike, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """A 95% bootstrap interval. Whole groups are resampled, as the words of a sentence err together."""
    gold, predicted = np.asarray(gold, dtype=bool), np.asarray(predicted, dtype=bool)
    group = np.unique(np.asarray(groups), return_inverse=True)[1]
    hits = np.bincount(group, gold & predicted)
    marks = np.bincount(group, gold) + np.bincount(group, predicted)
    draws = np.random.default_rng(seed).integers(len(hits), size=(resamples, len(hits)))
    low, high = np.percentile(_percent(2 * hits[draws].sum(1), marks[draws].sum(1)), [2.5, 97.5])
    return float(low), float(high)


def f1_gain_interval(
    gold: ArrayLike, before: ArrayLike, after: ArrayLike, groups: ArrayLike, resamples: int = 1000
) -> tuple[float, float]:
    """A 95% paired bootstrap interval for the mean gain in F1, resampling both the groups and the seeds.

    `before` and `after` have a row of predictions for each seed.
    """
    gold, runs = np.asarray(gold, dtype=bool), np.asarray([before, after], dtype=bool)
    group = np.unique(np.asarray(groups), return_inverse=True)[1]
    random, count, seeds = np.random.default_rng(0), group.max() + 1, runs.shape[1]
    weights = random.multinomial(count, np.full(count, 1 / count), resamples).astype(float)[:, group].T
    f1 = _percent(2 * (runs & gold) @ weights, runs @ weights + gold @ weights)
    gains = np.take_along_axis(f1[1] - f1[0], random.integers(seeds, size=(seeds, resamples)), 0)
    low, high = np.percentile(gains.mean(0), [2.5, 97.5])
    return float(low), float(high)


def fit_threshold(gold: ArrayLike, probabilities: ArrayLike) -> float:
    """The threshold with the best F1. The grid is coarse, since a finer one would only fit noise."""
    grid = [step / 20 for step in range(1, 20)]
    return max(grid, key=lambda cut: precision_recall_f1(gold, np.asarray(probabilities) >= cut).f1)


def best_cut(scores: NDArray[np.float32], gold: NDArray[np.bool_], by: Criterion = "accuracy") -> float:
    """Where to call lower scores metaphors: halfway between two scores, and the middle one of equals."""
    values, places = np.unique(scores.astype(float), return_inverse=True)
    hits, marked = (np.r_[0, np.cumsum(np.bincount(places, weights))] for weights in (gold, None))
    merit = 2 * hits - marked if by == "accuracy" else hits / np.maximum(marked + gold.sum(), 1)
    cuts = np.r_[values[0] - 1e-4, (values[1:] + values[:-1]) / 2, values[-1] + 1e-4]
    best = cuts[merit == merit.max()]
    return float(best[len(best) // 2])


def area_under_curve(gold: NDArray[np.bool_], scores: NDArray[np.float32]) -> float:
    """The chance that a metaphor scores above a literal pair. NaN unless there are both."""
    differences = scores[gold, None] - scores[~gold]
    return float(np.sign(differences).mean() + 1) / 2 if differences.size else np.nan


def calibration_error(gold: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between stated probability and observed rate, by bin."""
    probabilities = np.asarray(probabilities, dtype=np.float64)
    bin_of = np.minimum(probabilities * bins, bins - 1).astype(int)
    gaps = np.bincount(bin_of, probabilities - np.asarray(gold, dtype=np.float64))
    return float(np.abs(gaps).sum() / len(probabilities))

"""Agreement beyond chance on a yes or no.

`labels` has a row for each word and a column for each coder, with NaN where a coder gave no label.
`groups` numbers each word's sentence.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Groups = NDArray[np.int_]

_RESAMPLES = 1000


class Agreement(NamedTuple):
    words: int
    observed: float | None
    """The percentage of the words on which all who judged them agree."""
    value: float | None
    """None where it is undefined: without words, or with one label for them all."""
    low: float | None
    high: float | None


def cohen_kappa(labels: Floats, groups: Groups) -> Agreement:
    """For two coders, on the words that both judged."""

    def kappa(sums: Floats) -> Floats:
        words, first, second, differences = sums
        return np.asarray(1 - differences * words / (first * (words - second) + second * (words - first)))

    first, second = labels.T
    terms = [np.ones(len(labels)), first, second, abs(first - second)]
    return _estimate(kappa, terms, labels, groups, least_coders=2)


def fleiss_kappa(labels: Floats, groups: Groups) -> Agreement:
    """On the words that every coder judged."""
    return _pooled(labels, groups, least_coders=labels.shape[1], correction=0)


def krippendorff_alpha(labels: Floats, groups: Groups) -> Agreement:
    """On the words that two coders or more judged."""
    return _pooled(labels, groups, least_coders=2, correction=1)


def _pooled(labels: Floats, groups: Groups, least_coders: int, correction: int) -> Agreement:
    """Both take chance from all the labels together. Alpha draws its pairs without replacement."""

    def coefficient(sums: Floats) -> Floats:
        total, yes, differences = sums
        return np.asarray(1 - differences * (total - correction) / (yes * (total - yes)))

    given, yes = np.isfinite(labels).sum(1), np.nansum(labels, 1)
    terms = [given, yes, yes * (given - yes) / np.maximum(1, given - 1)]
    return _estimate(coefficient, terms, labels, groups, least_coders)


def _estimate(
    coefficient: Callable[[Floats], Floats],
    terms: list[Floats],
    labels: Floats,
    groups: Groups,
    least_coders: int,
) -> Agreement:
    """A function of the sums of `terms`, with a 95% interval from resampling whole sentences."""
    used = np.isfinite(labels).sum(1) >= least_coders
    if not used.any():
        return Agreement(0, None, None, None, None)
    observed = 100 * float((np.nanmin(labels[used], 1) == np.nanmax(labels[used], 1)).mean())
    sentence = np.unique(groups[used], return_inverse=True)[1]
    sums = np.array([np.bincount(sentence, term[used]) for term in terms])
    count, random = sums.shape[1], np.random.default_rng(0)
    draws = [
        sums @ np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES)
    ]
    with np.errstate(invalid="ignore", divide="ignore"):
        value, resampled = float(coefficient(sums.sum(1))), coefficient(np.array(draws).T)
    if np.isnan(value):
        return Agreement(int(used.sum()), observed, None, None, None)
    low, high = np.nanpercentile(resampled, [2.5, 97.5]).tolist() if count > 1 else (None, None)
    return Agreement(int(used.sum()), observed, value, low, high)

"""The experiments of Shutova, Kiela & Maillard (2016), repeated over many draws of development data."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tropelens.data.pairs import draw_development, read_moh, read_tsv_test, read_tsv_train
from tropelens.metrics import Criterion, area_under_curve, best_cut, precision_recall_f1
from tropelens.pairs import Scorer, Space
from tropelens.pairs.thresholds import Flags, decide, fit_thresholds
from tropelens.pairs.vectors import Floats, Indexes

DRAWS = 20
MOH, TSV_TEST, TSV_TRAIN = "MOH", "TSV-TEST", "TSV-TRAIN"
PUBLISHED: dict[str, dict[str, tuple[float | None, float | None, float]]] = {
    MOH: {
        "wordcos": (0.67, 0.76, 0.71),
        "phrascos1": (0.38, 0.94, 0.54),
        "visual-wordcos": (0.49, 0.97, 0.65),
        "visual-phrascos1": (0.56, 0.79, 0.66),
        "wordmid": (0.56, 0.86, 0.68),
        "phrasmid": (0.44, 0.93, 0.59),
        "wordlate": (0.49, 0.96, 0.65),
        "phraslate": (0.41, 0.92, 0.57),
        "mixlate": (0.65, 0.87, 0.75),
    },
    TSV_TEST: {
        "wordcos": (0.73, 0.80, 0.76),
        "phrascos1": (0.43, 0.96, 0.57),
        "visual-wordcos": (0.50, 0.95, 0.66),
        "visual-phrascos1": (0.60, 0.91, 0.73),
        "wordmid": (0.59, 0.85, 0.70),
        "phrasmid": (0.54, 0.93, 0.68),
        "wordlate": (0.69, 0.72, 0.70),
        "phraslate": (0.50, 1.00, 0.67),
        "mixlate": (0.67, 0.96, 0.79),
    },
    TSV_TRAIN: {"mixlate": (None, None, 0.71)},
}
"""Precision, recall and F1."""
PUBLISHED_STABILITY = {"mixlate": 0.03, "wordcos": 0.02, "visual-phrascos1": 0.05}
_PORTIONS = 10


class Result(NamedTuple):
    """Means over the draws, from 0 to 1. A pair with no verdict counts as called literal."""

    data: str
    method: str
    pairs: int
    precision: float
    recall: float
    f1: float
    f1_deviation: float
    accuracy: float
    coverage: float | None = None
    """The share of pairs that the method scored itself, with no stand-in."""
    auc: float | None = None
    """On those pairs."""
    no_vector_f1: float | None = None
    """Of calling a pair a metaphor just when the method cannot score it."""
    published: tuple[float | None, float | None, float] | None = None


class Stability(NamedTuple):
    method: str
    threshold: float | None
    deviation: float | None
    """Over the ten sizes of development data; the mean for the draws."""
    published_deviation: float


class Experiment:
    def __init__(self, space: Space, draws: int = DRAWS, by: Criterion = "accuracy") -> None:
        self._space, self._seeds, self._by = space, range(draws), by
        self._pairs = {MOH: read_moh(), TSV_TEST: read_tsv_test(), TSV_TRAIN: read_tsv_train()}
        self.gold = {data: np.array([p.is_metaphor for p in pairs]) for data, pairs in self._pairs.items()}

    def scores(self, data: str, method: str) -> dict[str, Floats]:
        """Of the method and its stand-ins."""
        return Scorer(method, self._space).measure(self._pairs[data])[0]

    def table(self, data: str) -> Iterator[Result]:
        yield from (self.result(data, method) for method in PUBLISHED[data])
        gold = self.gold[data]
        yield _summary(
            data,
            "always metaphor",
            [(gold[test], np.ones(len(test), bool)) for _, test in self._splits(data)],
        )

    def result(self, data: str, method: str) -> Result:
        source = MOH if data == MOH else TSV_TRAIN
        development, scores, gold = self.scores(source, method), self.scores(data, method), self.gold[data]
        outcomes, extras = [], []
        for fitted, test in self._splits(data):
            is_adjective = np.full(len(fitted) + len(test), data != MOH)
            thresholds = fit_thresholds(
                _at(development, fitted), is_adjective[: len(fitted)], self.gold[source][fitted], self._by
            )
            outcomes.append(
                (gold[test], decide(_at(scores, test), is_adjective[: len(test)], thresholds).is_metaphor)
            )
            own = scores[method][test]
            has = ~np.isnan(own)
            baseline = precision_recall_f1(gold[test], ~has).f1 / 100
            extras.append((has.mean(), area_under_curve(gold[test][has], -own[has]), baseline))
        coverage, auc, no_vector_f1 = map(_mean, zip(*extras, strict=True))
        return _summary(data, method, outcomes)._replace(
            coverage=coverage, auc=auc, no_vector_f1=no_vector_f1, published=PUBLISHED[data].get(method)
        )

    def stability(self, method: str) -> Stability:
        """The threshold, refitted on 1, 2, ... 10 balanced portions of TSV-TRAIN."""
        scores, gold = self.scores(TSV_TRAIN, method)[method], self.gold[TSV_TRAIN]
        means, deviations = [], []
        for seed in self._seeds:
            shuffle, portion = np.random.default_rng(seed).permutation, np.zeros(len(gold), int)
            for members in (gold, ~gold):
                portion[members] = shuffle(members.sum()) % _PORTIONS
            parts = [(portion <= last) & ~np.isnan(scores) for last in range(_PORTIONS)]
            if cuts := [best_cut(scores[part], gold[part], self._by) for part in parts if part.any()]:
                means.append(np.mean(cuts))
                deviations.append(np.std(cuts))
        return Stability(method, _mean(means), _mean(deviations), PUBLISHED_STABILITY[method])

    def _splits(self, data: str) -> Iterator[tuple[Indexes, Indexes]]:
        """The development pairs, in MOH or TSV-TRAIN, and the test pairs, in `data`."""
        everything = np.arange(len(self._pairs[data]))
        for seed in self._seeds:
            drawn = np.array(draw_development(self._pairs[MOH if data == MOH else TSV_TRAIN], seed))
            yield drawn, everything if data == TSV_TEST else np.delete(everything, drawn)


def _at(scores: Mapping[str, Floats], places: Indexes) -> dict[str, Floats]:
    return {method: values[places] for method, values in scores.items()}


def _mean(values: ArrayLike) -> float | None:
    known = np.asarray(values, float)[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def _summary(data: str, method: str, outcomes: list[tuple[Flags, Flags]]) -> Result:
    figures = np.array([precision_recall_f1(*outcome) for outcome in outcomes]) / 100
    precision, recall, f1 = figures.mean(0).tolist()
    accuracy = float(np.mean([gold == marked for gold, marked in outcomes]))
    return Result(
        data, method, len(outcomes[0][0]), precision, recall, f1, float(figures[:, 2].std()), accuracy
    )

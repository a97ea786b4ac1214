"""The figures of Kehat & Pustejovsky (2020), and ours for the same cells."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.corpus.inputs import embedded_lexicon
from tropelens.data.norms import load_ratings
from tropelens.metrics import Scores, f1_gain_interval, precision_recall_f1
from tropelens.reproduce.protocol_2020 import SetName, VerbSet
from tropelens.visibility.concreteness import concreteness_level, corpora_of

Row = Literal[
    "baseline",
    "context+static",
    "context+static+visibility",
    "context+static+ratings",
    "context",
    "context+visibility",
    "context+ratings",
]
WITH_STATIC: tuple[Row, ...] = (
    "baseline",
    "context+static",
    "context+static+visibility",
    "context+visibility",
    "context+static+ratings",
)
WITHOUT_STATIC: tuple[Row, ...] = ("baseline", "context", "context+visibility", "context+ratings")

TITLES: dict[SetName, str] = {
    "mohx": "Table 2: MOH-X, 10 folds in the file's order",
    "mohx-shuffled": "Table 2: MOH-X, 10 shuffled folds",
    "vua": "Table 3: VUA verbs",
    "trofi": "Beyond the paper: TroFi, 10 shuffled folds",
}
_LEVELS = {"40k": (25.49, 2.74, -17.30, 14.84), "mrc": (24.53, -0.28, -24.44, 13.34)}
# The paper takes the baseline and the row without visibility from Gao et al. (2018), once for both orders.
_PUBLISHED: dict[tuple[SetName, Row], Scores] = {
    ("mohx", "baseline"): Scores(39.1, 26.7, 31.3),
    ("mohx", "context+static"): Scores(75.3, 84.3, 79.1),
    ("mohx-shuffled", "baseline"): Scores(39.1, 26.7, 31.3),
    ("mohx-shuffled", "context+static"): Scores(75.3, 84.3, 79.1),
    ("mohx", "context+static+visibility"): Scores(79.5, 81.84, 80.46),
    ("mohx", "context+visibility"): Scores(79.35, 84.6, 81.57),
    ("mohx-shuffled", "context+static+visibility"): Scores(80, 80.62, 80.02),
    ("mohx-shuffled", "context+visibility"): Scores(81.16, 81.03, 80.85),
    ("vua", "baseline"): Scores(67.9, 40.7, 50.9),
    ("vua", "context+static"): Scores(53.4, 65.6, 58.9),
    ("vua", "context+static+visibility"): Scores(70.11, 64.33, 67.1),
    ("vua", "context+static+ratings"): Scores(71.65, 60.87, 65.82),
}
OTHER_SYSTEMS: dict[SetName, dict[str, float]] = {
    "mohx": {"Mao et al. 2019": 80.0},
    "vua": {"Wu et al. 2018": 67.2, "Mao et al. 2019": 70.8},
}

Predictions = Mapping[Row, Mapping[int, NDArray[np.bool_]]]
"""By row, then by seed."""


class LevelCell(NamedTuple):
    corpus: str
    ratings: str
    level: float
    paper: float


class Line(NamedTuple):
    row: Row
    scores: Scores
    """The mean over the seeds."""
    f1_by_seed: list[float]
    paper: Scores | None


class Gain(NamedTuple):
    row: Row
    over: Row
    seeds: int
    gain: float
    low: float
    high: float


def levels() -> Iterator[LevelCell]:
    corpora = corpora_of(embedded_lexicon())
    for name, published in _LEVELS.items():
        ratings = load_ratings(name)
        for (corpus, words), paper in zip(corpora.items(), published, strict=True):
            yield LevelCell(corpus, name, concreteness_level(words, ratings).level, paper)


def lines(data: VerbSet, predictions: Predictions) -> Iterator[Line]:
    for row, runs in predictions.items():
        scores = [precision_recall_f1(data.gold, predicted) for predicted in runs.values()]
        mean = Scores(*np.mean(scores, 0).tolist())
        yield Line(row, mean, [run.f1 for run in scores], _PUBLISHED.get((data.name, row)))


def gains(data: VerbSet, predictions: Predictions) -> Iterator[Gain]:
    """What visibility or ratings add to the row that has the same other inputs, seed by seed."""
    for row, runs in predictions.items():
        for over, plain in predictions.items():
            if row in (f"{over}+visibility", f"{over}+ratings") and (seeds := sorted({*runs} & {*plain})):
                before, after = ([side[seed] for seed in seeds] for side in (plain, runs))
                f1 = [
                    np.mean([precision_recall_f1(data.gold, run).f1 for run in side])
                    for side in (before, after)
                ]
                interval = f1_gain_interval(data.gold, before, after, data.sentences)
                yield Gain(row, over, len(seeds), float(f1[1] - f1[0]), *interval)

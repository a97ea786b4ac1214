"""The 2020 paper's data sets, their folds, and its lexical baseline."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.data.catalogue import fetch_rows
from tropelens.evaluation.benchmarks import BENCHMARKS, Item
from tropelens.verbs.sets import Split, held_out, vua_training_rows, vua_verbs

FOLDS = 10

SetName = Literal["mohx", "mohx-shuffled", "vua", "trofi"]

_FILES = {
    "mohx": "labelled/mohx/MOH-X_formatted_svo_cleaned.csv",
    "trofi": "labelled/trofi/TroFi_formatted_all3737.csv",
    "vua": "labelled/vua_verb/VUA_formatted_test.csv",
}


class Fold(NamedTuple):
    split: Split
    test: list[int]


@dataclass(frozen=True)
class VerbSet:
    name: SetName
    items: list[Item]
    """The scored items come first."""
    rows: list[dict[str, str]]
    """The scored items as published, with their lemmas."""
    fixed_split: Split | None = None

    @property
    def gold(self) -> NDArray[np.bool_]:
        return np.array([item.is_metaphor for item in self.items[: len(self.rows)]])

    @property
    def sentences(self) -> list[int]:
        """The number of each scored item's sentence."""
        numbers: dict[tuple[str, ...], int] = {}
        return [numbers.setdefault(item.words, len(numbers)) for item in self.items[: len(self.rows)]]

    def folds(self, seed: int) -> list[Fold]:
        """Folds are made of sentences, since some sentences are in a set twice."""
        if self.fixed_split:
            return [Fold(self.fixed_split, list(range(len(self.rows))))]
        sentences = self.sentences
        order = sorted(set(sentences))
        if self.name != "mohx":
            random.Random(seed).shuffle(order)
        folds = []
        for part in np.array_split(order, FOLDS):
            tested = np.isin(sentences, part)
            rest, test = (np.flatnonzero(side).tolist() for side in (~tested, tested))
            folds.append(Fold(held_out(self.items, rest, seed), test))
        return folds

    def lexical_baseline(self, seed: int) -> NDArray[np.bool_]:
        """A verb is a metaphor if it is one more often than not in all that is not tested."""
        predicted = np.zeros(len(self.rows), dtype=bool)
        for (train, development), test in self.folds(seed):
            seen = vua_training_rows() if self.fixed_split else [self.rows[n] for n in train + development]
            counts = Counter((row["verb"], row["label"]) for row in seen)
            verbs = (self.rows[number]["verb"] for number in test)
            predicted[test] = [counts[verb, "1"] > counts[verb, "0"] for verb in verbs]
        return predicted


@cache
def verb_set(name: SetName) -> VerbSet:
    source = name.removesuffix("-shuffled")
    rows = fetch_rows(_FILES[source])
    if name != "vua":
        return VerbSet(name, list(BENCHMARKS[source].read()), rows)
    items, split = vua_verbs()
    shifted = Split(*([len(rows) + number for number in part] for part in split))
    return VerbSet(name, [*BENCHMARKS["vua-verb"].read(), *items], rows, shifted)

"""From scores to verdicts: which method stands in for which, and the threshold of each."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.files import read_versioned, write_versioned
from tropelens.metrics import Criterion, best_cut
from tropelens.pairs.vectors import Floats, Indexes

FORMAT = 1
PROBABILITIES = ("best", "detector")
"""The methods whose score is high for a metaphor. The paper's are low for one."""
_STAND_INS = {
    "best": "detector",
    **{f"phrascos{n}": "wordcos" for n in (1, 2, 3)},
    **{f"visual-phrascos{n}": "visual-wordcos" for n in (1, 2, 3)},
    "wordmid": "wordcos",
    "phrasmid": "wordmid",
    "wordlate": "wordcos",
    "phraslate": "wordlate",
    "mixlate": "wordlate",
}

Flags = NDArray[np.bool_]
Thresholds = dict[str, dict[str, float]]
"""For each method, the threshold for a "verb" and for an "adjective".

A stand-in may have others for that role, under a name such as "wordcos for mixlate".
"""


class Decisions(NamedTuple):
    """A value for each pair."""

    link: Indexes
    """Which method of the chain was used."""
    score: Floats
    """NaN if no method could score the pair."""
    threshold: NDArray[np.float64]
    """NaN if there is no verdict."""
    is_metaphor: Flags
    """False if there is no verdict."""


def chain(method: str) -> list[str]:
    """The method, and then those that stand in when a vector is missing."""
    return [method, *(chain(_STAND_INS[method]) if method in _STAND_INS else [])]


def decide(scores: Mapping[str, Floats], is_adjective: Flags, thresholds: Thresholds) -> Decisions:
    """Judge each pair by the first of a chain's methods that has a score for it and a threshold."""
    values = np.stack(list(scores.values()))
    head = next(iter(scores))
    fitted = [thresholds.get(method, {}) | thresholds.get(_role(method, head), {}) for method in scores]
    cuts = np.stack(
        [np.where(is_adjective, t.get("adjective", np.nan), t.get("verb", np.nan)) for t in fitted]
    )
    link = (~np.isnan(values) * (2 - np.isnan(cuts))).argmax(0)
    score, cut = values[link, np.arange(len(link))], cuts[link, np.arange(len(link))]
    is_metaphor = score >= cut if head in PROBABILITIES else score < cut
    return Decisions(link, score, np.where(np.isnan(score), np.nan, cut), is_metaphor)


def fit_thresholds(
    scores: Mapping[str, Floats], is_adjective: Flags, gold: Flags, by: Criterion = "accuracy"
) -> Thresholds:
    """A stand-in's are fitted on the pairs that would fall to it, since those are more often metaphors."""
    thresholds: Thresholds = {}
    head = next(iter(scores))
    sign, is_left = -1 if head in PROBABILITIES else 1, np.ones(len(gold), bool)
    for method, values in scores.items():
        for kind, is_of_kind in (("verb", ~is_adjective), ("adjective", is_adjective)):
            if (usable := is_of_kind & ~np.isnan(values)).any():
                usable = usable & is_left if (usable & is_left).any() else usable
                cut = sign * best_cut(sign * values[usable], gold[usable], by)
                thresholds.setdefault(_role(method, head), {})[kind] = round(cut, 6)
        is_left &= np.isnan(values)
    return thresholds


def _role(method: str, head: str) -> str:
    return method if method == head else f"{method} for {head}"


def save_thresholds(thresholds: Thresholds, path: Path) -> None:
    write_versioned(path, FORMAT, {"thresholds": thresholds}, indent=2)


def load_thresholds(path: Path) -> Thresholds:
    stored = read_versioned(path, FORMAT, ("thresholds",))["thresholds"]
    try:
        return {method: {kind: float(cut) for kind, cut in cuts.items()} for method, cuts in stored.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise TropelensError(f"{path}: these are not thresholds from `tropelens pairs fit`.") from error

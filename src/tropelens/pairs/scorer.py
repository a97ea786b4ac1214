"""Scoring pairs of words, with the evidence for each verdict."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.metrics import Criterion
from tropelens.pairs import best
from tropelens.pairs.lemmas import Lemmas, PairLemmatiser
from tropelens.pairs.measures import MEASURES, Measurements
from tropelens.pairs.queries import Query
from tropelens.pairs.space import Space
from tropelens.pairs.thresholds import (
    PROBABILITIES,
    Flags,
    Thresholds,
    chain,
    decide,
    fit_thresholds,
)
from tropelens.pairs.vectors import Floats
from tropelens.text.pairs import ADJECTIVE

METHODS = ("best", *MEASURES)
NOT_TWO_WORDS = ("two single words",)
_NO_THRESHOLD = ("a threshold",)
_BATCH = 2048

Pairs = Iterable[str | Sequence[Any]]
"""Each is "bright idea", ("bright", "idea"), or those two, a relation and perhaps a label."""


class Verdict(NamedTuple):
    word1: str
    word2: str
    relation: str | None
    score: float | None
    """A cosine, low for a metaphor; from `best`, the probability of one."""
    is_metaphor: bool | None
    """None when no method had a score and a threshold."""
    threshold: float | None
    method: str
    used: str | None
    """The method that gave the score: the one asked for, or a stand-in."""
    missing: tuple[str, ...]
    """What the method asked for had to do without."""
    predicate: str
    noun: str
    evidence: dict[str, float]
    """The parts of the score."""


class Scored(NamedTuple):
    """Some pairs under each method of a chain."""

    scores: dict[str, Floats]
    evidence: dict[str, dict[str, Floats]]
    missing: list[tuple[str, ...]]
    is_adjective: Flags


class Scorer:
    """Judges pairs by one method. `best` belongs to the embedded space, and takes no other."""

    def __init__(self, method: str = "best", space: Space | None = None, threads: int | None = None) -> None:
        if method not in METHODS:
            raise TropelensError(f"there is no method {method!r}. Choose from {', '.join(METHODS)}.")
        if method == "best" and space:
            raise TropelensError("best was fitted on the embedded space. With another, name another method.")
        self.method, self.space = method, space or Space.load()
        self.thresholds = self.space.thresholds
        self._lemmatise = PairLemmatiser(self.space, threads)

    def score(self, pairs: Pairs) -> Iterator[Verdict]:
        """A verdict for each pair, lazily and in order."""
        for queries in _batches(pairs):
            yield from self._verdicts(queries, self._lemmatise(queries))

    def fit(self, pairs: Pairs, by: Criterion = "accuracy") -> Thresholds:
        """Thresholds for the method and its stand-ins, from pairs with a label. The scorer is not changed."""
        queries = [query for batch in _batches(pairs) for query in batch if query.label is not None]
        gold = np.array([query.label for query in queries], bool)
        if gold.all() or not gold.any():
            raise TropelensError(
                "Fitting a threshold needs both metaphorical and literal pairs, labelled 1 and 0."
            )
        if not (thresholds := fit_thresholds(*self.measure(queries), gold, by)):
            raise TropelensError("The space has vectors for none of these pairs.")
        return thresholds

    def measure(self, pairs: Pairs) -> tuple[dict[str, Floats], Flags]:
        """The scores of the method and of each stand-in, NaN for none; and which pairs have an adjective."""
        parts = [self._scored(self._lemmatise(queries)) for queries in _batches(pairs)]
        scores = {name: np.concatenate([part.scores[name] for part in parts]) for name in chain(self.method)}
        return scores, np.concatenate([part.is_adjective for part in parts])

    @cached_property
    def _stack(self) -> best.Stack:
        return best.Stack.load()

    def _scored(self, pairs: list[Lemmas]) -> Scored:
        predicates, nouns, relations, _ = zip(*pairs, strict=True)
        is_adjective = np.array([relation == ADJECTIVE for relation in relations])
        measured = Measurements(self.space, predicates, nouns)
        if self.method in PROBABILITIES:
            scores, evidence = self._stack.score(pairs, self.space.linguistic, self._lemmatise.detector)
            return Scored(scores, evidence, measured.missing("wordcos"), is_adjective)
        names = chain(self.method)
        evidence = {name: {term: measured.term(term) for term in MEASURES[name]} for name in names}
        return Scored(
            {name: measured[name] for name in names}, evidence, measured.missing(self.method), is_adjective
        )

    def _verdicts(self, queries: list[Query], pairs: list[Lemmas]) -> Iterator[Verdict]:
        """Column by column, which is faster than row by row."""
        scored = self._scored(pairs)
        link, score, threshold, is_metaphor = decide(scored.scores, scored.is_adjective, self.thresholds)
        words1, words2, _, _ = zip(*queries, strict=True)
        predicates, nouns, relations, _ = zip(*pairs, strict=True)
        unscored, unjudged = np.isnan(score), np.isnan(threshold)
        missing = [
            (lacking or (_NO_THRESHOLD if fell_short else ())) if predicate else NOT_TWO_WORDS
            for lacking, fell_short, predicate in zip(
                scored.missing, (unjudged | (link > 0)).tolist(), predicates, strict=True
            )
        ]
        evidence: list[dict[str, float]] = [{} for _ in pairs]
        for number, parts in enumerate(scored.evidence.values()):
            places = np.flatnonzero((link == number) & ~unscored)
            for part, values in parts.items():
                for place, value in zip(places.tolist(), _rounded(values[places]).tolist(), strict=True):
                    evidence[place][part] = value
        columns = (
            *(words1, words2, relations, _unless(unscored, _rounded(score))),
            *(_unless(unjudged, is_metaphor), _unless(unjudged, threshold), [self.method] * len(pairs)),
            _unless(unscored, np.array(list(scored.scores), object)[link]),
            *(missing, predicates, nouns, evidence),
        )
        return map(partial(tuple.__new__, Verdict), zip(*columns, strict=True))


def _rounded(values: Floats) -> NDArray[np.float64]:
    return values.astype(float).round(6)


def _unless(absent: Flags, values: NDArray[Any]) -> list[Any]:
    return list(np.where(absent, np.array(None), values).tolist())


def _batches(pairs: Pairs) -> Iterator[list[Query]]:
    if isinstance(pairs, str):
        raise TypeError('expected a list of pairs, such as ["bright idea"]')
    queries = (Query.of(p) if isinstance(p, str) else p if isinstance(p, Query) else Query(*p) for p in pairs)
    while batch := list(islice(queries, _BATCH)):
        yield batch

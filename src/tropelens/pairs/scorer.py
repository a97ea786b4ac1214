"""Scoring pairs of words, with the evidence for each verdict."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.pairs import best
from tropelens.pairs.lemmas import Lemmas, PairLemmatiser
from tropelens.pairs.measures import MEASURES, Measurements
from tropelens.pairs.queries import Query
from tropelens.pairs.space import Space
from tropelens.pairs.thresholds import (
    PROBABILITIES,
    Criterion,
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
        scored = self._scored(pairs)
        link, score, threshold, is_metaphor = decide(scored.scores, scored.is_adjective, self.thresholds)
        method, names = self.method, list(scored.scores)
        evidence: list[dict[str, float]] = [{} for _ in pairs]
        for number, name in enumerate(names):
            places = np.flatnonzero((link == number) & ~np.isnan(score))
            for part, values in scored.evidence[name].items():
                for place, value in zip(places.tolist(), _rounded(values[places]), strict=True):
                    evidence[place][part] = value
        columns = (
            link.tolist(),
            _rounded(score),
            _rounded(threshold),
            is_metaphor.tolist(),
            scored.missing,
            evidence,
        )
        for query, pair, used, value, cut, verdict, missing, parts in zip(
            queries, pairs, *columns, strict=True
        ):
            if not pair.predicate:
                missing = NOT_TWO_WORDS
            elif not missing and (used or cut is None):
                missing = ("a threshold",)
            yield Verdict(
                query.word1,
                query.word2,
                pair.relation,
                value,
                None if cut is None else verdict,
                cut,
                method,
                None if value is None else names[used],
                missing,
                pair.predicate,
                pair.noun,
                parts,
            )


def _rounded(values: NDArray[np.floating]) -> list[Any]:
    """With None for NaN."""
    rounded = values.astype(float).round(6).astype(object)
    rounded[np.isnan(values)] = None
    return list(rounded)


def _batches(pairs: Pairs) -> Iterator[list[Query]]:
    if isinstance(pairs, str):
        raise TypeError('expected a list of pairs, such as ["bright idea"]')
    queries = (Query.of(p) if isinstance(p, str) else p if isinstance(p, Query) else Query(*p) for p in pairs)
    while batch := list(islice(queries, _BATCH)):
        yield batch

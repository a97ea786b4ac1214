"""The paper's measures, for many pairs at once. A low score speaks for a metaphor."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tropelens.pairs.space import Modality, Space
from tropelens.pairs.vectors import ABSENT, Floats, Indexes, phrase_key

_CANCELLED = 1e-4
"""What is left of a vector, as a share of its length, when its equal is taken from it."""


def cosine(a: Floats, b: Floats) -> Floats:
    """Row by row. NaN where a vector has no direction."""
    with np.errstate(invalid="ignore", divide="ignore"):
        cosines: Floats = np.einsum("ij,ij->i", a, b) / (_lengths(a) * _lengths(b))
    return cosines


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def _less(a: Floats, b: Floats) -> Floats:
    difference = a - b
    difference[_lengths(difference) < _CANCELLED * _lengths(a)] = 0
    return difference


class Term(NamedTuple):
    formula: Callable[..., Floats]
    """Of w1, the verb or adjective; w2, the noun; and p, the phrase, if it takes three."""
    modalities: tuple[Modality, ...]
    """The vectors of two are L2-normalised and concatenated."""

    @property
    def arity(self) -> int:
        return self.formula.__code__.co_argcount


_FORMULAS: dict[str, Callable[..., Floats]] = {
    "wordcos": cosine,
    "phrascos1": lambda w1, w2, p: cosine(_less(p, w1), w2),
    "phrascos2": lambda w1, w2, p: cosine(_less(p, w2), w1),
    "phrascos3": lambda w1, w2, p: cosine(p, w1 + w2),
}
TERMS = {
    **{name: Term(formula, ("linguistic",)) for name, formula in _FORMULAS.items()},
    **{f"visual-{name}": Term(formula, ("visual",)) for name, formula in _FORMULAS.items()},
    "wordmid": Term(_FORMULAS["wordcos"], ("linguistic", "visual")),
    "phrasmid": Term(_FORMULAS["phrascos1"], ("linguistic", "visual")),
}
MEASURES = {
    **{name: (name,) for name in TERMS},
    "wordlate": ("wordcos", "visual-wordcos"),
    "phraslate": ("phrascos1", "visual-phrascos1"),
    "mixlate": ("wordcos", "visual-phrascos1"),
}
"""The terms that each measure is the mean of."""


class Measurements:
    """The measures of some pairs of lemmas, each worked out when it is first asked for."""

    def __init__(self, space: Space, predicates: Sequence[str], nouns: Sequence[str]) -> None:
        self._space = space
        self._keys = [predicates, nouns, list(map(phrase_key, predicates, nouns))]
        self._find, self.term = cache(self._look_up), cache(self._term)

    def __getitem__(self, measure: str) -> Floats:
        """NaN for a pair that lacks a vector."""
        mean: Floats = np.mean([self.term(name) for name in MEASURES[measure]], 0)
        return mean

    def missing(self, measure: str) -> list[tuple[str, ...]]:
        """For each pair, the vectors that the measure needs and the space lacks."""
        terms = [TERMS[name] for name in MEASURES[measure]]
        needs = dict.fromkeys((m, part) for t in terms for m in t.modalities for part in range(t.arity))
        names = [f"{modality} {('predicate', 'noun', 'phrase')[part]}" for modality, part in needs]
        patterns = np.stack([self._find(*need) == ABSENT for need in needs], 1) @ (1 << np.arange(len(needs)))
        lists = [tuple(n for bit, n in enumerate(names) if p >> bit & 1) for p in range(1 << len(needs))]
        lists.append(("a direction: the vectors cancel out",))
        patterns[(patterns == 0) & np.isnan(self[measure])] = len(lists) - 1
        return list(map(lists.__getitem__, patterns.tolist()))

    def _look_up(self, modality: Modality, part: int) -> Indexes:
        return self._space[modality].find(self._keys[part])

    def _term(self, name: str) -> Floats:
        term = TERMS[name]
        parts = range(term.arity)
        known = np.all([self._find(m, part) != ABSENT for m in term.modalities for part in parts], 0)

        def vectors(part: int) -> Floats:
            rows = [self._space[m].rows(self._find(m, part)[known]) for m in term.modalities]
            if len(rows) == 1:
                return rows[0]
            with np.errstate(invalid="ignore"):
                return np.hstack([row / _lengths(row)[:, None] for row in rows])

        scores = np.full(len(known), np.nan, np.float32)
        scores[known] = term.formula(*map(vectors, parts))
        return scores

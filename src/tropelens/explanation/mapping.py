"""A metaphor's source and target domain, from the word, its partner and the words around it."""

from typing import NamedTuple

import numpy as np

from tropelens.explanation.domains import Domains
from tropelens.explanation.partners import find_partner
from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import Vector

_CANDIDATES = 3
_SURE_OF_SOURCE = 0.25
_SURE_OF_TARGET = 0.4
_NEAR = 6
_SUSPECT = 0.1
_SUPPORT = 5.0


class Verdict(NamedTuple):
    domain: str | None
    candidates: tuple[str, ...]


def _source_chances(domains: Domains, tree: Tree, word: int) -> Vector:
    """Metaphors come in clusters, so those nearby settle a word that could belong to several domains."""
    own = domains.chances(tree, word)
    support = sum(
        score * domains.chances(tree, other)
        for other in _near(tree, word)
        if (score := tree.tokens[other].score) >= _SUSPECT
    )
    backed = own * (1 + _SUPPORT * support)
    chances: Vector = backed * own.sum() / max(backed.sum(), 1e-9)
    return chances


def find_source(domains: Domains, tree: Tree, word: int) -> Verdict:
    chances = _source_chances(domains, tree, word)
    best = np.argsort(-chances, kind="stable")[:_CANDIDATES].tolist()
    candidates = tuple(domains.names[domain] for domain in best if chances[domain] > 0)
    return Verdict(candidates[0] if chances[best[0]] >= _SURE_OF_SOURCE else None, candidates)


def find_target(domains: Domains, tree: Tree, partner: int | None) -> str | None:
    """In "rising tides of prosperity", the partner is a metaphor too, and its own partner names the topic."""
    if partner is not None and tree.tokens[partner].is_metaphor:
        further = find_partner(tree, partner)
        if further is not None and not tree.tokens[further].is_metaphor:
            partner = further
    if partner is None or tree.tokens[partner].pos not in {"NOUN", "PROPN", "ADJ"}:
        return None
    chances = domains.chances(tree, partner)
    return domains.names[chances.argmax()] if chances.max() >= _SURE_OF_TARGET else None


def _near(tree: Tree, word: int) -> list[int]:
    return [
        other
        for other in range(max(0, word - _NEAR), min(len(tree.tokens), word + _NEAR + 1))
        if other != word
    ]

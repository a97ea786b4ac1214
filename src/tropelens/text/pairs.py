"""The verb-subject, verb-object and adjective-noun pairs of a parsed sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

NOUNS = frozenset({"NOUN", "PROPN"})
SUBJECT, OBJECT, ADJECTIVE = "verb-subject", "verb-object", "adjective-noun"
PAIR_NAMES = {"nsubj": SUBJECT, "obj": OBJECT, "amod": ADJECTIVE}


class Pair(NamedTuple):
    predicate: int
    """The index of the verb or adjective."""
    noun: int
    relation: str


def find_pairs(
    pos: Sequence[str | None], heads: Sequence[int | None], relations: Sequence[str | None]
) -> Iterator[Pair]:
    for word, (head, relation) in enumerate(zip(heads, relations, strict=True)):
        if head is None:
            continue
        if relation in ("nsubj", "obj") and pos[head] == "VERB" and pos[word] in NOUNS:
            yield Pair(head, word, relation)
        elif relation == "amod" and pos[word] == "ADJ" and pos[head] in NOUNS:
            yield Pair(word, head, relation)

"""How well tags, lemmas and word pairs agree with a treebank's."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tropelens.data.examples import Parse
from tropelens.metrics import scores_from_counts
from tropelens.text.pairs import PAIR_NAMES, Pair, find_pairs


class SyntaxResult(NamedTuple):
    measure: str
    items: int
    score: float


def score_syntax(parses: Iterable[tuple[Parse, Parse]]) -> Iterator[SyntaxResult]:
    """From the gold and the predicted parse of each sentence."""
    right: Counter[str] = Counter()
    words = 0
    gold_pairs: set[tuple[int, Pair]] = set()
    found_pairs: set[tuple[int, Pair]] = set()
    for number, (gold, found) in enumerate(parses):
        words += len(gold.pos)
        right["POS accuracy"] += sum(a == b for a, b in zip(gold.pos, found.pos, strict=True))
        right["lemma accuracy"] += sum(
            a.lower() == b.lower() for a, b in zip(gold.lemmas, found.lemmas, strict=True)
        )
        right["head accuracy"] += sum(a == b for a, b in zip(gold.heads, found.heads, strict=True))
        for pairs, parse in ((gold_pairs, gold), (found_pairs, found)):
            pairs.update((number, pair) for pair in find_pairs(parse.pos, parse.heads, parse.relations))
    yield from (SyntaxResult(measure, words, 100 * count / words) for measure, count in right.items())
    for relation, name in [(None, "all pairs"), *PAIR_NAMES.items()]:
        wanted, given = (
            {entry for entry in pairs if relation in (None, entry[1].relation)}
            for pairs in (gold_pairs, found_pairs)
        )
        f1 = scores_from_counts(len(wanted & given), len(given), len(wanted)).f1
        yield SyntaxResult(f"{name} F1", len(wanted), f1)

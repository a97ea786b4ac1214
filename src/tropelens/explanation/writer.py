"""A stream of scanned sentences to a file of explanations: all of them, or only the most striking."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from typing import IO, Literal

from tropelens.explanation.cards import Found, write_cards, write_jsonl, write_list
from tropelens.explanation.explainer import explain
from tropelens.explanation.inventory import Inventory
from tropelens.explanation.paraphrases import Paraphraser
from tropelens.writers.base import Results, WriteOptions

_LAYOUTS = {"cards": write_cards, "list": write_list, "jsonl": write_jsonl}
_COST_OF_DOUBT = 0.3


@dataclass(frozen=True)
class ExplanationWriter:
    layout: Literal["cards", "list", "jsonl"]
    top: int | None = None
    inventory: Inventory | None = None
    paraphraser: Paraphraser | None = None

    def __call__(self, results: Results, file: IO[bytes], options: WriteOptions) -> None:
        found: Iterable[Found] = (
            (source, explanation)
            for source, sentences in results
            for sentence in sentences
            for explanation in explain(sentence, all_words=options.all_words, domains=self.inventory)
        )
        if self.top:
            found = most_striking(found, self.top)
        if paraphraser := self.paraphraser:
            found = ((source, paraphraser(explanation)) for source, explanation in found)
        _LAYOUTS[self.layout](found, file, options)


def most_striking(found: Iterable[Found], count: int) -> list[Found]:
    """The freshest first, and each word only once. Memory does not grow with the text."""
    best: dict[str, Found] = {}
    for item in found:
        word = item[1].lemma.lower()
        if word not in best or _merit(item) > _merit(best[word]):
            best[word] = item
        if len(best) > 2 * count + 100:
            best = dict(nlargest(count, best.items(), key=lambda entry: _merit(entry[1])))
    return sorted(nlargest(count, best.values(), key=_merit), key=lambda item: -item[1].novelty)


def _merit(item: Found) -> float:
    """A rare word that the detector marked by a hair is more often a mistake than a find."""
    return item[1].novelty - _COST_OF_DOUBT * (1 - item[1].score)

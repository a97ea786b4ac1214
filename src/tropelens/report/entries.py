"""What a report keeps of each document, which is much less than its tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from tropelens.corpus.inputs import english_frequency
from tropelens.document import CONTENT_POS, Sentence, Token
from tropelens.errors import TropelensError
from tropelens.explanation import Inventory, explain
from tropelens.labels.base import Labelled
from tropelens.source import Source
from tropelens.stats.frequency import Density
from tropelens.text.language import is_clearly_not_english


class Mark(NamedTuple):
    """A metaphor, with as much of its explanation as a page shows."""

    start: int
    end: int
    lemma: str
    pos: str | None
    score: float | None
    corrected: bool
    partner: str | None = None
    caption_share: float | None = None
    partner_caption_share: float | None = None
    seen_with: tuple[str, ...] = ()
    source_domain: str | None = None
    target_domain: str | None = None
    novelty: float | None = None
    signal: str | None = None


explained = attrgetter(*Mark._field_defaults)


class Origin(NamedTuple):
    """Where a document's verdicts come from. Without a threshold, they are the user's own labels."""

    model: str
    threshold: float | None


@dataclass(slots=True)
class Entry:
    name: str
    text: str
    metadata: dict[str, Any]
    origin: Origin
    density: Density = field(default_factory=Density)
    marks: list[Mark] = field(default_factory=list)


@dataclass
class Counts:
    """Makes entries, and keeps the figures that are about all documents together."""

    all_words: bool = False
    language: str = "en"
    """The model's. Only English can be explained."""
    domains: Inventory | None = None
    by_pos: defaultdict[str, Density] = field(default_factory=lambda: defaultdict(Density))
    uses: Counter[str] = field(default_factory=Counter)
    """Of each lemma, literal or not, where it could have been counted as a metaphor."""
    corrections: int = 0
    unjudged: int = 0

    def saved(self, document: Labelled, threshold: float | None = None) -> Entry:
        """A new `threshold` decides again the words that nobody corrected."""
        old = document.threshold
        if threshold is not None and old is None:
            raise TropelensError(f"{document.name}: its labels have no scores for --threshold to apply to.")
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        judged = [token for token in tokens if token.start not in document.unjudged and token.is_word]
        self.unjudged += sum(token.is_word for token in tokens if token.start in document.unjudged)
        corrected = {t.start for t in judged if old is not None and t.is_metaphor != (t.score >= old)}
        self.corrections += len(corrected)
        if threshold is not None:
            for token in judged:
                if token.start not in corrected:
                    token.is_metaphor = token.score >= threshold
        origin = Origin(document.model, old if threshold is None else threshold)
        return self.entry(document, document.sentences, origin, document.unjudged, frozenset(corrected))

    def entry(
        self,
        source: Source,
        sentences: Iterable[Sentence],
        origin: Origin,
        unjudged: frozenset[int] = frozenset(),
        corrected: frozenset[int] = frozenset(),
    ) -> Entry:
        entry = Entry(source.name, source.text, source.metadata, origin)
        is_english = self.language == "en" and not is_clearly_not_english(source.text, english_frequency)
        for sentence in sentences:
            words = [token for token in sentence.tokens if token.is_word and token.start not in unjudged]
            found = explain(sentence, all_words=self.all_words, domains=self.domains) if is_english else []
            explanations = {explanation.start: explained(explanation) for explanation in found}
            marks = [
                Mark(
                    token.start,
                    token.end,
                    token.lemma.lower(),
                    token.pos,
                    None if origin.threshold is None else token.score,
                    token.start in corrected,
                    *explanations.get(token.start, ()),
                )
                for token in words
                if token.is_marked(self.all_words)
            ]
            entry.marks += marks
            entry.density.add_sentence(len(words), len(marks))
            self._count([token for token in words if self._could_count(token)], marks)
        return entry

    def _could_count(self, token: Token) -> bool:
        return self.all_words or token.pos is None or token.pos in CONTENT_POS

    def _count(self, words: list[Token], marks: list[Mark]) -> None:
        self.uses.update(token.lemma.lower() for token in words)
        tags = [mark.pos for mark in marks]
        for pos, count in Counter(token.pos for token in words).items():
            if pos:
                self.by_pos[pos].add_sentence(count, tags.count(pos))

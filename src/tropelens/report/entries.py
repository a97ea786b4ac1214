"""What a report keeps of each document, which is much less than its tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tropelens.corpus.inputs import embedded_lexicon
from tropelens.document import CONTENT_POS, Sentence, Token
from tropelens.errors import TropelensError
from tropelens.explanation import explain
from tropelens.labels.base import Labelled
from tropelens.source import Source
from tropelens.stats.frequency import Density


class Mark(NamedTuple):
    """A metaphor, with as much of its explanation as a page shows."""

    start: int
    end: int
    lemma: str
    pos: str | None
    score: float | None
    corrected: bool
    partner: str | None
    visibility: int
    partner_visibility: int | None
    seen_with: tuple[str, ...]
    source_domain: str | None
    target_domain: str | None
    novelty: float
    signal: str | None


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
    by_pos: defaultdict[str, Density] = field(default_factory=lambda: defaultdict(Density))
    uses: Counter[str] = field(default_factory=Counter)
    """Of each lemma, literal or not, where it could have been counted as a metaphor."""
    corrections: int = 0
    unjudged: int = 0

    def saved(self, document: Labelled, threshold: float | None = None) -> Entry:
        """A new `threshold` decides again the words that nobody corrected."""
        old, lexicon = document.threshold, embedded_lexicon()
        if threshold is not None and old is None:
            raise TropelensError(f"{document.name}: its labels have no scores for --threshold to apply to.")
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        if not any(token.visibility for token in tokens):  # not every format has room for it
            for token in tokens:
                token.visibility = lexicon.visibility(token.text)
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
        for sentence in sentences:
            words = {t.start: t for t in sentence.tokens if t.is_word and t.start not in unjudged}
            marks = [
                Mark(
                    found.start,
                    found.end,
                    found.lemma.lower(),
                    found.pos,
                    None if origin.threshold is None else round(found.score, 2),
                    found.start in corrected,
                    found.partner,
                    found.visibility,
                    found.partner_visibility,
                    found.seen_with,
                    found.source_domain,
                    found.target_domain,
                    round(found.novelty, 2),
                    found.signal,
                )
                for found in explain(sentence, all_words=self.all_words)
                if found.start in words
            ]
            entry.marks += marks
            entry.density.add_sentence(len(words), len(marks))
            self._count([token for token in words.values() if self._could_count(token)], marks)
        return entry

    def _could_count(self, token: Token) -> bool:
        return self.all_words or token.pos is None or token.pos in CONTENT_POS

    def _count(self, words: list[Token], marks: list[Mark]) -> None:
        self.uses.update(token.lemma.lower() for token in words)
        tags = [mark.pos for mark in marks]
        for pos, count in Counter(token.pos for token in words).items():
            if pos:
                self.by_pos[pos].add_sentence(count, tags.count(pos))

"""Counting a scan as it passes, for the progress bar and the summary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tropelens.cli.messages import complain, counted
from tropelens.document import Sentence
from tropelens.errors import TropelensError
from tropelens.source import Source
from tropelens.writers.base import Results


@dataclass
class Tally:
    all_words: bool
    documents: int = 0
    words: int = 0
    metaphors: int = 0
    failures: int = 0
    _share: float = 0

    def fail(self, error: TropelensError) -> None:
        self.failures += 1
        complain(error)

    def watch(self, results: Results, advance: Callable[[float], None]) -> Results:
        """`advance` receives shares of the whole, which add up to 1."""
        for source, sentences in results:
            self.documents += not source.offset
            yield source, self._count(source, sentences, advance)

    def _count(
        self, source: Source, sentences: Iterator[Sentence], advance: Callable[[float], None]
    ) -> Iterator[Sentence]:
        share_per_character = (source.share_read - self._share) / max(1, len(source.text))
        self._share, position = source.share_read, source.offset
        for sentence in sentences:
            self.words += sum(token.is_word for token in sentence.tokens)
            self.metaphors += sum(token.is_marked(self.all_words) for token in sentence.tokens)
            advance(share_per_character * (sentence.end - position))
            position = sentence.end
            yield sentence

    def __str__(self) -> str:
        density = 1000 * self.metaphors / max(1, self.words)
        return (
            f"{counted(self.metaphors, 'metaphor')} in {counted(self.words, 'word')}"
            + f" ({density:.0f} per 1,000)"
            + (f", {self.documents:,} documents" if self.documents > 1 else "")
            + (f"; {counted(self.failures, 'input')} skipped" if self.failures else "")
        )

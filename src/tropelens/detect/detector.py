"""The detector that users call."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tropelens.detect.engines import Engine, Threads, available_cores, in_order
from tropelens.detect.folder import find_model
from tropelens.detect.model import Analysis, Model
from tropelens.document import Document, Sentence
from tropelens.source import GivenSentence, Source, Span
from tropelens.text.sentences import split_sentences


def load(
    model: str | Path = "base", *, threshold: float | None = None, threads: int | None = None
) -> "Detector":
    """Load "base", the slower and more accurate "large", or a model folder.

    A word is a metaphor when its score reaches `threshold`, by default the one fitted for the model.
    Sentences are spread over `threads` threads, by default one for each core.
    """
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be between 0 and 1, not {threshold}")
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return Detector(Model(find_model(model)), threshold, threads)


class _Step(NamedTuple):
    """One sentence of a source or, with no words, the source's end."""

    source: Source
    spans: list[Span]
    words: list[str]


class Detector:
    """Finds metaphors. Get one from `load`; threads may share it."""

    def __init__(self, model: Model, threshold: float | None = None, threads: int | None = None) -> None:
        self.model = model
        self.name = model.manifest.name
        self.threshold = model.manifest.threshold if threshold is None else threshold
        self.threads = threads or available_cores()

    def __repr__(self) -> str:
        return f"<Detector {self.name!r}, threshold {self.threshold}>"

    def scan(self, text: str | Source) -> Document:
        """Scan raw text of any length, or a document from `tropelens.read`."""
        [document] = self.scan_many([text])
        return document

    def scan_many(self, texts: Iterable[str | Source]) -> Iterator[Document]:
        """Scan texts lazily and in order, reading only a few sentences ahead."""
        if isinstance(texts, str):
            raise TypeError("scan_many takes an iterable of texts; for one text, call scan")
        return (
            Document(source.text, list(sentences), self.name, self.threshold, source.name, source.metadata)
            for source, sentences in self.stream(map(_as_source, texts))
        )

    def scan_tokens(self, sentences: Iterable[Sequence[str]]) -> list[Sentence]:
        """Scan sentences that are already words. A result's text is its words joined by spaces."""
        return [next(found, Sentence("", 0, 0, [])) for _, found in self.stream(map(_joined, sentences))]

    def stream(
        self, sources: Iterable[Source], engine: Engine | None = None
    ) -> Iterator[tuple[Source, Iterator[Sentence]]]:
        """Yield each source with its sentences as they are finished, keeping none in memory.

        As with `itertools.groupby`, a source's sentences must be read before the next source is asked for.
        """

        def sentences_from(sentence: Sentence | None) -> Iterator[Sentence]:
            while sentence:
                yield sentence
                _, sentence = next(results)

        with closing(Threads(self.model, self.threads)) as threads:
            results = self._results(sources, engine or threads)
            for source, first in results:
                sentences = sentences_from(first)
                yield source, sentences
                deque(sentences, maxlen=0)  # skip what the caller did not read

    def _results(self, sources: Iterable[Source], engine: Engine) -> Iterator[tuple[Source, Sentence | None]]:
        # One line of jobs across all the sources keeps every core busy, however short each text is.
        jobs = _jobs(sources, engine.job_words)
        for steps, analyses in in_order(engine, jobs, lambda steps: [s.words for s in steps if s.words]):
            remaining = iter(analyses)
            for step in steps:
                yield step.source, self._sentence(step, next(remaining)) if step.words else None

    def _sentence(self, step: _Step, analysis: Analysis) -> Sentence:
        source, spans, words = step
        text = source.text[spans[0][0] : spans[-1][1]]
        if source.offset:
            spans = [(start + source.offset, end + source.offset) for start, end in spans]
        tokens = self.model.tokens(words, spans, analysis, self.threshold)
        return Sentence(text, spans[0][0], spans[-1][1], tokens)


def _jobs(sources: Iterable[Source], size: int) -> Iterator[list[_Step]]:
    """Steps in groups of at least `size` words. A source's end always travels with its last sentence."""
    job: list[_Step] = []
    words = 0
    for source in sources:
        text = source.text
        for spans in split_sentences(text) if source.given is None else (s.spans for s in source.given):
            if words >= size:
                yield job
                job, words = [], 0
            job.append(_Step(source, spans, [text[start:end] for start, end in spans]))
            words += len(spans)
        job.append(_Step(source, [], []))
        words += 1
        if words >= size:
            yield job
            job, words = [], 0
    if job:
        yield job


def _as_source(text: str | Source) -> Source:
    if isinstance(text, Source):
        return text
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}: {text!r:.60}")
    return Source("", text)


def _joined(words: Sequence[str]) -> Source:
    if isinstance(words, str):
        raise TypeError("scan_tokens takes a list of sentences, each a list of words")
    words = list(words)
    text, spans, position = " ".join(words), [], 0
    for word in words:
        spans.append((position, position + len(word)))
        position += len(word) + 1
    return Source("", text, given=[GivenSentence(spans, [])] if spans else [])

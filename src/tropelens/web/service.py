"""The work behind each request. Nothing is kept from one to the next."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

from fastapi import HTTPException

from tropelens import writers
from tropelens.corpus.inputs import english_frequency, sift
from tropelens.detect.detector import Detector
from tropelens.document import TOKEN_FIELDS, Document, token_values
from tropelens.errors import TropelensError
from tropelens.explanation import Explanation, explain
from tropelens.labels.base import Labelled
from tropelens.labels.formats import saved_results
from tropelens.readers.base import File, ReadOptions
from tropelens.readers.formats import read_file
from tropelens.report.entries import Counts
from tropelens.report.render import render
from tropelens.source import GivenSentence, Source
from tropelens.text.language import is_clearly_not_english
from tropelens.web.schema import EXPLANATION_FIELDS, MOST_CHARACTERS, DownloadFormat, FileOptions, Options
from tropelens.writers.base import WriteOptions

_MOST_PROBLEMS = 20
_READING = Lock()  # PDFium must not run on two threads at once


def scan_text(detector: Detector, text: str, options: Options) -> dict[str, Any]:
    _require_room(len(text))
    source = _checked(Source("text", text), detector, options)
    if isinstance(source, TropelensError):
        raise source
    return next(_scanned(detector, [source], options))


def scan_file(detector: Detector, content: bytes, options: FileOptions) -> dict[str, Any]:
    first_reader = None if options.text_column else saved_results
    reading = ReadOptions(options.encoding, options.text_column, True, False, english_frequency, first_reader)
    problems: list[TropelensError] = []
    sources, characters = [], 0
    with _READING:
        items = read_file(File(options.name, io.BytesIO(content), reading))
        for source in sift((_checked(item, detector, options) for item in items), problems.append):
            _require_room(characters := characters + len(source.text))
            sources.append(source)
    if not sources:
        raise problems[0]
    more = [f"and {len(problems) - _MOST_PROBLEMS:,} more"] * (len(problems) > _MOST_PROBLEMS)
    return {
        "documents": list(_scanned(detector, sources, options)),
        "problems": [*map(str, problems[:_MOST_PROBLEMS]), *more],
    }


def export(documents: Sequence[Document], format: DownloadFormat, all_words: bool, language: str) -> bytes:
    sources = [
        Labelled(d.name, d.text, d.metadata, sentences=d.sentences, model=d.model, threshold=d.threshold)
        for d in documents
    ]
    if format == "html":
        counts = Counts(all_words, language)
        return render(list(map(counts.saved, sources)), counts, "Metaphor report").encode()
    file = io.BytesIO()
    options = WriteOptions(documents[0].model, documents[0].threshold, all_words)
    writers.writer(format)(((source, iter(source.sentences)) for source in sources), file, options)
    return file.getvalue()


def _require_room(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise HTTPException(
            413, f"This is over the limit of {MOST_CHARACTERS:,} characters. For more, use `tropelens scan`."
        )


def _checked(item: Source | TropelensError, detector: Detector, options: Options) -> Source | TropelensError:
    if (
        isinstance(item, Source)
        and options.language is None
        and detector.model.manifest.language == "en"
        and is_clearly_not_english(item.text, english_frequency)
    ):
        return TropelensError(f"{item.name}: this is not English. To scan it anyway, set the language to en.")
    return item


def _scanned(detector: Detector, sources: list[Source], options: Options) -> Iterator[dict[str, Any]]:
    """Saved results are scanned with their own words, and then get their labels back."""
    if options.threshold is not None:
        detector = Detector(detector.model, options.threshold, detector.threads)
    for source, document in zip(sources, detector.scan_many(map(_with_words, sources)), strict=True):
        if isinstance(source, Labelled):
            for saved, token in zip(source.as_document().tokens, document.tokens, strict=True):
                if (label := source.label(saved)) is not None:
                    token.is_metaphor = label
        is_english = detector.model.manifest.language == "en"
        yield _as_json(document, explain(document, all_words=options.all_words) if is_english else [])


def _with_words(source: Source) -> Source:
    if not isinstance(source, Labelled):
        return source
    spans = ([(token.start, token.end) for token in sentence.tokens] for sentence in source.sentences)
    return replace(source, given=[GivenSentence(words, []) for words in spans])


def _as_json(document: Document, explanations: list[Explanation]) -> dict[str, Any]:
    return {
        **{name: getattr(document, name) for name in ("name", "text", "metadata", "model", "threshold")},
        "sentences": [
            {
                "text": sentence.text,
                "start": sentence.start,
                "end": sentence.end,
                "tokens": [dict(zip(TOKEN_FIELDS, token_values(t), strict=True)) for t in sentence.tokens],
            }
            for sentence in document.sentences
        ],
        "explanations": [
            {name: getattr(found, name) for name in EXPLANATION_FIELDS} for found in explanations
        ],
    }

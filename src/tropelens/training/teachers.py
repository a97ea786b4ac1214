"""Letting other models label examples: with scores to distil, and with syntax."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tropelens.data.examples import Example, Parse
from tropelens.detect.detector import Detector
from tropelens.files import replacing
from tropelens.progress import progress
from tropelens.text.sentences import split_sentences

log = logging.getLogger(__name__)

Sentences = Sequence[list[str]]
_SENTENCES_PER_FILE = 2000


def unlabelled(text: str) -> Iterator[Example]:
    for spans in split_sentences(text):
        yield Example([text[start:end] for start, end in spans], [None] * len(spans))


def with_scores(examples: Sequence[Example], teacher: Detector, cache: Path) -> list[Example]:
    """Words without a label take the teacher's score. The others take the mean of the two."""

    def score(sentences: Sentences) -> list[list[float]]:
        return [[token.score for token in sentence.tokens] for sentence in teacher.scan_tokens(sentences)]

    def blend(label: float | None, taught: float) -> float | None:
        return taught if label is None else (label + taught) / 2

    scores = _remembered(examples, score, "Scoring", teacher.model.fingerprint, cache)
    return [
        replace(example, labels=list(map(blend, example.labels, row)))
        for example, row in zip(examples, scores, strict=True)
    ]


def with_syntax(
    examples: Sequence[Example], parser: Callable[[Sentences], Iterable[Parse]], name: str, cache: Path
) -> list[Example]:
    """`name` tells this parser's saved work from another's."""
    parses = _remembered(examples, parser, "Parsing", name, cache)
    return [replace(example, parse=Parse(*parse)) for example, parse in zip(examples, parses, strict=True)]


def _remembered(
    examples: Sequence[Example],
    teach: Callable[[Sentences], Iterable[Any]],
    task: str,
    name: str,
    cache: Path,
) -> list[Any]:
    """What `teach` says of each example. It is saved in parts, so an interruption loses little."""
    log.info("%s %d sentences", task, len(examples))
    cache.mkdir(parents=True, exist_ok=True)
    results = []
    with progress(task, len(examples)) as advance:
        for start in range(0, len(examples), _SENTENCES_PER_FILE):
            sentences = [example.words for example in examples[start : start + _SENTENCES_PER_FILE]]
            key = hashlib.sha256(json.dumps([task, name, sentences]).encode()).hexdigest()
            path = cache / f"{key[:16]}.json"
            if not path.exists():
                with replacing(path) as scratch:
                    scratch.write_text(json.dumps(list(teach(sentences))), "utf-8")
            results += json.loads(path.read_bytes())
            advance(len(sentences))
    return results

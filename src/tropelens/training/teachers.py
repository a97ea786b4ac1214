"""Letting other models label examples: with scores to distil, and with syntax."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from tropelens.data.examples import Example, Parse
from tropelens.detect.detector import Detector, load
from tropelens.detect.folder import fingerprint
from tropelens.files import replacing
from tropelens.progress import progress
from tropelens.text.sentences import split_sentences

log = logging.getLogger(__name__)

Sentences = Sequence[list[str]]
_SENTENCES_PER_FILE = 2000
_JOB_WORDS = 4096


def unlabelled(text: str) -> Iterator[Example]:
    for spans in split_sentences(text):
        yield Example([text[start:end] for start, end in spans], [None] * len(spans))


def with_scores(
    examples: Sequence[Example], teachers: Sequence[Path], cache: Path, *, syntax: bool = False
) -> list[Example]:
    """Words without a label take the mean score of the `teachers`, which are model folders.

    The others take the mean of label and score. With `syntax`, the first teacher fills in missing parses.
    """

    def learn(example: Example, *opinions: tuple[list[float], list[Any] | None]) -> Example:
        scores = np.mean([scores for scores, _ in opinions], 0)
        labels = np.array(example.labels, dtype=float)
        parse = opinions[0][1]
        return Example(
            example.words,
            np.where(np.isnan(labels), scores, (labels + scores) / 2).tolist(),
            example.parse or (Parse(*parse) if parse else None),
        )

    return list(map(learn, examples, *(_opinions(examples, teacher, cache, syntax) for teacher in teachers)))


def with_syntax(
    examples: Sequence[Example], parser: Callable[[Sentences], Iterable[Parse]], name: str, cache: Path
) -> list[Example]:
    """`name` tells this parser's saved work from another's."""
    parses = _remembered(examples, parser, "Parsing", name, cache)
    return [replace(example, parse=Parse(*parse)) for example, parse in zip(examples, parses, strict=True)]


def _load_hurried(teacher: Path) -> Detector:
    """A teacher's scores need not be exact, so one that runs in torch does so in int8 and large batches."""
    # Not at the top, since the command imports this module whether or not torch is installed.
    from tropelens.encoders.difference import TorchNetwork
    from tropelens.training.int8 import round_frozen_layers

    detector = load(teacher)
    if isinstance(network := detector.model.network, TorchNetwork):
        round_frozen_layers(network.tagger.encoder.requires_grad_(False))
        network.job_words = max(network.job_words, _JOB_WORDS)
    return detector


def _opinions(examples: Sequence[Example], teacher: Path, cache: Path, syntax: bool) -> list[Any]:
    detector = lru_cache(partial(_load_hurried, teacher))  # not loaded at all if its work is saved

    def judge(sentences: Sentences) -> Iterator[tuple[list[float], Parse | None]]:
        order = np.argsort(list(map(len, sentences)))  # so that batches need no padding
        scanned = detector().scan_tokens(sentences[index] for index in order)
        for sentence in (scanned[place] for place in np.argsort(order)):
            yield [token.score for token in sentence.tokens], Parse.of(sentence) if syntax else None

    return _remembered(
        examples, judge, "Scoring and parsing" if syntax else "Scoring", fingerprint(teacher), cache
    )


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

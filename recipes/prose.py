"""Seeded samples of mixed English prose, for the teachers to label."""

import lzma
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from lexicon import brown_sentences

from tropelens.data.catalogue import data_folder, fetch, fetch_rows
from tropelens.data.examples import Example
from tropelens.text.forms import is_headline
from tropelens.training.teachers import unlabelled

_LONGEST_SENTENCE = 70


class Kind(NamedTuple):
    """Passages, and how many thousand tokens of them spaCy parses and the teachers score."""

    passages: list[str]
    parsed: int
    taught: int


def sample_prose(use: str) -> list[Example]:
    kinds = _kinds() + (_further_kinds() if use == "taught" else [])
    return [example for kind in kinds for example in _draw(kind.passages, 1000 * getattr(kind, use))]


def _kinds() -> list[Kind]:
    with ZipFile(fetch("prose/state_union.zip")) as archive:
        speeches = [archive.read(name).decode("cp1252") for name in sorted(archive.namelist())]
    wikipedia = [line for line in _lines("prose/wikipedia/enwiki-2015-AA-even") if line[:1] != "<"]
    return [
        Kind(_lines("prose/masc-tokenised"), 210, 600),
        Kind(_lines("prose/gum"), 160, 230),
        Kind(list(map(" ".join, brown_sentences())), 170, 1100),
        Kind("\n".join(_lines("prose/gutenberg")).split("\n\n"), 90, 800),
        Kind(_lines("prose/abc-news"), 110, 750),
        Kind([row["text"] for row in fetch_rows("labelled/lcc/en/train.csv")], 130, 370),
        Kind([line for speech in speeches for line in speech.splitlines() if line.isascii()], 70, 390),
        Kind(wikipedia, 45, 1200),
        Kind(_lines("visibility/captions/flickr30k"), 15, 150),
    ]


def _further_kinds() -> list[Kind]:
    """Talk, verse, reviews and financial news."""
    verse = _nltk("gutenberg/blake*", "gutenberg/milton*", "gutenberg/whitman*")
    return [
        Kind(_lines("prose/switchboard"), 0, 80),
        Kind([" ".join(verse[line : line + 2]) for line in range(0, len(verse), 2)], 0, 250),
        Kind(_nltk("sentence_polarity/rt-*", "subjectivity/*.5000"), 0, 450),
        Kind(_nltk("movie_reviews/*/*.txt"), 0, 700),
        Kind(
            [line.rpartition("##")[2] for line in _nltk("product_reviews_?/*_*.txt") if "##" in line], 0, 100
        ),
        Kind(
            [line.split(": ", 1)[-1] for line in _nltk("webtext/wine.txt", "webtext/overheard.txt")], 0, 200
        ),
        Kind("\n".join(_nltk("reuters/training/*")).split("\n      "), 0, 300),
    ]


def _lines(name: str) -> list[str]:
    return lzma.decompress((data_folder() / f"{name}.txt.xz").read_bytes()).decode().splitlines()


def _nltk(*patterns: str) -> list[str]:
    corpora = Path(os.environ.get("NLTK_DATA", "~/nltk_data"), "corpora").expanduser()
    paths = [path for pattern in patterns for path in sorted(corpora.glob(pattern))]
    if not paths:
        raise SystemExit(f"{corpora} lacks NLTK's {patterns[0].split('/')[0]}, unzipped")
    return [
        line
        for path in paths
        for line in path.read_text("latin-1").splitlines()
        if line.isascii() and line.strip()
    ]


def _draw(passages: list[str], tokens: int) -> Iterator[Example]:
    passages = sorted(set(passages))
    random.Random(0).shuffle(passages)
    for example in (example for passage in passages for example in unlabelled(passage)):
        if tokens <= 0:
            return
        # The syntax teacher takes every word of a long headline for a name.
        if len(example.words) <= _LONGEST_SENTENCE and not (
            len(example.words) > 5 and is_headline(example.words)
        ):
            yield example
            tokens -= len(example.words)

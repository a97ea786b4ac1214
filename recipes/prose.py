"""A seeded sample of mixed English prose, for the teachers to label."""

import lzma
import random
from collections.abc import Iterator
from zipfile import ZipFile

from lexicon import brown_sentences

from tropelens.data.catalogue import data_folder, fetch, fetch_rows
from tropelens.data.examples import Example
from tropelens.text.forms import is_headline
from tropelens.training.teachers import unlabelled

_LONGEST_SENTENCE = 70


def sample_prose() -> list[Example]:
    with ZipFile(fetch("prose/state_union.zip")) as archive:
        speeches = [archive.read(name).decode("cp1252") for name in sorted(archive.namelist())]
    wikipedia = [line for line in _lines("prose/wikipedia/enwiki-2015-AA-even") if line[:1] != "<"]
    sources = [  # passages, and how many tokens to draw from them
        (_lines("prose/masc-tokenised"), 210_000),
        (_lines("prose/gum"), 160_000),
        (list(map(" ".join, brown_sentences())), 170_000),
        ("\n".join(_lines("prose/gutenberg")).split("\n\n"), 90_000),
        (_lines("prose/abc-news"), 110_000),
        ([row["text"] for row in fetch_rows("labelled/lcc/en/train.csv")], 130_000),
        ([line for speech in speeches for line in speech.splitlines() if line.isascii()], 70_000),
        (wikipedia, 45_000),
        (_lines("visibility/captions/flickr30k"), 15_000),
    ]
    return [example for passages, tokens in sources for example in _draw(passages, tokens)]


def _lines(name: str) -> list[str]:
    return lzma.decompress((data_folder() / f"{name}.txt.xz").read_bytes()).decode().splitlines()


def _draw(passages: list[str], tokens: int) -> Iterator[Example]:
    passages = sorted(set(passages))
    random.Random(0).shuffle(passages)
    for example in (example for passage in passages for example in unlabelled(passage)):
        # The syntax teacher takes every word of a long headline for a name.
        if len(example.words) <= _LONGEST_SENTENCE and not (
            len(example.words) > 5 and is_headline(example.words)
        ):
            yield example
            tokens -= len(example.words)
            if tokens <= 0:
                return

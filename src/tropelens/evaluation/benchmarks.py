"""Each benchmark's test items, and the figures that have been published for it."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tropelens.data.catalogue import fetch, fetch_rows
from tropelens.data.labelled import read_labelled
from tropelens.data.pairs import LabelledPair, read_moh, read_tsv_test
from tropelens.text.pairs import SUBJECT

# Escapes and encoding damage in the published files, so that the model meets the text as it was written.
_REPAIRS = {"â\x80\x98": "‘", "â\x80\x94": "—", "â\x80¦": "…", "â\x80\x93": "–", "-LRB-": "(", "-RRB-": ")"}


class Item(NamedTuple):
    """One word to judge."""

    words: tuple[str, ...]
    position: int
    is_metaphor: bool
    subsets: tuple[str, ...] = ()
    """The rows of the breakdown that it counts in."""


@dataclass(frozen=True)
class Benchmark:
    description: str
    read: Callable[[], Iterator[Item]]
    published: dict[str, float]
    """F1 by system."""


def own_benchmark(path: Path) -> Benchmark:
    """The labelled words in one of the user's tables."""

    def read() -> Iterator[Item]:
        for example in read_labelled(path):
            words = tuple(example.words)
            yield from (
                Item(words, i, bool(label)) for i, label in enumerate(example.labels) if label is not None
            )

    return Benchmark("your own labels", read, {})


def _words(sentence: str) -> tuple[str, ...]:
    for damaged, mark in _REPAIRS.items():
        sentence = sentence.replace(damaged, mark)
    return tuple(sentence.split())


def _vua18_rows() -> list[dict[str, str]]:
    return fetch_rows("labelled/vua18/VUA_seq_formatted_test.csv")


def _genres() -> dict[str, str]:
    return {row["txt_id"]: f"genre: {row['genre']}" for row in _vua18_rows()}


def _pos_subset(tag: str) -> str:
    return f"pos: {tag if tag in {'VERB', 'NOUN', 'ADJ', 'ADV', 'ADP'} else 'other'}"


def _vua18() -> Iterator[Item]:
    for row in _vua18_rows():
        words = _words(row["sentence"])
        labels, tags = ast.literal_eval(row["label_seq"]), ast.literal_eval(row["pos_seq"])
        for index, (label, tag) in enumerate(zip(labels, tags, strict=True)):
            yield Item(words, index, bool(label), (_pos_subset(tag), f"genre: {row['genre']}"))


def _vua20() -> Iterator[Item]:
    genres = _genres()
    for line in fetch("labelled/vua20/test.tsv").read_text("utf-8").strip().split("\n")[1:]:
        source, label, sentence, tag, _, index = line.split("\t")
        yield Item(_words(sentence), int(index), label == "1", (_pos_subset(tag), genres[source.split()[0]]))


def _vua_verbs() -> Iterator[Item]:
    genres = _genres()
    path = "labelled/vua_verb/VUA_formatted_{}.csv"
    seen = {row["verb"] for split in ("train", "val") for row in fetch_rows(path.format(split), "latin-1")}
    for row in fetch_rows(path.format("test")):
        lemma = f"lemma: {'seen' if row['verb'] in seen else 'unseen'} in VUA training"
        yield _verb_item(row, genres[row["text_idx"]], lemma)


def _verb_item(row: dict[str, str], *subsets: str) -> Item:
    return Item(_words(row["sentence"]), int(row["verb_idx"]), row["label"] == "1", subsets)


def _mohx() -> Iterator[Item]:
    return map(_verb_item, fetch_rows("labelled/mohx/MOH-X_formatted_svo_cleaned.csv"))


def _trofi() -> Iterator[Item]:
    return map(_verb_item, fetch_rows("labelled/trofi/TroFi_formatted_all3737.csv"))


def _tsv() -> Iterator[Item]:
    return map(_pair_item, read_tsv_test())


def _moh_pairs() -> Iterator[Item]:
    return map(_pair_item, read_moh())


def _pair_item(pair: LabelledPair) -> Item:
    if pair.relation == SUBJECT:
        return Item((pair.word2, pair.word1), 1, pair.is_metaphor)
    return Item((pair.word1, pair.word2), 0, pair.is_metaphor)


BENCHMARKS = {
    "vua18": Benchmark(
        "VUA-18, every token",
        _vua18,
        {"MelBERT": 78.5, "MiceCL": 79.2, "MelBERT ensemble": 79.8, "Meta-Lingo (self-reported)": 82.3},
    ),
    "vua20": Benchmark("VUA-20, content words", _vua20, {"DeepMet": 73.5}),
    "vua-verb": Benchmark("VUA verbs", _vua_verbs, {"MelBERT": 75.7, "MiceCL": 76.5}),
    "mohx": Benchmark(
        "MOH-X, never trained on",
        _mohx,
        {"MelBERT": 79.2, "MelBERT replicated": 80.8, "MiceCL (10-fold)": 85.2},
    ),
    "trofi": Benchmark("TroFi, never trained on", _trofi, {"MiceCL": 62.9}),
    "tsv": Benchmark(
        "TSV test, the adjective of each bare pair",
        _tsv,
        {"Rei et al.": 81.1, "Tsvetkov et al.": 85.0, "Rei et al. with extra data": 88.3},
    ),
    "moh-pairs": Benchmark(
        "MOH, the verb of each bare pair", _moh_pairs, {"Shutova et al. (on 567 of the pairs)": 75.0}
    ),
}

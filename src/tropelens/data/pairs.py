"""Labelled word pairs: MOH (Mohammad et al. 2016), TSV (Tsvetkov et al. 2014), and Gutierrez et al. 2016."""

import random
from typing import NamedTuple

from tropelens.data.catalogue import fetch, fetch_rows
from tropelens.text.pairs import ADJECTIVE, OBJECT, SUBJECT

DEVELOPMENT_PER_CLASS = 40


class LabelledPair(NamedTuple):
    word1: str
    """The verb or adjective."""
    word2: str
    relation: str
    is_metaphor: bool


def read_moh() -> list[LabelledPair]:
    return [
        LabelledPair(verb, noun, SUBJECT if "S" in relation else OBJECT, label == "1")
        for verb, noun, label, relation in _lines("mohx/MOH-Verb-labels-rels.txt")
    ]


def read_tsv_test() -> list[LabelledPair]:
    return _tsv("an_mets", "an_nonmets")


def read_tsv_train() -> list[LabelledPair]:
    """Without the test pairs that the release repeats here."""
    return without(_tsv("training_adj_noun_met_en", "training_adj_noun_nonmet_en"), read_tsv_test())


def read_gutierrez() -> list[LabelledPair]:
    """Without TSV's test pairs."""
    rows = fetch_rows("labelled/gutierrez/AN-phrase-annotations.csv")
    pairs = [
        LabelledPair(r["adjective"][:-2], r["noun"][:-2], ADJECTIVE, r["metaphorical?"] == "y") for r in rows
    ]
    return without(pairs, read_tsv_test())


def without(pairs: list[LabelledPair], others: list[LabelledPair]) -> list[LabelledPair]:
    """A plural in -s counts as the same word."""

    def words(pair: LabelledPair) -> tuple[str, str]:
        return pair.word1.lower(), pair.word2.lower().removesuffix("s")

    taken = set(map(words, others))
    return [pair for pair in pairs if words(pair) not in taken]


def draw_development(pairs: list[LabelledPair], seed: int) -> list[int]:
    """The places of 40 metaphorical and 40 literal pairs, as the 2016 paper drew them."""
    chooser = random.Random(seed)
    classes = ([place for place, pair in enumerate(pairs) if pair.is_metaphor == label] for label in (1, 0))
    return sorted(place for places in classes for place in chooser.sample(places, DEVELOPMENT_PER_CLASS))


def _tsv(metaphorical: str, literal: str) -> list[LabelledPair]:
    return [
        LabelledPair(adjective, noun, ADJECTIVE, name == metaphorical)
        for name in (metaphorical, literal)
        for adjective, noun in _lines(f"tsv/{name}.txt")
    ]


def _lines(name: str) -> list[list[str]]:
    return [
        line.split() for line in fetch(f"labelled/{name}").read_text("utf-8").splitlines() if line.strip()
    ]

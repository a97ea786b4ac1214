"""Crowd ratings of how novel VUA's metaphors are (Do Dinh, Wieland & Gurevych 2018)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tropelens.data.catalogue import fetch, fetch_rows
from tropelens.data.vua import DEVELOPMENT_TEXTS, GARBLED

_LONGEST_PHRASE = 4


class Rated(NamedTuple):
    id: str
    """The text's and the sentence's, as in a1e-fragment01-3."""
    split: str
    words: list[str]
    ratings: dict[int, float]
    """From -1 to 1, by the word's position."""


def text_splits() -> dict[str, str]:
    """For each text of VUA: train, development or test."""
    splits = {row["txt_id"]: split for split, row in _rows()}
    return splits | dict.fromkeys(DEVELOPMENT_TEXTS, "development")


def read_novelty() -> Iterator[Rated]:
    """A sentence is left out if one of its ratings cannot be placed on a word that VUA marks."""
    texts = defaultdict(list)
    for _, row in _rows():
        texts[row["txt_id"]].append(row)
    names, splits, phrases = sorted(texts), text_splits(), _phrases()
    ratings: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    for row in fetch_rows("labelled/vua_novelty/vuamc_novelty.csv"):
        ratings[int(row["text id"]), int(row["sentence id"])][int(row["token id"])] = float(row["score"])
    for (text, sentence), rated in ratings.items():
        row = texts[names[text]][sentence]
        marked = re.sub("|".join(GARBLED), lambda found: GARBLED[found[0]], row["sentence_txt"]).split()
        words = [word.replace("M_", "") for word in marked]
        for places in (list(_units(words, phrases)), list(range(len(words)))):
            if all(unit < len(places) and "M_" in marked[places[unit]] for unit in rated):
                placed = {places[unit]: rating for unit, rating in rated.items()}
                yield Rated(f"{names[text]}-{row['sentence_id']}", splits[names[text]], words, placed)
                break


def _rows() -> Iterator[tuple[str, dict[str, str]]]:
    for split, encoding in (("train", "latin-1"), ("test", "utf-8")):
        for row in fetch_rows(f"labelled/vua_shared_task/vuamc_corpus_{split}.csv", encoding):
            yield split, row


def _phrases() -> set[str]:
    """The ratings count "of course" and its like as one word, as the TEI edition does."""
    editions = (fetch(f"labelled/vuamc/{genre}.xml").read_text("utf-8") for genre in ("fict", "newsp"))
    return {phrase.lower() for tei in editions for phrase in re.findall(r'<w lemma="([^"]* [^"]*)"', tei)}


def _units(words: list[str], phrases: set[str]) -> Iterator[int]:
    """Where each word or phrase starts."""
    start = 0
    while start < len(words):
        yield start
        lengths = range(_LONGEST_PHRASE, 1, -1)
        start += next((n for n in lengths if " ".join(words[start : start + n]).lower() in phrases), 1)

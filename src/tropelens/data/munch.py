"""MUNCH: people's one-word paraphrases of VUA's metaphors (Tong, Choenni, Lewis & Shutova 2024)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tropelens.data.catalogue import fetch_rows
from tropelens.data.novelty import text_splits


class Paraphrased(NamedTuple):
    split: str
    sentence: str
    start: int
    end: int
    answers: set[str]


def read_munch() -> Iterator[Paraphrased]:
    splits = text_splits()
    for row in fetch_rows("labelled/munch/for_generation.csv"):
        before, word, after = re.split("</?b>", row["s0"])
        split, answers = splits[row["sid"].rpartition("-")[0]], set(row["human_ans"].lower().split())
        yield Paraphrased(split, before + word + after, len(before), len(before + word), answers)

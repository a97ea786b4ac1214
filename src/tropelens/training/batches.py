"""Examples as rows of numbers: the network's inputs and the answers."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from tropelens.data.examples import Example
from tropelens.detect.windows import Windower
from tropelens.encoders.padding import Row

IGNORED = -100
"""The class that torch's cross-entropy skips."""
PADDING = {"labels": math.nan, "pos": IGNORED, "heads": IGNORED, "relations": IGNORED}


def encode(
    examples: Iterable[Example], windower: Windower, pos_tags: list[str], relations: list[str]
) -> Iterator[Row]:
    """A row for each window that holds something to learn."""
    pos_class, relation_class = _classes(pos_tags), _classes(relations)
    for example in examples:
        for read, kept, inputs in windower.windows(example.words):
            source, place = (
                slice(kept.start, kept.stop),
                slice(kept.start - read.start, kept.stop - read.start),
            )
            labels = np.full(len(read), np.nan, dtype=np.float32)
            labels[place] = np.array(example.labels[source], dtype=np.float32)  # None becomes NaN
            pos, heads, relation = np.full((3, len(read)), IGNORED, dtype=np.int64)
            if parse := example.parse:
                pos[place] = [pos_class.get(tag, IGNORED) for tag in parse.pos[source]]
                heads[place] = [
                    head - read.start if head in read else IGNORED for head in parse.heads[source]
                ]
                relation[place] = [relation_class.get(name, IGNORED) for name in parse.relations[source]]
                relation[heads == IGNORED] = IGNORED
            if parse or not np.isnan(labels).all():
                answers: Row = {"labels": labels, "pos": pos, "heads": heads, "relations": relation}
                yield {**{name: values[0] for name, values in inputs.items()}, **answers}


def _classes(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}

"""Examples as padded tensors, in batches of similar length."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tropelens.data.examples import Example
from tropelens.detect.windows import Windower

IGNORED = -100
"""The class that torch's cross-entropy skips."""
_PADDING = {"labels": math.nan, "pos": IGNORED, "heads": IGNORED, "relations": IGNORED}

Row = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]


def encode(
    examples: Iterable[Example], windower: Windower, pos_tags: list[str], relations: list[str]
) -> Iterator[Row]:
    """A row for each window that holds something to learn: the network's inputs and the answers."""
    for example in examples:
        for window in windower.windows(example.words):
            labels = np.full(len(window.words), np.nan, dtype=np.float32)
            pos, heads, relation = np.full((3, len(window.words)), IGNORED, dtype=np.int64)
            for index in window.kept:
                place = index - window.words.start
                if (label := example.labels[index]) is not None:
                    labels[place] = label
                if parse := example.parse:
                    pos[place] = pos_tags.index(parse.pos[index])
                    if parse.heads[index] in window.words:
                        heads[place] = parse.heads[index] - window.words.start
                        relation[place] = relations.index(parse.relations[index])
            if example.parse or not np.isnan(labels).all():
                inputs = {name: values[0] for name, values in window.inputs.items()}
                yield inputs | {"labels": labels, "pos": pos, "heads": heads, "relations": relation}


def group(rows: Sequence[Row], pieces: int, shuffler: random.Random) -> list[list[Row]]:
    """Batches of about `pieces` subwords, in random order, that need next to no padding."""
    batches: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row["ids"]) + 2 * shuffler.random()):
        if batches[-1] and (len(batches[-1]) + 1) * len(row["ids"]) > pieces:
            batches.append([])
        batches[-1].append(row)
    shuffler.shuffle(batches)
    return batches


def collate(rows: list[Row], device: torch.device) -> Batch:
    def pad(columns: Iterable[NDArray[Any]], value: float = 0) -> Tensor:
        return pad_sequence([torch.from_numpy(column) for column in columns], True, value).to(device)

    return {name: pad((row[name] for row in rows), _PADDING.get(name, 0)) for name in rows[0]} | {
        "piece_mask": pad(np.ones_like(row["ids"]) for row in rows),
        "word_mask": pad(np.ones_like(row["first"]) for row in rows).bool(),
    }

"""A set of items as tensors. They stay on the device, and a batch is only a list of item numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from tropelens.encoders.devices import best_device
from tropelens.evaluation.benchmarks import Item
from tropelens.verbs.lengths import by_length
from tropelens.verbs.vectors import Vectors, spellings
from tropelens.visibility.vectors import UNKNOWN
from tropelens.word_vectors import Vector

Words = tuple[str, ...]


class Batch(NamedTuple):
    items: Tensor
    length: int


class Table(NamedTuple):
    """The part of a set of word vectors that the sentences use."""

    words: list[str]
    matrix: Tensor
    rows: Tensor
    """The row of each word of the sentences."""

    def vectors(self) -> dict[str, Vector]:
        return dict(zip(self.words, self.matrix.detach().cpu().numpy(), strict=True))


def sentences_of(items: Iterable[Item]) -> list[Words]:
    return list(dict.fromkeys(item.words for item in items))


def table(vectors: Vectors, sentences: Sequence[Words]) -> Table:
    words = list(chain.from_iterable(sentences))
    entry = {w: next((form for form in spellings(w) if form in vectors), UNKNOWN) for w in set(words)}
    row = {form: number for number, form in enumerate(sorted(set(entry.values())))}
    zero = np.zeros_like(next(iter(vectors.values())))
    matrix = np.array([vectors.get(form, zero) for form in row], dtype=np.float32)
    rows = torch.tensor([row[entry[word]] for word in words], device=best_device())
    return Table(list(row), torch.from_numpy(matrix).to(rows.device), rows)


@dataclass(frozen=True)
class Inputs:
    context: Tensor
    """A row for each word of each distinct sentence. It has no columns if there is no encoder."""
    tables: dict[str, Table]
    starts: Tensor
    """The row of each item's first word."""
    positions: Tensor
    labels: Tensor
    lengths: list[int]

    @classmethod
    def of(cls, items: Sequence[Item], context: Tensor | None, vectors: Mapping[str, Vectors]) -> Self:
        """`context` has the features of `sentences_of(items)`."""
        sentences, device = sentences_of(items), best_device()
        *starts, total = accumulate(map(len, sentences), initial=0)
        start = dict(zip(sentences, starts, strict=True))
        columns = [(start[item.words], item.position, int(item.is_metaphor)) for item in items]
        starts_, positions, labels = torch.tensor(columns, device=device).unbind(1)
        return cls(
            (torch.zeros(total, 0) if context is None else context).to(device),
            {name: table(source, sentences) for name, source in vectors.items()},
            starts_,
            positions,
            labels,
            [len(item.words) for item in items],
        )

    @property
    def widths(self) -> tuple[int, int]:
        """Of the context, and of all tables together."""
        return self.context.shape[1], sum(matrix.shape[1] for matrix in self.matrices)

    @property
    def matrices(self) -> list[Tensor]:
        return [part.matrix for part in self.tables.values()]

    def trainable(self) -> Self:
        """The same inputs, with word vectors of their own that training may change."""
        tables = {
            name: part._replace(matrix=torch.nn.Parameter(part.matrix.clone()))
            for name, part in self.tables.items()
        }
        return replace(self, tables=tables)

    def batches(self, groups: Sequence[list[int]]) -> list[Batch]:
        """Each group holds items of one length. All go to the device in a single copy."""
        numbers = torch.tensor(list(chain.from_iterable(groups)), device=self.starts.device)
        parts = numbers.split(list(map(len, groups)))
        return [Batch(part, self.lengths[group[0]]) for part, group in zip(parts, groups, strict=True)]

    def groups(self, items: Iterable[int], most: int) -> list[list[int]]:
        return list(by_length(items, self.lengths.__getitem__, most))

    def read(self, batch: Batch) -> tuple[Tensor, list[Tensor], Tensor]:
        """The network's arguments."""
        places = torch.arange(batch.length, device=self.starts.device)
        words = self.starts[batch.items, None] + places
        embedded = [embedding(part.rows[words], part.matrix) for part in self.tables.values()]
        return self.context[words].float(), embedded, self.positions[batch.items, None] == places

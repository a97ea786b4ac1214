"""Windows as padded tensors, in batches of similar length."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Row = Mapping[str, NDArray[Any]]
"""The columns of one window: some have a value for each piece, the others for each word."""
Batch = dict[str, Tensor]


def group(rows: Sequence[Row], pieces: int, jitter: NDArray[np.float64] | float = 0) -> list[list[int]]:
    """The rows' indexes in batches of about `pieces` subwords that need next to no padding."""
    lengths = [len(row["ids"]) for row in rows]
    batches: list[list[int]] = []
    for index in np.argsort(np.add(lengths, jitter), kind="stable").tolist():
        if not batches or (len(batches[-1]) + 1) * lengths[index] > pieces:
            batches.append([])
        batches[-1].append(index)
    return batches


def collate(rows: Iterable[Row], device: torch.device, padding: Mapping[str, float] | None = None) -> Batch:
    """Each column as one tensor, filled up with its value in `padding` or 0, and the two masks."""
    rows = list(rows)
    arrays, masks = {}, {}
    for name in rows[0]:
        columns = [row[name] for row in rows]
        lengths = np.fromiter(map(len, columns), int)
        masks[name] = mask = np.arange(lengths.max()) < lengths[:, None]
        arrays[name] = np.full(mask.shape, (padding or {}).get(name, 0), columns[0].dtype)
        arrays[name][mask] = np.concatenate(columns)
    arrays |= {"piece_mask": masks["ids"], "word_mask": masks["first"]}
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}

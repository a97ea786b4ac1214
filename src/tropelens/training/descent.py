"""The one training loop: gradient descent that can be interrupted and goes on to the very same weights."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from tropelens.training.checkpoint import restore_checkpoint, save_checkpoint

CHECKPOINT_SECONDS = 300
_WARM_UP = 0.06

Batch = TypeVar("Batch")


def warm_up_and_decay(position: float) -> float:
    return min(position / _WARM_UP, (1 - position) / (1 - _WARM_UP))


def descend(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    *,
    seed: int,
    checkpoint: Path | None = None,
    schedule: Callable[[float], float] = warm_up_and_decay,
) -> Iterator[int]:
    """Take a step for each batch, yielding the number taken so far. The caller may stop early.

    `schedule` scales the optimiser's rates by the position in the run, from 0 to 1.
    """
    peaks = [parameters["lr"] for parameters in optimiser.param_groups]
    done = restore_checkpoint(checkpoint, model, optimiser) if checkpoint else 0
    saved_at = time.monotonic()
    for step in range(done + 1, len(batches) + 1):
        torch.manual_seed(seed * len(batches) + step)
        for parameters, peak in zip(optimiser.param_groups, peaks, strict=True):
            parameters["lr"] = peak * schedule(step / (len(batches) + 1))
        loss(batches[step - 1]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if checkpoint and (step == len(batches) or time.monotonic() - saved_at > CHECKPOINT_SECONDS):
            save_checkpoint(checkpoint, step, model, optimiser)
            saved_at = time.monotonic()
        yield step

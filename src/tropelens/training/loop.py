"""Fitting and calibrating a tagger."""

import logging
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tropelens.encoders.devices import best_device, half_precision_on_gpu, training_precision
from tropelens.encoders.padding import Batch, Row, collate, group
from tropelens.encoders.tagger import Tagger
from tropelens.metrics import fit_threshold, precision_recall_f1
from tropelens.progress import progress
from tropelens.text.forms import Casing
from tropelens.training.batches import PADDING
from tropelens.training.descent import descend
from tropelens.training.int8 import frozen_layers_in_int8
from tropelens.training.settings import Settings

log = logging.getLogger(__name__)

_ADAPTER_RATE = 4e-4
_HEAD_RATE = 1e-3
# Syntax has three losses, each larger than the metaphor loss, and would otherwise take over the encoder.
_SYNTAX_WEIGHT = 0.12
_HEADLINE_SHARE = 0.1


def fit(
    model: Tagger, rows: list[Row], development: list[Row], settings: Settings, checkpoint: Path | None
) -> None:
    """Train `model` in place. An interrupted run goes on from `checkpoint` to the very same weights."""
    device = best_device()
    model.to(device).train()
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = settings.dropout
    model.encoder.get_input_embeddings().requires_grad_(settings.tune_embeddings)
    shuffler = np.random.default_rng(settings.seed)
    epochs = [
        group(rows, settings.batch_pieces, 2 * shuffler.random(len(rows))) for _ in range(settings.epochs)
    ]
    batches = [epoch[index] for epoch in epochs for index in shuffler.permutation(len(epoch))]
    log.info("Training on %s for %d steps", device, len(batches))

    def loss(batch: list[int]) -> Tensor:
        with training_precision(device):
            return (
                _loss(model, collate((rows[index] for index in batch), device, PADDING))
                / settings.batch_pieces
            )

    optimiser, done = _optimiser(model, settings), 0
    with frozen_layers_in_int8(model), progress("Training", len(batches)) as advance:
        for step in descend(model, optimiser, batches, loss, seed=settings.seed, checkpoint=checkpoint):
            advance(step - done)
            done = step
            if step % len(epochs[0]) == 0:
                log.info(
                    "Step %d of %d: F1 %.1f at the best threshold",
                    step,
                    len(batches),
                    _f1(model, development),
                )


def calibrate(model: Tagger, development: list[Row]) -> None:
    """Platt scaling, folded into the metaphor head, so that scores are probabilities."""
    logits, labels = predict(model, development)
    # Platt's smoothed targets keep the fit finite when the classes separate perfectly.
    positives, negatives = labels.sum(), (1 - labels).sum()
    targets = labels * (positives + 1) / (positives + 2) + (1 - labels) / (negatives + 2)
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = binary_cross_entropy_with_logits(line[0] * logits + line[1], targets)
        value.backward()
        return value

    optimiser.step(loss)
    slope, intercept = line.tolist()
    with torch.no_grad():
        model.metaphor.weight.mul_(slope)
        model.metaphor.bias.mul_(slope).add_(intercept)


def _optimiser(model: Tagger, settings: Settings) -> torch.optim.Optimizer:
    # Wider encoders need gentler steps: this gives 1.6e-4 at width 384 and 4e-5 at 768.
    rate = settings.learning_rate or (_ADAPTER_RATE if model.rank else 4e-5 * (768 / model.width) ** 2)
    trainable = model.trained_weights()
    heads = [trainable.pop(name) for name in list(trainable) if name.startswith(("metaphor.", "syntax."))]
    groups = [{"params": list(trainable.values()), "lr": rate}, {"params": heads, "lr": _HEAD_RATE}]
    return torch.optim.AdamW(groups, fused=True)


def _word_states(model: Tagger, batch: Batch) -> Tensor:
    states: Tensor = model(
        batch["ids"], batch["visibility"], batch["first"], batch["last"], batch["piece_mask"]
    )
    return states


def _loss(model: Tagger, batch: Batch) -> Tensor:
    words = _word_states(model, batch)
    labels = batch["labels"]
    loss = binary_cross_entropy_with_logits(
        model.metaphor(words).squeeze(-1), labels.nan_to_num(), (~labels.isnan()).float(), reduction="sum"
    )
    if model.syntax:
        as_headline = torch.rand(len(words), 1, device=words.device) < _HEADLINE_SHARE
        casing = batch["casing"].masked_fill(as_headline, Casing.UNKNOWN)
        outputs = model.syntax(words, casing, batch["heads"].clamp(min=0), batch["word_mask"])
        for logits, name in zip(outputs, ("pos", "heads", "relations"), strict=True):
            loss += _SYNTAX_WEIGHT * cross_entropy(
                logits.flatten(0, 1), batch[name].flatten(), reduction="sum"
            )
    return loss


@torch.no_grad()
def predict(model: Tagger, rows: list[Row]) -> tuple[Tensor, Tensor]:
    """The logit and the label of every labelled word, in the order of `rows`."""
    model.eval()
    device = model.metaphor.weight.device
    logits: dict[int, Tensor] = {}
    for batch in group(rows, 1024):
        with half_precision_on_gpu(device, torch.float16):
            words = _word_states(model, collate((rows[index] for index in batch), device, PADDING))
        logits |= dict(zip(batch, model.metaphor(words.float()).squeeze(-1).cpu(), strict=True))
    model.train()
    labels = torch.from_numpy(np.concatenate([row["labels"] for row in rows]))
    ordered = torch.cat([logits[index][: len(row["labels"])] for index, row in enumerate(rows)])
    return ordered[~labels.isnan()], labels[~labels.isnan()]


def _f1(model: Tagger, rows: list[Row]) -> float:
    logits, labels = predict(model, rows)
    scores = logits.sigmoid().numpy()
    return precision_recall_f1(labels.numpy(), scores >= fit_threshold(labels.numpy(), scores)).f1

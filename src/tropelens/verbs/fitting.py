"""Fitting the network, with the epoch chosen on development data."""

import logging
import random
from collections.abc import Sequence
from copy import deepcopy
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import nll_loss

from tropelens.errors import TropelensError
from tropelens.metrics import Scores, fit_threshold, precision_recall_f1
from tropelens.training.descent import descend
from tropelens.verbs.inputs import Batch, Inputs
from tropelens.verbs.network import Network
from tropelens.verbs.sets import Split
from tropelens.verbs.settings import Settings

log = logging.getLogger(__name__)

_ENOUGH_FOR_F1 = 500
"""With fewer development items, F1 and its best threshold are mostly noise."""


class Fitted(NamedTuple):
    network: Network
    inputs: Inputs
    """With the word vectors as training left them."""
    epoch: int
    threshold: float
    scores: Scores
    """On the development data."""


def fit(inputs: Inputs, split: Split, settings: Settings, log_level: int = logging.INFO) -> Fitted:
    """The label of an item that is in neither part of `split` is never read."""
    train, development = split
    torch.manual_seed(settings.seed)
    inputs = inputs.trainable()
    network = Network(*inputs.widths, settings).to(inputs.context.device)
    network.standardise(inputs.context[(inputs.starts + inputs.positions)[train]])
    model = nn.ModuleList([network, nn.ParameterList(inputs.matrices)])
    gold = inputs.labels[development].bool().cpu().numpy()

    def loss(batch: Batch) -> Tensor:
        total = nll_loss(network(*inputs.read(batch)), inputs.labels[batch.items], reduction="sum")
        return total / settings.batch

    shuffler = random.Random(settings.seed)
    epochs = [_shuffled(inputs, train, settings.batch, shuffler) for _ in range(settings.epochs)]
    epoch_ending_at = {step: epoch for epoch, step in enumerate(accumulate(map(len, epochs)), 1)}
    batches = inputs.batches(list(chain.from_iterable(epochs)))
    best, best_merit, weights = None, -np.inf, {}
    for step in descend(model, _optimiser(model, settings), batches, loss, seed=settings.seed):
        if epoch := epoch_ending_at.get(step):
            probabilities = predict(network, inputs, development)
            merit, threshold = _judge(gold, probabilities)
            scores = precision_recall_f1(gold, probabilities >= threshold)
            log.log(log_level, "Epoch %d of %d: development F1 %.1f", epoch, settings.epochs, scores.f1)
            if merit > best_merit:
                best, best_merit = Fitted(network, inputs, epoch, threshold, scores), merit
                weights = deepcopy(model.state_dict())
            elif best is None or epoch - best.epoch >= settings.patience:
                break
            network.train()
    if best is None:
        raise TropelensError("Training diverged. Try a lower learning rate.")
    model.load_state_dict(weights)
    return best


@torch.no_grad()
def predict(network: Network, inputs: Inputs, items: Sequence[int]) -> NDArray[np.float32]:
    """The probability that each of these items is a metaphor."""
    network.eval()
    probabilities = torch.zeros(len(inputs.lengths), device=inputs.context.device)
    for batch in inputs.batches(inputs.groups(items, 128)):
        probabilities[batch.items] = network(*inputs.read(batch))[:, 1].exp()
    return probabilities.cpu().numpy()[list(items)]


def _judge(gold: NDArray[np.bool_], probabilities: NDArray[np.float32]) -> tuple[float, float]:
    """How good an epoch is, and the threshold to use with it."""
    # Not the loss, which a few confident mistakes would turn towards an early and weaker epoch.
    expected_accuracy = float(np.where(gold, probabilities, 1 - probabilities).mean())
    if len(gold) < _ENOUGH_FOR_F1 or np.isnan(expected_accuracy):
        return expected_accuracy, 0.5
    threshold = fit_threshold(gold, probabilities)
    return precision_recall_f1(gold, probabilities >= threshold).f1, threshold


def _shuffled(inputs: Inputs, items: Sequence[int], most: int, shuffler: random.Random) -> list[list[int]]:
    groups = inputs.groups(shuffler.sample(items, len(items)), most)
    return shuffler.sample(groups, len(groups))


def _optimiser(model: nn.Module, settings: Settings) -> torch.optim.Optimizer:
    weights = [weight for weight in model.parameters() if weight.numel()]
    if settings.optimiser == "sgd":
        return torch.optim.SGD(weights, settings.learning_rate, momentum=0.9)
    return torch.optim.AdamW(weights, settings.learning_rate, weight_decay=0, fused=True)

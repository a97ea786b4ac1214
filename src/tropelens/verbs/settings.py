"""The choices that define a run of the verb classifier."""

from dataclasses import dataclass
from typing import Literal

ENCODER = "FacebookAI/roberta-base"
_SMALL = 2000
"""A set with fewer items is trained like MOH-X, and a larger one like VUA."""


@dataclass(frozen=True)
class Settings:
    optimiser: Literal["adam", "sgd"]
    learning_rate: float
    batch: int
    dropouts: tuple[float, float, float]
    """On the BiLSTM's input, on its states, and before the feed-forward layer."""
    epochs: int
    patience: int = 3
    """Stop after this many epochs without a better one."""
    hidden: int = 300
    verb_index: bool = True
    seed: int = 0


def settings_for(items: int, seed: int = 0) -> Settings:
    """Chosen on development data, with frozen roberta-base."""
    if items < _SMALL:
        return Settings("adam", 1e-3, 32, (0.5, 0.2, 0.2), 6, seed=seed)
    return Settings("adam", 1e-3, 64, (0.5, 0.2, 0.2), 4, seed=seed)


def authors_settings(items: int, seed: int = 0) -> Settings:
    if items < _SMALL:
        return Settings("sgd", 0.028, 10, (0.2, 0, 0.2), 20, seed=seed)
    return Settings("sgd", 0.038, 44, (0.3, 0.2, 0.2), 20, seed=seed)

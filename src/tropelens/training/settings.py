"""The choices that define a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    """A Hugging Face model name or a local folder."""
    layers: int | None = None
    """Keep only this many of the encoder's lowest layers."""
    epochs: int = 4
    learning_rate: float | None = None
    """The peak rate. None picks one that suits the encoder's width."""
    batch_pieces: int = 512
    dropout: float = 0.1
    seed: int = 0
    language: str = "en"
    rank: int | None = None
    """Train adapters of this rank, and leave the encoder's own weights as they are."""
    frozen_layers: int = 0
    """With a rank, this many of the lowest layers get no adapters, and the network reads no visibility."""
    tune_embeddings: bool = False
    """Worth it only with so much text that nearly every subword occurs."""

"""What a model folder holds."""

import hashlib
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from tropelens.errors import TropelensError
from tropelens.files import read_versioned, sha256, write_versioned

FORMAT = 1
MANIFEST = "manifest.json"
NETWORK = "network.onnx"
DIFFERENCE = "difference.safetensors"
"""In place of `NETWORK`: the weights in which the model differs from a public encoder."""
TOKENIZER = "tokenizer.json"
LEXICON = "lexicon.json"
LEMMAS = "lemmas.json"

EMBEDDED = Path(__file__).parents[1] / "models"


@dataclass(frozen=True)
class Manifest:
    name: str
    language: str
    threshold: float
    has_lexicon: bool
    pos_tags: list[str]
    """Empty, like `relations`, for a model without syntax heads and lemma rules."""
    relations: list[str]
    training: dict[str, Any] = field(default_factory=dict)
    """The encoder, data, seed and other settings."""
    scores: dict[str, float] = field(default_factory=dict)
    """On the development data."""

    def save(self, folder: Path) -> None:
        write_versioned(folder / MANIFEST, FORMAT, asdict(self), indent=2)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**read_versioned(folder / MANIFEST, FORMAT, tuple(part.name for part in fields(cls))))


def fingerprint(folder: Path) -> str:
    """Equal for two model folders only if they give the same analyses."""
    paths = (folder / name for name in (NETWORK, DIFFERENCE, TOKENIZER, LEXICON))
    return hashlib.sha256(
        b"".join(bytes.fromhex(sha256(path)) for path in paths if path.exists())
    ).hexdigest()


def find_model(model: str | Path) -> Path:
    """The folder of an embedded model, by name, or of the user's own, by path."""
    names = sorted(manifest.parent.name for manifest in EMBEDDED.glob(f"*/{MANIFEST}"))
    if model in names:
        return EMBEDDED / model
    folder = Path(model).expanduser()
    if not (folder / MANIFEST).is_file():
        raise TropelensError(
            f"There is no model '{model}'. Name an embedded one ({', '.join(names)}) "
            f"or a folder that holds a {MANIFEST}, as `tropelens train` writes it."
        )
    return folder

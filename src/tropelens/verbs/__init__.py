"""Whether a given verb is a metaphor in its sentence (Kehat & Pustejovsky 2020)."""

from pathlib import Path
from typing import TYPE_CHECKING

from tropelens.errors import needs_extra

if TYPE_CHECKING:
    from tropelens.verbs.classifier import Classifier

__all__ = ["load"]


def load(folder: str | Path, encoder: str | None = None) -> "Classifier":
    """A folder from `tropelens train --system 2020`. Name its `encoder` only if that has moved."""
    with needs_extra("train"):
        from tropelens.verbs.classifier import Classifier
    return Classifier.load(Path(folder).expanduser(), encoder)

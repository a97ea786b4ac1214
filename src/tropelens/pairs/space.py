"""A folder of linguistic and visual vectors, with the thresholds that were fitted for them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from tropelens.errors import TropelensError
from tropelens.pairs.thresholds import Thresholds, load_thresholds, save_thresholds
from tropelens.pairs.vectors import Vectors

EMBEDDED = Path(__file__).with_name("embedded")
THRESHOLDS = "thresholds.json"

Modality = Literal["linguistic", "visual"]


@dataclass(frozen=True)
class Space:
    linguistic: Vectors = field(default_factory=Vectors)
    visual: Vectors = field(default_factory=Vectors)
    thresholds: Thresholds = field(default_factory=dict)

    def __getitem__(self, modality: Modality) -> Vectors:
        return self.visual if modality == "visual" else self.linguistic

    @classmethod
    def load(cls, folder: Path = EMBEDDED) -> Self:
        """Either kind of vectors may be absent, and so may the thresholds."""
        linguistic, visual = (
            Vectors.load(stem) if stem.with_suffix(".json").exists() else Vectors()
            for stem in (folder / "linguistic", folder / "visual")
        )
        if not (linguistic.keys or visual.keys):
            raise TropelensError(f"{folder} holds no vectors. Make them with `tropelens pairs train`.")
        fitted = folder / THRESHOLDS
        return cls(linguistic, visual, load_thresholds(fitted) if fitted.exists() else {})

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, vectors in (("linguistic", self.linguistic), ("visual", self.visual)):
            if vectors.keys:
                vectors.save(folder / name)
        if self.thresholds:
            save_thresholds(self.thresholds, folder / THRESHOLDS)

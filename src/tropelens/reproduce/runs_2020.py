"""Training the classifier for the 2020 paper's tables. Each finished run is kept, and never made again."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tropelens.corpus.inputs import embedded_lexicon
from tropelens.data.norms import load_ratings
from tropelens.encoders.devices import best_device
from tropelens.files import read_versioned, write_versioned
from tropelens.reproduce.protocol_2020 import SetName, VerbSet
from tropelens.verbs.context import Context
from tropelens.verbs.fitting import fit, predict
from tropelens.verbs.inputs import Inputs, sentences_of
from tropelens.verbs.settings import Settings, settings_for
from tropelens.verbs.vectors import Vectors, rating_vectors, static_vectors, visibility_vectors

log = logging.getLogger(__name__)

FORMAT = 1


@dataclass
class Runs:
    """A row is named after its inputs, as in `context+static+visibility`."""

    context: Context
    vectors: Path | None
    cache: Path
    settings: Callable[[int, int], Settings] = settings_for
    """From the number of items and the seed."""
    _static: dict[SetName, Vectors] = field(default_factory=dict, init=False, repr=False)

    def path(self, data: VerbSet, row: str, seed: int) -> Path:
        """Named after the weights, vectors and settings, so that a run on others is never mistaken for it."""
        digest = hashlib.sha256(f"{self.context.fingerprint} {self.settings(len(data.items), seed)}".encode())
        if "static" in row.split("+"):
            for word, vector in sorted(self._vectors("static", data).items()):
                digest.update(word.encode() + vector.tobytes())
        return self.cache / f"{data.name}_{row}_{seed}_{digest.hexdigest()[:12]}.json"

    def predictions(self, data: VerbSet, row: str, seed: int) -> NDArray[np.bool_]:
        """For each scored item."""
        path = self.path(data, row, seed)
        if not path.exists():
            log.info("Training %s on %s, seed %d", row, data.name, seed)
            self.cache.mkdir(parents=True, exist_ok=True)
            write_versioned(path, FORMAT, self._run(data, row, seed))
        return np.array(read_versioned(path, FORMAT, ("predicted",))["predicted"], dtype=bool)

    def _run(self, data: VerbSet, row: str, seed: int) -> dict[str, object]:
        features = self.context.cached_features(sentences_of(data.items), self.cache)
        vectors = {name: self._vectors(name, data) for name in row.split("+")[1:]}
        inputs = Inputs.of(data.items, features, vectors)
        settings = self.settings(len(data.items), seed)
        predicted, folds = np.zeros(len(data.rows), dtype=int), []
        for split, test in data.folds(seed):
            fitted = fit(inputs, split, settings, logging.DEBUG)
            predicted[test] = predict(fitted.network, fitted.inputs, test) >= fitted.threshold
            folds.append({"epoch": fitted.epoch, "threshold": fitted.threshold, "f1": fitted.scores.f1})
        return {
            "encoder": self.context.name,
            "device": best_device().type,
            "settings": asdict(settings),
            "development": folds,
            "predicted": predicted.tolist(),
        }

    def _vectors(self, name: str, data: VerbSet) -> Vectors:
        if name == "visibility":
            return visibility_vectors(embedded_lexicon())
        if name == "ratings":
            return rating_vectors(load_ratings("40k"))
        if name != "static" or not self.vectors:
            raise ValueError(f"there are no {name} vectors")
        if data.name not in self._static:
            self._static[data.name] = static_vectors(self.vectors, data.items)
        return self._static[data.name]

"""A trained verb classifier, and the folder that holds it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from tropelens.encoders.devices import best_device
from tropelens.errors import TropelensError
from tropelens.evaluation.benchmarks import Item
from tropelens.files import new_folder, read_versioned, write_versioned
from tropelens.verbs.context import Context
from tropelens.verbs.fitting import fit, predict
from tropelens.verbs.inputs import Inputs, sentences_of
from tropelens.verbs.network import Network
from tropelens.verbs.sets import Split
from tropelens.verbs.settings import Settings
from tropelens.verbs.targets import Target
from tropelens.verbs.vectors import Vectors
from tropelens.word_vectors import read_vectors, write_vectors

FORMAT = 1
MANIFEST = "classifier.json"
NETWORK = "network.safetensors"
_VERBS_AT_ONCE = 2048


class Verdict(NamedTuple):
    sentence: str
    position: int
    """The verb's index among the words as given."""
    verb: str
    score: float
    is_metaphor: bool


@dataclass(frozen=True)
class Manifest:
    encoder: str | None
    encoder_fingerprint: str | None
    vectors: list[str]
    """Each of these inputs has a word2vec file in the folder."""
    threshold: float
    settings: dict[str, Any]
    data: str
    epoch: int
    scores: dict[str, float]
    """On the development data."""


@dataclass(frozen=True, repr=False)
class Classifier:
    manifest: Manifest
    network: Network
    context: Context | None
    vectors: Mapping[str, Vectors]

    def classify(self, sentence: str | Sequence[str], verb: int | str) -> Verdict:
        """`verb` is the word as it stands there, or its index: from 0, with a string split at spaces."""
        return next(self.classify_many([(sentence, verb)]))

    def classify_many(self, verbs: Iterable[tuple[str | Sequence[str], int | str]]) -> Iterator[Verdict]:
        """Lazy, and in order."""
        return self.judge(Target.of(sentence, verb) for sentence, verb in verbs)

    def judge(self, targets: Iterable[Target]) -> Iterator[Verdict]:
        targets = iter(targets)
        while chunk := list(islice(targets, _VERBS_AT_ONCE)):
            items = [target.item() for target in chunk]
            features = self.context.features(sentences_of(items)) if self.context else None
            scores = predict(self.network, Inputs.of(items, features, self.vectors), range(len(items)))
            for (sentence, position, tokens, token), score in zip(chunk, scores.tolist(), strict=True):
                score = round(score, 4)
                yield Verdict(sentence, position, tokens[token], score, score >= self.manifest.threshold)

    @classmethod
    def train(
        cls,
        items: Sequence[Item],
        split: Split,
        context: Context | None,
        vectors: Mapping[str, Vectors],
        settings: Settings,
        *,
        data: str,
        cache: Path,
    ) -> Self:
        """`data` names the items in the manifest. The encoder's features are kept in the folder `cache`."""
        features = context.cached_features(sentences_of(items), cache) if context else None
        fitted = fit(Inputs.of(items, features, vectors), split, settings)
        scores = {name: round(value, 4) for name, value in fitted.scores._asdict().items()}
        manifest = Manifest(
            context.name if context else None,
            context.fingerprint if context else None,
            list(vectors),
            fitted.threshold,
            asdict(settings),
            data,
            fitted.epoch,
            scores | {"items": len(split.development)},
        )
        tuned = {name: {**vectors[name], **table.vectors()} for name, table in fitted.inputs.tables.items()}
        return cls(manifest, fitted.network, context, tuned)

    def save(self, output: Path) -> None:
        """`output` is a new or empty folder. It is filled whole or not at all."""
        with new_folder(output) as folder:
            write_versioned(folder / MANIFEST, FORMAT, asdict(self.manifest), indent=2)
            weights = {name: weight.cpu() for name, weight in self.network.state_dict().items()}
            (folder / NETWORK).write_bytes(save(weights))  # save_file would let only its owner read it
            for name, vectors in self.vectors.items():
                writable = {word: vector for word, vector in vectors.items() if word.split() == [word]}
                write_vectors(folder / f"{name}.bin", writable)

    @classmethod
    def load(cls, folder: Path, encoder: str | None = None) -> Self:
        if not (folder / MANIFEST).is_file():
            raise TropelensError(
                f"{folder} holds no {MANIFEST}. Name a folder from `tropelens train --system 2020`."
            )
        manifest = Manifest(
            **read_versioned(folder / MANIFEST, FORMAT, tuple(f.name for f in fields(Manifest)))
        )
        context = Context(encoder or manifest.encoder) if manifest.encoder else None
        if context and context.fingerprint != manifest.encoder_fingerprint:
            raise TropelensError(f"{context.name} is not the encoder that {folder} was trained on.")
        try:
            vectors = {name: read_vectors(folder / f"{name}.bin") for name in manifest.vectors}
            width = sum(len(next(iter(table.values()), ())) for table in vectors.values())
            network = Network(context.width if context else 0, width, Settings(**manifest.settings))
            network.load_state_dict(load_file(folder / NETWORK))
        except (OSError, SafetensorError, RuntimeError, TypeError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise TropelensError(f"The model in {folder} is incomplete or damaged ({cause})") from error
        return cls(manifest, network.to(best_device()), context, vectors)

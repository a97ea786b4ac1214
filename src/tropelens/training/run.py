"""A whole training run: examples in, model folder out."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoTokenizer

from tropelens.data.examples import Example
from tropelens.detect import folder as files
from tropelens.detect.detector import Detector, load
from tropelens.detect.windows import Windower
from tropelens.document import is_word
from tropelens.encoders.difference import public_weights, save_difference
from tropelens.encoders.padding import Row
from tropelens.encoders.pieces import Pieces
from tropelens.encoders.tagger import Tagger, loading
from tropelens.errors import TropelensError
from tropelens.files import new_folder, require_free, sha256
from tropelens.metrics import calibration_error, fit_threshold, precision_recall_f1
from tropelens.text.forms import plain_form
from tropelens.text.lemmas import Lemmatiser
from tropelens.training.batches import encode
from tropelens.training.export import export
from tropelens.training.loop import calibrate, fit
from tropelens.training.recovery import recover
from tropelens.training.settings import Settings
from tropelens.visibility import Lexicon

log = logging.getLogger(__name__)


def train(
    examples: Sequence[Example],
    development: Sequence[Example],
    output: Path,
    settings: Settings,
    *,
    checkpoints: Path,
    sources: Sequence[str],
    lexicon: Lexicon | None = None,
    as_difference: bool = False,
    start: Path | None = None,
) -> files.Manifest:
    """Train a tagger and write it to `output`. It has syntax heads if any example has a parse.

    `development` calibrates the scores and sets the threshold. `sources` names the data in the manifest.
    The network is saved as int8 ONNX or, `as_difference`, as the weights that training changed.
    Training goes on from the model folder `start`, if given, whose encoder and shape `settings` must have.
    """
    require_free(output)
    parses = [example.parse for example in examples if example.parse]
    torch.manual_seed(settings.seed)
    if start:
        earlier = files.Manifest.load(start)
        model, pos_tags, relations = recover(start), earlier.pos_tags, earlier.relations
    else:
        pos_tags = sorted({tag for parse in parses for tag in parse.pos})
        relations = sorted({relation for parse in parses for relation in parse.relations})
        shape = settings.layers, settings.rank, settings.frozen_layers
        model = Tagger(settings.encoder, len(pos_tags), len(relations), *shape)
    with loading(settings.encoder):
        tokenizer = AutoTokenizer.from_pretrained(settings.encoder).backend_tokenizer
    windower = Windower(Pieces(tokenizer), lexicon or Lexicon())
    tags, origin = (pos_tags, relations), files.fingerprint(start) if start else ""
    development_rows = fit_examples(
        model, windower, examples, development, tags, settings, checkpoints, origin
    )
    calibrate(model, development_rows)

    training = asdict(settings) | {"data": list(sources)}
    if as_difference:
        training["encoder_sha256"] = sha256(public_weights(settings.encoder))
    manifest = files.Manifest(
        output.resolve().name, settings.language, 0.5, bool(lexicon), pos_tags, relations, training
    )
    with new_folder(output) as folder:
        save_network(model, folder, as_difference)
        tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
        if lexicon:
            lexicon.save(folder / files.LEXICON)
        if parses:
            _learn_lemmas(examples).save(folder / files.LEMMAS)
        manifest.save(folder)
        # Fitted through the saved model, since that is what users run.
        gold, scores, _ = judged_scores(load(folder), development)
        threshold = fit_threshold(gold, scores)
        manifest = replace(manifest, threshold=threshold, scores=figures(gold, scores, threshold))
        manifest.save(folder)
    return manifest


def fit_examples(
    model: Tagger,
    windower: Windower,
    examples: Sequence[Example],
    development: Sequence[Example],
    tags: tuple[list[str], list[str]],
    settings: Settings,
    checkpoints: Path,
    start: str = "",
) -> list[Row]:
    """Train `model`, and return the development rows. `start` names the model that it came from."""
    rows, development_rows = (list(encode(split, windower, *tags)) for split in (examples, development))
    if not rows or not development_rows:
        raise TropelensError("Training needs labelled words in both the training and the development data.")
    # Named after all that decides the weights, so a run can only ever go on from its own checkpoint.
    fingerprint = hashlib.sha256(f"{start}{settings!r}".encode())
    for row in rows:
        fingerprint.update(b"".join(column.tobytes() for column in row.values()))
    checkpoints.mkdir(parents=True, exist_ok=True)
    fit(model, rows, development_rows, settings, checkpoints / f"{fingerprint.hexdigest()[:16]}.safetensors")
    return development_rows


def save_network(model: Tagger, folder: Path, as_difference: bool) -> None:
    if as_difference:
        save_difference(model, folder / files.DIFFERENCE)
    else:
        log.info("Exporting to int8 ONNX")
        export(model, folder / files.NETWORK)


def judged_scores(detector: Detector, examples: Sequence[Example]) -> NDArray[np.float64]:
    """Three rows: each labelled word's label, its score, and the number of its sentence."""
    sentences = detector.scan_tokens(example.words for example in examples)
    return np.array(
        [
            (label, token.score, number)
            for number, (example, sentence) in enumerate(zip(examples, sentences, strict=True))
            for label, token in zip(example.labels, sentence.tokens, strict=True)
            if label is not None
        ]
    ).T


def figures(gold: NDArray[np.float64], scores: NDArray[np.float64], threshold: float) -> dict[str, float]:
    measured = precision_recall_f1(gold, scores >= threshold)._asdict()
    measured |= {"calibration_error": calibration_error(gold, scores), "items": len(gold)}
    return {name: round(value, 4) for name, value in measured.items()}


def _learn_lemmas(examples: Sequence[Example]) -> Lemmatiser:
    entries: Counter[tuple[str, str, str]] = Counter()
    for example in examples:
        if example.parse:
            entries.update(zip(example.words, example.parse.pos, example.parse.lemmas, strict=True))
    plain: Counter[tuple[str, str, str]] = Counter()
    for (word, pos, lemma), count in entries.items():
        if is_word(word):
            plain[plain_form(word), pos, plain_form(lemma)] += count
    return Lemmatiser.learn(entry for entry, _ in plain.most_common())

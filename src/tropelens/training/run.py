"""A whole training run: examples in, model folder out."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import AutoTokenizer

from tropelens.data.examples import Example
from tropelens.detect import folder as files
from tropelens.detect.detector import load
from tropelens.detect.windows import Windower
from tropelens.document import is_word
from tropelens.encoders.difference import public_weights, save_difference
from tropelens.encoders.pieces import Pieces
from tropelens.encoders.tagger import Tagger, quietly
from tropelens.errors import TropelensError
from tropelens.files import sha256
from tropelens.metrics import calibration_error, fit_threshold, precision_recall_f1
from tropelens.text.forms import plain_form
from tropelens.text.lemmas import Lemmatiser
from tropelens.training.batches import encode
from tropelens.training.export import export
from tropelens.training.loop import calibrate, fit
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
) -> files.Manifest:
    """Train a tagger and write it to `output`. It has syntax heads if any example has a parse.

    `development` calibrates the scores and sets the threshold. `sources` names the data in the manifest.
    The network is saved as int8 ONNX or, `as_difference`, as the weights that training changed.
    """
    require_free(output)
    parses = [example.parse for example in examples if example.parse]
    pos_tags = sorted({tag for parse in parses for tag in parse.pos})
    relations = sorted({relation for parse in parses for relation in parse.relations})
    torch.manual_seed(settings.seed)
    try:
        with quietly():
            tokenizer = AutoTokenizer.from_pretrained(settings.encoder).backend_tokenizer
        model = Tagger(settings.encoder, len(pos_tags), len(relations), settings.layers, settings.rank)
    except (OSError, ValueError) as error:
        raise TropelensError(f"Could not load the encoder '{settings.encoder}': {error}") from error

    windower = Windower(Pieces(tokenizer), lexicon or Lexicon())
    rows = list(encode(examples, windower, pos_tags, relations))
    development_rows = list(encode(development, windower, pos_tags, relations))
    if not rows or not development_rows:
        raise TropelensError("Training needs labelled words in both the training and the development data.")
    # Named after all that decides the weights, so a run can only ever go on from its own checkpoint.
    fingerprint = hashlib.sha256(repr(settings).encode())
    for row in rows:
        fingerprint.update(b"".join(column.tobytes() for column in row.values()))
    checkpoints.mkdir(parents=True, exist_ok=True)
    fit(model, rows, development_rows, settings, checkpoints / f"{fingerprint.hexdigest()[:16]}.safetensors")
    calibrate(model, development_rows)

    training = asdict(settings) | {"data": list(sources)}
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=".") as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        if as_difference:
            save_difference(model, folder / files.DIFFERENCE)
            training["encoder_sha256"] = sha256(public_weights(settings.encoder))
        else:
            log.info("Exporting to int8 ONNX")
            export(model, folder / files.NETWORK)
        tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
        if lexicon:
            lexicon.save(folder / files.LEXICON)
        if parses:
            _learn_lemmas(examples).save(folder / files.LEMMAS)
        manifest = files.Manifest(
            output.resolve().name, settings.language, 0.5, bool(lexicon), pos_tags, relations, training
        )
        manifest.save(folder)
        manifest = _with_threshold(manifest, folder, development)
        manifest.save(folder)
        if output.exists():
            output.rmdir()
        folder.rename(output)
    return manifest


def require_free(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise TropelensError(f"{output} already exists. Name a new or empty folder for the model.")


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


def _with_threshold(manifest: files.Manifest, folder: Path, development: Sequence[Example]) -> files.Manifest:
    """Fitted through the exported model, since that is what users run."""
    sentences = load(folder).scan_tokens(example.words for example in development)
    gold, scores = zip(
        *(
            (label, token.score)
            for example, sentence in zip(development, sentences, strict=True)
            for label, token in zip(example.labels, sentence.tokens, strict=True)
            if label is not None
        ),
        strict=True,
    )
    threshold = fit_threshold(gold, scores)
    figures = precision_recall_f1(gold, [score >= threshold for score in scores])._asdict()
    figures |= {"calibration_error": calibration_error(gold, scores), "items": len(gold)}
    return replace(
        manifest, threshold=threshold, scores={name: round(value, 4) for name, value in figures.items()}
    )

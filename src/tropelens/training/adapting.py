"""Adapting a finished model to the user's labels, and finding out whether that helped."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from tropelens.data.examples import Example, Parse
from tropelens.detect import folder as files
from tropelens.detect.detector import Detector, load
from tropelens.errors import TropelensError
from tropelens.files import new_folder, require_free
from tropelens.metrics import f1_gain_interval, precision_recall_f1
from tropelens.training.recovery import recover
from tropelens.training.run import figures, fit_examples, judged_scores, save_network
from tropelens.training.settings import Settings
from tropelens.training.teachers import unlabelled

_BATCH_PIECES = 256
_FEWEST_WORDS = 2000
"""Overturning a confident score takes many steps, so less data than this is repeated."""
_REHEARSAL = Path(__file__).with_name("rehearsal.txt")
"""Varied sentences that are to keep their scores. Without them, one correction spreads to every metaphor."""


class Comparison(NamedTuple):
    """F1 on held-out words, and a 95% interval for the gain."""

    items: int
    before: float
    after: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        if self.low > 0:
            return "Adapting helped."
        return "Adapting did harm." if self.high < 0 else "That is too little evidence to say that it helped."


def adapt(
    start: Detector,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    output: Path,
    settings: Settings,
    *,
    checkpoints: Path,
    source: str,
) -> Comparison:
    """Write to `output` a copy of `start` that has also learned `examples`.

    It keeps its calibration and threshold: a few labels would fit them worse, and `held_out` stays unused.
    """
    require_free(output)
    if not any(label is not None for example in examples for label in example.labels):
        raise TropelensError(f"{source} has too few labelled sentences: a fifth of them are held out.")
    origin, manifest = start.model.folder, start.model.manifest
    settings = replace(settings, batch_pieces=_BATCH_PIECES)
    torch.manual_seed(settings.seed)
    model = recover(origin)
    tags = manifest.pos_tags, manifest.relations
    fit_examples(
        model,
        start.model.windower,
        _lessons(examples, start),
        held_out,
        tags,
        settings,
        checkpoints,
        start.model.fingerprint,
    )

    adaptation = {"from": start.name, "data": source, "epochs": settings.epochs, "seed": settings.seed}
    adaptations = [
        *manifest.training.get("adaptations", []),
        adaptation | {"learning_rate": settings.learning_rate},
    ]
    manifest = replace(
        manifest, name=output.resolve().name, training=manifest.training | {"adaptations": adaptations}
    )
    with new_folder(output) as folder:
        save_network(model, folder, as_difference=(origin / files.DIFFERENCE).exists())
        for name in (files.TOKENIZER, files.LEXICON, files.LEMMAS):
            if (origin / name).exists():
                shutil.copyfile(origin / name, folder / name)
        manifest.save(folder)
        gold, after, sentences = judged_scores(load(folder), held_out)
        replace(manifest, scores=figures(gold, after, manifest.threshold)).save(folder)
    marks = np.array([judged_scores(start, held_out)[1], after]) >= manifest.threshold
    before_f1, after_f1 = (precision_recall_f1(gold, row).f1 for row in marks)
    return Comparison(
        len(gold), before_f1, after_f1, *f1_gain_interval(gold, marks[:1], marks[1:], sentences)
    )


def _lessons(examples: Sequence[Example], start: Detector) -> list[Example]:
    repeats = math.ceil(_FEWEST_WORDS / sum(len(example.words) for example in examples))
    lines = _REHEARSAL.read_text("utf-8").splitlines() if start.model.manifest.language == "en" else []
    rehearsal = [example for line in lines for example in unlabelled(line)]
    return repeats * _anchored(examples, start) + _anchored(rehearsal, start)


def _anchored(examples: Sequence[Example], start: Detector) -> list[Example]:
    """What the user did not judge is to stay as it was: the other words' scores, and the syntax."""
    manifest, anchored = start.model.manifest, []
    for example, sentence in zip(examples, start.scan_tokens(e.words for e in examples), strict=True):
        pairs = zip(example.labels, sentence.tokens, strict=True)
        labels: list[float | None] = [token.score if label is None else label for label, token in pairs]
        anchored.append(Example(example.words, labels, Parse.of(sentence) if manifest.pos_tags else None))
    return anchored

"""The rounds of training. Models err differently, so together they teach the next round."""

import logging
import random
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lexicon import build_lexicon
from material import doubtful_prose, labelled, parsed, prose_to_teach
from syntax import PIPELINES

from tropelens.data.examples import Example
from tropelens.data.vua import read_vua
from tropelens.detect.folder import LEMMAS
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import with_scores

ROBERTA = Settings("FacebookAI/roberta-base", epochs=3, learning_rate=4e-5)
MPNET = Settings("sentence-transformers/all-mpnet-base-v2", epochs=3, learning_rate=7e-5)
SMALL = Settings(
    "sentence-transformers/all-MiniLM-L12-v2", layers=8, epochs=2, learning_rate=2.5e-4, dropout=0
)
# Adapters diverged at a rate of 1e-3, and did not at 5e-4.
LARGE = Settings(
    "FacebookAI/roberta-large",
    epochs=4,
    learning_rate=4.5e-4,
    batch_pieces=768,
    dropout=0.05,
    rank=32,
    frozen_layers=6,
)
LATER_SMALL = replace(SMALL, epochs=3, learning_rate=2e-4, batch_pieces=1536)
LATER_LARGE = replace(LARGE, epochs=1, learning_rate=2e-4, dropout=0)
_LABELLED = ["VUA training texts", "model-labelled twins"]
_ALL = [*_LABELLED, "model-labelled mixed prose", f"syntax from {', '.join(PIPELINES)}"]

logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("tropelens").setLevel(logging.INFO)


def roberta(runs: Path) -> Path:
    return _build(runs / "teacher", labelled, ROBERTA, _LABELLED)


def mpnet(runs: Path) -> Path:
    return _build(runs / "mpnet", labelled, MPNET, _LABELLED)


def first_base(runs: Path) -> Path:
    def lessons() -> list[Example]:
        examples = with_scores(parsed(_work(runs)), [roberta(runs)], _work(runs))
        return examples + examples[: len(labelled())]

    return _build(runs / "first-base", lessons, SMALL, _ALL)


def first_large(runs: Path) -> Path:
    sources = [*_LABELLED, _ALL[-1]]
    return _build(runs / "first-large", lambda: parsed(_work(runs))[: len(labelled())], LARGE, sources)


def second_base(runs: Path) -> Path:
    def lessons() -> list[Example]:
        return _shuffled(_taught(runs, [first_large(runs), first_large(runs), first_base(runs)]))

    return _go_on(runs / "second-base", first_base(runs), lessons, LATER_SMALL)


def second_large(runs: Path) -> Path:
    def lessons() -> list[Example]:
        return _shuffled(_taught(runs, [first_large(runs), first_base(runs)]), share=0.35)

    return _go_on(runs / "large", first_large(runs), lessons, LATER_LARGE)


def third_base(runs: Path) -> Path:
    def lessons() -> list[Example]:
        doubtful = doubtful_prose(_work(runs), second_base(runs))
        examples = with_scores(doubtful, [second_large(runs), roberta(runs), mpnet(runs)], _work(runs))
        return examples + _taught(runs, [first_large(runs), roberta(runs)])

    return _go_on(runs / "base", second_base(runs), lessons, LATER_SMALL)


def _taught(runs: Path, teachers: list[Path]) -> list[Example]:
    """The labelled sentences, and prose that the `teachers` have scored."""
    work = _work(runs)
    # The large model knows the labelled sentences by heart, so only the small one softens their labels.
    examples = with_scores(parsed(work)[: len(labelled())], [first_base(runs)], work)
    return examples + with_scores(prose_to_teach(work), teachers, work)


def _shuffled(examples: list[Example], share: float = 1) -> list[Example]:
    return random.Random(0).sample(examples, round(share * len(examples)))


def _go_on(folder: Path, start: Path, lessons: Callable[[], list[Example]], settings: Settings) -> Path:
    _build(folder, lessons, settings, _ALL, start)
    shutil.copyfile(first_base(folder.parent) / LEMMAS, folder / LEMMAS)  # the rules from the most text
    return folder


def _work(runs: Path) -> Path:
    return runs / "checkpoints"


def _build(
    folder: Path,
    lessons: Callable[[], list[Example]],
    settings: Settings,
    sources: list[str],
    start: Path | None = None,
) -> Path:
    if not folder.exists():
        train(
            lessons(),
            read_vua().development,
            folder,
            settings,
            checkpoints=_work(folder.parent),
            sources=sources,
            lexicon=build_lexicon(),
            as_difference=settings.encoder != SMALL.encoder,  # int8 ONNX costs wider encoders some accuracy
            start=start,
        )
    return folder

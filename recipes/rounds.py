"""The two rounds of training. The first round's models err differently, so together they teach the second."""

import logging
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from lexicon import build_lexicon
from material import labelled, parsed, prose_to_teach
from syntax import PIPELINES

from tropelens.data.examples import Example
from tropelens.data.vua import read_vua
from tropelens.detect.folder import LEMMAS
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import with_scores

TEACHER = Settings("FacebookAI/roberta-base", epochs=3, learning_rate=4e-5)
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
_LABELLED = ["VUA training texts", "model-labelled twins"]
_ALL = [*_LABELLED, "model-labelled mixed prose", f"syntax from {', '.join(PIPELINES)}"]

logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("tropelens").setLevel(logging.INFO)


def first_base(runs: Path) -> Path:
    def lessons() -> list[Example]:
        teacher = _build(runs / "teacher", labelled, TEACHER, _LABELLED)
        examples = with_scores(parsed(_work(runs)), [teacher], _work(runs))
        return examples + examples[: len(labelled())]

    return _build(runs / "first-base", lessons, SMALL, _ALL)


def first_large(runs: Path) -> Path:
    sources = [*_LABELLED, _ALL[-1]]
    return _build(runs / "first-large", lambda: parsed(_work(runs))[: len(labelled())], LARGE, sources)


def second_round(folder: Path, start: Path, settings: Settings, teachers: list[Path], share: float) -> None:
    """Go on from `start`, with a random `share` of the labelled sentences and of the `teachers`' prose."""
    runs, work = folder.parent, _work(folder.parent)

    def lessons() -> list[Example]:
        # The large model knows the labelled sentences by heart, so only the small one softens their labels.
        examples = with_scores(parsed(work)[: len(labelled())], [first_base(runs)], work)
        examples += with_scores(prose_to_teach(work), teachers, work)
        return random.Random(0).sample(examples, round(share * len(examples)))

    _build(folder, lessons, settings, _ALL, start)
    shutil.copyfile(first_base(runs) / LEMMAS, folder / LEMMAS)  # these rules come from the most text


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
            as_difference=bool(settings.rank),
            start=start,
        )
    return folder

"""Models taught by roberta-large: `python recipes/distil.py large runs`, or `small`. A rerun resumes."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from lexicon import build_lexicon
from material import labelled, parsed, to_teach

from tropelens.data.examples import Example
from tropelens.data.vua import read_vua
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import with_scores

TEACHER = Settings("FacebookAI/roberta-large", epochs=3, learning_rate=2.5e-5, batch_pieces=1024)
SEEDS = range(3)
STUDENTS = {  # the settings, and how many of the sentences it learns
    # Adapters diverged at a rate of 1e-3, and did not at 5e-4.
    "large": (
        replace(TEACHER, rank=32, epochs=1, learning_rate=4.5e-4, batch_pieces=4096, dropout=0.05),
        150_000,
    ),
    "small": (
        Settings(
            "sentence-transformers/all-MiniLM-L12-v2",
            layers=8,
            epochs=4,
            learning_rate=5e-4,
            batch_pieces=8192,
            dropout=0.05,
            tune_embeddings=True,
        ),
        None,
    ),
}
_LABELLED = ["VUA training texts", "model-labelled twins"]
_TAUGHT = [
    f"mixed prose, model-labelled by {len(SEEDS)} fine-tuned copies of {TEACHER.encoder}",
    "syntax from spaCy's English pipelines",
]


def build_teacher(seed: int, runs: Path) -> Path:
    return _build(runs / f"teacher-{seed}", labelled(), replace(TEACHER, seed=seed), _LABELLED)


def build_student(name: str, runs: Path) -> Path:
    (settings, sentences), work = STUDENTS[name], runs / "checkpoints"
    examples = with_scores(to_teach(work)[:sentences], [build_teacher(seed, runs) for seed in SEEDS], work)
    examples += examples[: len(parsed(work))] + examples[: len(labelled())]
    return _build(runs / name, examples, settings, _LABELLED + _TAUGHT)


def _build(folder: Path, examples: list[Example], settings: Settings, sources: list[str]) -> Path:
    if not folder.exists():
        train(
            examples,
            read_vua().development,
            folder,
            settings,
            checkpoints=folder.with_name("checkpoints"),
            sources=sources,
            lexicon=build_lexicon(),
            as_difference=settings.encoder == TEACHER.encoder,
        )
    return folder


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    build_student(sys.argv[1], Path(sys.argv[2]))

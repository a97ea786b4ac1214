"""Rebuild the embedded model: `python recipes/base.py runs`. Run it again to go on after an interruption."""

import logging
import sys
from pathlib import Path

from lexicon import build_lexicon
from prose import sample_prose
from syntax import PIPELINES, parse_by_vote
from twins import read_twins

import tropelens
from tropelens.data.vua import read_vua
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import with_scores, with_syntax

TEACHER = Settings("FacebookAI/roberta-base", epochs=3, learning_rate=4e-5)
STUDENT = Settings(
    "sentence-transformers/all-MiniLM-L12-v2", layers=8, epochs=2, learning_rate=2.5e-4, dropout=0
)
LABELLED_REPEATS = 2


def main(runs: Path) -> None:
    vua, twins, lexicon = read_vua(), read_twins("train/*.txt"), build_lexicon()
    labelled, sources = vua.train + twins, ["VUA training texts", "model-labelled twins"]
    work = runs / "checkpoints"
    if not (runs / "teacher").exists():
        train(
            labelled,
            vua.development,
            runs / "teacher",
            TEACHER,
            checkpoints=work,
            sources=sources,
            lexicon=lexicon,
        )

    examples = with_scores(labelled + sample_prose(), tropelens.load(runs / "teacher"), work)
    examples = with_syntax(examples, parse_by_vote, " ".join(PIPELINES), work)
    examples += examples[: len(labelled)] * (LABELLED_REPEATS - 1)
    sources += [
        f"mixed prose, model-labelled by a fine-tuned {TEACHER.encoder}",
        f"syntax from {', '.join(PIPELINES)}",
    ]
    train(
        examples, vua.development, runs / "base", STUDENT, checkpoints=work, sources=sources, lexicon=lexicon
    )


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

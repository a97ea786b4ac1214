"""Rebuild the embedded model: `python recipes/base.py runs`. Run it again to go on after an interruption."""

import logging
import sys
from pathlib import Path

from lexicon import build_lexicon
from material import LABELLED, SYNTAX, labelled, parsed

from tropelens.data.vua import read_vua
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import with_scores

TEACHER = Settings("FacebookAI/roberta-base", epochs=3, learning_rate=4e-5)
STUDENT = Settings(
    "sentence-transformers/all-MiniLM-L12-v2", layers=8, epochs=2, learning_rate=2.5e-4, dropout=0
)
LABELLED_REPEATS = 2


def main(runs: Path) -> None:
    development, lexicon, work = read_vua().development, build_lexicon(), runs / "checkpoints"
    if not (runs / "teacher").exists():
        train(
            labelled(),
            development,
            runs / "teacher",
            TEACHER,
            checkpoints=work,
            sources=LABELLED,
            lexicon=lexicon,
        )

    examples = with_scores(parsed(work), [runs / "teacher"], work)
    examples += examples[: len(labelled())] * (LABELLED_REPEATS - 1)
    sources = [*LABELLED, f"mixed prose, model-labelled by a fine-tuned {TEACHER.encoder}", SYNTAX]
    train(examples, development, runs / "base", STUDENT, checkpoints=work, sources=sources, lexicon=lexicon)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

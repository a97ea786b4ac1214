"""Rebuild the embedded model: `python recipes/base.py runs`. Run it again to go on after an interruption."""

import logging
import sys
from pathlib import Path

from lexicon import build_lexicon
from material import labelled, parsed
from syntax import PIPELINES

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
    sources = ["VUA training texts", "model-labelled twins"]
    if not (runs / "teacher").exists():
        train(
            labelled(),
            development,
            runs / "teacher",
            TEACHER,
            checkpoints=work,
            sources=sources,
            lexicon=lexicon,
        )

    examples = with_scores(parsed(work), [runs / "teacher"], work)
    examples += examples[: len(labelled())] * (LABELLED_REPEATS - 1)
    sources += [
        f"mixed prose, model-labelled by a fine-tuned {TEACHER.encoder}",
        f"syntax from {', '.join(PIPELINES)}",
    ]
    train(examples, development, runs / "base", STUDENT, checkpoints=work, sources=sources, lexicon=lexicon)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

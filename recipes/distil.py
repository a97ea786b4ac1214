"""A student of `base`'s shape, taught by `large`: `python recipes/distil.py runs`. A rerun resumes."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from base import STUDENT
from lexicon import build_lexicon
from material import LABELLED, SYNTAX, labelled, parsed, to_teach

from tropelens.data.vua import read_vua
from tropelens.detect.folder import find_model
from tropelens.training.run import train
from tropelens.training.teachers import with_scores

SETTINGS = replace(
    STUDENT, epochs=4, learning_rate=5e-4, batch_pieces=8192, dropout=0.05, tune_embeddings=True
)


def main(runs: Path) -> None:
    work = runs / "checkpoints"
    examples = with_scores(to_teach(work), [find_model("large")], work)
    examples += examples[: len(parsed(work))] + examples[: len(labelled())]
    train(
        examples,
        read_vua().development,
        runs / "distilled",
        SETTINGS,
        checkpoints=work,
        sources=[*LABELLED, "mixed prose, model-labelled by large", SYNTAX],
        lexicon=build_lexicon(),
    )


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

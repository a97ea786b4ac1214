"""Rebuild `large`: `python recipes/large.py runs`. Run it again to go on after an interruption."""

import logging
import shutil
import sys
from pathlib import Path

from lexicon import build_lexicon
from material import LABELLED, SYNTAX, labelled, parsed

from tropelens.data.vua import read_vua
from tropelens.detect.folder import LEMMAS, find_model
from tropelens.training.run import train
from tropelens.training.settings import Settings

# Adapters diverged at a rate of 1e-3, and did not at 5e-4.
SETTINGS = Settings(
    "FacebookAI/roberta-large",
    epochs=3,
    learning_rate=4.5e-4,
    batch_pieces=768,
    dropout=0.05,
    rank=32,
    frozen_layers=6,
)


def main(runs: Path) -> None:
    work = runs / "checkpoints"
    train(
        parsed(work)[: len(labelled())],
        read_vua().development,
        runs / "large",
        SETTINGS,
        checkpoints=work,
        sources=[*LABELLED, SYNTAX],
        lexicon=build_lexicon(),
        as_difference=True,
    )
    # Its rules come from six times as much text.
    shutil.copyfile(find_model("base") / LEMMAS, runs / "large" / LEMMAS)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

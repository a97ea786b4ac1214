"""Rebuild `base`: `python recipes/base.py runs`. Run it again to go on after an interruption."""

import sys
from dataclasses import replace
from pathlib import Path

from rounds import SMALL, first_base, first_large, second_round

SETTINGS = replace(SMALL, epochs=3, learning_rate=2e-4, batch_pieces=1536)

if __name__ == "__main__":
    runs = Path(sys.argv[1])
    small, large = first_base(runs), first_large(runs)
    second_round(runs / "base", small, SETTINGS, teachers=[large, large, small], share=1)

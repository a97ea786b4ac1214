"""Rebuild `large`: `python recipes/large.py runs`. Run it again to go on after an interruption."""

import sys
from dataclasses import replace
from pathlib import Path

from rounds import LARGE, first_base, first_large, second_round

SETTINGS = replace(LARGE, epochs=1, learning_rate=2e-4, dropout=0)

if __name__ == "__main__":
    runs = Path(sys.argv[1])
    small, large = first_base(runs), first_large(runs)
    second_round(runs / "large", large, SETTINGS, teachers=[large, small], share=0.35)

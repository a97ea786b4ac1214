"""Rebuild `large`: `python recipes/large.py runs`. Run it again to go on after an interruption."""

import sys
from pathlib import Path

from rounds import second_large

if __name__ == "__main__":
    second_large(Path(sys.argv[1]))

"""Rebuild `base`: `python recipes/base.py runs`. Run it again to go on after an interruption."""

import sys
from pathlib import Path

from rounds import third_base

if __name__ == "__main__":
    third_base(Path(sys.argv[1]))

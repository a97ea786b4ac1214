"""Texts and stopwatches for the benchmarks. Run them with nothing else running."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from tropelens.data.catalogue import fetch

SCAN = [sys.executable, "-m", "tropelens", "scan"]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def speeches() -> list[str]:
    """The paragraphs of the inaugural addresses, latest first. No model was trained on them."""
    with ZipFile(fetch("prose/inaugural.zip")) as archive:
        names = sorted((name for name in archive.namelist() if name.endswith(".txt")), reverse=True)
        texts = [archive.read(name).decode(errors="ignore") for name in names]
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


def first_words(paragraphs: Iterable[str], words: int) -> list[str]:
    chosen = []
    for paragraph in paragraphs:
        chosen.append(paragraph)
        words -= len(paragraph.split())
        if words <= 0:
            break
    return chosen


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def scan(*arguments: str | Path) -> Run:
    """The command's wall time and peak memory, start-up included."""
    # Through a small parent, because Linux counts a parent's memory into its child's peak.
    meter = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)"
    )
    result = subprocess.run([sys.executable, "-c", meter, *SCAN, *arguments], capture_output=True, text=True)
    if " per 1,000)" not in result.stderr:  # the summary; a skipped input does not spoil a measurement
        sys.exit(result.stderr)
    return Run(*map(float, result.stdout.split()))

"""Messages on standard error, and tables on standard output."""

import logging
import sys
from collections.abc import Iterable, Sequence

from tropelens.writers.base import printable


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def complain(problem: object) -> None:
    say(f"tropelens: {problem}")


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (complain if record.levelno >= logging.WARNING else say)(record.getMessage())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has a `<` or a `>` for each column. No cell is ever cut, however narrow the terminal."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(line, align, widths, strict=True))
        print("  ".join(cells).rstrip())

"""What every reader is given, and what it gives back."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from tropelens.errors import TropelensError
from tropelens.source import Source

MOST_BYTES = 256 * 2**20
"""The most that is held in memory at once: a document, a workbook, or a stretch of text without a break."""

Reading = Iterator[Source | TropelensError]
"""A reader yields the error of a row that it can skip, and raises one that ends the file."""


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    text_column: str | None = None
    has_header: bool = True
    in_parts: bool = False
    """Yield a long text in parts, so that memory stays flat."""
    frequency: Callable[[str], int] = lambda word: 0
    """How common a word is, for mending those that a PDF broke across lines."""
    first_reader: "Callable[[File, str], Reading | None] | None" = None
    """Is offered each file, with its ending, and leaves it to the usual reader by returning None."""


@dataclass(frozen=True)
class File:
    name: str
    data: IO[bytes]
    """Unpacked, and seekable."""
    options: ReadOptions

    @cached_property
    def size(self) -> int:
        position = self.data.tell()
        size = self.data.seek(0, os.SEEK_END)
        self.data.seek(position)
        return size

    @property
    def share_read(self) -> float:
        return self.data.tell() / max(1, self.size)

    def error(self, reason: str) -> TropelensError:
        return TropelensError(f"{self.name}: {reason}")

    def require_room(self, size: int, times: int = 1) -> None:
        if size > (most := times * MOST_BYTES):
            raise self.error(f"over the limit of {most >> 20} MiB for one document. Split it.")

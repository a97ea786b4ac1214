"""Unpacking compressed data, within limits that no real text comes near."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZipFile

from tropelens.readers.base import MOST_BYTES, File

MOST_RATIO = 200
"""Past `MOST_BYTES`, a file may unpack to this many times its size. Prose packs to about a third."""
MOST_NESTING = 4
_MEMORY_BYTES = 4 * 2**20
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class Allowance:
    """How much one input may still unpack to, over all that is nested in it."""

    def __init__(self, file: File) -> None:
        self._file = file
        self.left = self._limit = max(MOST_BYTES, MOST_RATIO * file.size)

    def require(self, size: int) -> None:
        if size > self.left:
            self.left = -1
            raise self._file.error(
                f"it unpacks to more than {self._limit >> 20} MiB, the limit for a file of its size."
            )

    def spend(self, size: int) -> None:
        self.require(size)
        self.left -= size


@contextmanager
def spooled(stream: IO[bytes], allowance: Allowance | None = None) -> Iterator[IO[bytes]]:
    """A seekable copy. Making it also finds any damage before a word of the text is used."""
    with SpooledTemporaryFile(_MEMORY_BYTES) as copy:
        while block := stream.read(2**20):
            if allowance:
                allowance.spend(len(block))
            copy.write(block)
        copy.seek(0)
        yield copy


def require_sound_package(file: File, times: int = 1) -> None:
    """Office files are ZIP archives that their libraries unpack into memory."""
    if file.data.read(4) == _OLE_SIGNATURE:
        raise file.error("it is encrypted, or in an older Office format. Save a copy without a password.")
    with ZipFile(file.data) as package:
        file.require_room(
            sum(part.file_size for part in package.infolist() if "/media/" not in part.filename), times
        )
        Allowance(file).require(sum(part.file_size for part in package.infolist()))
    file.data.seek(0)

"""word2vec's two formats. A file that ends in .bin is binary, and any other is text."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from tropelens.errors import TropelensError
from tropelens.files import replacing
from tropelens.pairs.vectors import JOINER, Floats, Vectors, word_key
from tropelens.readers.formats import _DECOMPRESSORS, ending

_MOST_DIMENSIONS = 2**16
_MOST_KEY_BYTES = 2**12


def write_word2vec(vectors: Vectors, path: Path) -> None:
    width, is_binary = vectors.rows(slice(0)).shape[1], ending(path.name) == ".bin"
    numbers = b" %.7g" * width
    with replacing(path) as scratch, _open(scratch, "wb", path) as file:
        file.write(b"%d %d\n" % (len(vectors.keys), width))
        for start in range(0, len(vectors.keys), 1024):
            part = slice(start, start + 1024)
            for key, row in zip(vectors.keys[part], vectors.rows(part), strict=True):
                values = b" " + row.astype("<f4").tobytes() if is_binary else numbers % tuple(row.tolist())
                file.write(key.encode() + values + b"\n")


def read_word2vec(path: Path) -> Vectors:
    """Text may lack the header, as GloVe's does. Of keys that differ only in case, the first is kept."""
    keys: dict[str, None] = {}
    numbers = bytearray()
    with _open(path, "rb", path) as file:
        try:
            for name, row in _entries(file, ending(path.name) == ".bin"):
                if not np.isfinite(row).all():
                    raise ValueError("a number is not finite")
                key = JOINER.join(map(word_key, name.decode(errors="replace").split(JOINER)))
                if key not in keys:
                    keys[key] = None
                    numbers += row.tobytes()
            matrix = np.frombuffer(numbers, "<f4").reshape(len(keys), -1)
        except Exception as error:  # each decompressor has its own ways to reject a damaged file
            raise TropelensError(
                f"{path}: not word2vec's format, after {len(keys):,} vectors ({str(error)[:80]}). "
                "A binary file must end in .bin."
            ) from error
    return Vectors(list(keys), matrix, {"imported": path.name})


def _open(path: Path, mode: str, named: Path) -> IO[bytes]:
    file: IO[bytes] = _DECOMPRESSORS.get(named.suffix.lower(), open)(path, mode)
    return file


def _entries(file: IO[bytes], is_binary: bool) -> Iterator[tuple[bytes, Floats]]:
    first = file.readline(32 * _MOST_DIMENSIONS).removeprefix(b"\xef\xbb\xbf").split()
    has_header = is_binary or (len(first) == 2 and all(map(bytes.isdigit, first)))
    promised, width = map(int, first) if has_header else (0, len(first) - 1)
    if not 0 < width <= _MOST_DIMENSIONS:
        raise ValueError(f"a vector must have 1 to {_MOST_DIMENSIONS} numbers")
    if not has_header:
        yield first[0], np.array(first[1:], "<f4")
    found = 0
    for name, row in _binary(file, width) if is_binary else _text(file, width):
        if len(row) != width:
            raise ValueError(f"the next has {len(row)} numbers, not {width}")
        found += 1
        yield name, row
    if found < promised:
        raise ValueError(f"its header promises {promised:,}")


def _text(file: IO[bytes], width: int) -> Iterator[tuple[bytes, Floats]]:
    for line in file:
        if parts := line.rsplit(maxsplit=width):
            yield parts[0], np.array(parts[1:], "<f4")


def _binary(file: IO[bytes], width: int) -> Iterator[tuple[bytes, Floats]]:
    while True:
        name = bytearray()
        while (byte := file.read(1)) not in b" " and len(name) < _MOST_KEY_BYTES:
            name += byte
        if not (byte or name.strip()):
            return
        yield bytes(name.strip()), np.frombuffer(file.read(4 * width), "<f4")

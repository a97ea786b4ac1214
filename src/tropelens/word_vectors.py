"""Word vectors in GloVe's and word2vec's files: text, or binary if the name ends in `.bin`."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Container, Iterator, Mapping
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tropelens.errors import TropelensError
from tropelens.files import replacing

Vector = NDArray[np.float32]

_WIDEST = 65_536
_CHUNK = 2**20


def read_vectors(path: Path, wanted: Container[str] | None = None, first: int = 0) -> dict[str, Vector]:
    """The vectors of all words, or of the `wanted` ones and the `first` so many, in the file's order.

    The file's name may end in `.gz` too. Of a word that is there twice, the first vector counts.
    """

    def keep(word: str) -> bool:
        return wanted is None or len(vectors) < first or word in wanted

    vectors: dict[str, Vector] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for word, vector in (_from_binary if _is_binary(path) else _from_text)(file, keep):
                if not np.isfinite(vector).all():
                    raise ValueError(f"the vector of {word[:40]!r} is not finite")
                vectors.setdefault(word, vector)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise TropelensError(
            f"{path} is not a GloVe or word2vec file: {error}. "
            "It is read as binary if its name ends in .bin, and otherwise as text."
        ) from error
    return vectors


def write_vectors(path: Path, vectors: Mapping[str, NDArray[np.floating[Any]]]) -> None:
    """In word2vec's format. The text has six decimals; the binary form keeps float32 exactly."""
    width = len(next(iter(vectors.values()), ()))
    numbers, binary = b" %.6f" * width, _is_binary(path)
    with (
        replacing(path) as scratch,
        gzip.open(scratch, "wb", 1) if path.suffix.lower() == ".gz" else scratch.open("wb") as file,
    ):
        file.write(b"%d %d\n" % (len(vectors), width))
        for word, vector in vectors.items():
            name = word.encode()
            if name.split() != [name]:
                raise TropelensError(f"{path}: word2vec's format cannot hold the word {word!r}.")
            values = b" " + vector.astype("<f4").tobytes() if binary else numbers % tuple(vector.tolist())
            file.write(name + values + b"\n")


def _is_binary(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".bin")


def _header(line: bytes) -> tuple[int, int] | None:
    """word2vec's first line gives the number of words and their width. GloVe has none."""
    fields = line.split()
    if len(fields) == 2 and all(field.isdigit() for field in fields):
        return int(fields[0]), int(fields[1])
    return None


def _from_text(file: BufferedIOBase, keep: Callable[[str], bool]) -> Iterator[tuple[str, Vector]]:
    lines = enumerate(chain([file.readline().removeprefix(codecs.BOM_UTF8)], file), 1)
    filled = ((number, line) for number, line in lines if line and not line.isspace())
    first = next(filled, (1, b""))
    count, width = _header(first[1]) or (None, len(first[1].split()) - 1)
    if width < 1:
        raise ValueError("it does not begin with a word and its numbers")
    seen = 0
    for number, line in chain([first], filled) if count is None else filled:
        seen += 1
        # The first line is always parsed, so that a file of another kind is never taken for an empty one.
        if seen == 1 or keep(_decode(line.split(None, 1)[0])):
            name, *values = line.rsplit(None, width)  # a few of GloVe's words hold spaces
            try:
                vector = np.array(values, dtype=np.float32).reshape(width)
            except ValueError:
                raise ValueError(f"line {number} is not a word and {width} numbers") from None
            if keep(_decode(name)):
                yield _decode(name), vector
    if count is not None and seen < count:
        raise ValueError(f"it ends after {seen:,} of its {count:,} words")


def _from_binary(file: BufferedIOBase, keep: Callable[[str], bool]) -> Iterator[tuple[str, Vector]]:
    count, width = _header(file.readline(100)) or (0, 0)
    if not 0 < width <= _WIDEST:
        raise ValueError("it does not begin with the number of words and their width")
    data, start = b"", 0
    for seen in range(count):
        if len(data) - start < _CHUNK // 2:
            data, start = data[start:] + file.read(_CHUNK), 0
        space = data.find(b" ", start)
        if space < 0 or space + 1 + 4 * width > len(data):
            raise ValueError(f"it ends after {seen:,} of its {count:,} words")
        word, start = _decode(data[start:space].lstrip(b"\n")), space + 1 + 4 * width
        if keep(word):
            yield word, np.frombuffer(data, "<f4", width, space + 1).copy()
    if data[start:].strip():
        raise ValueError(f"it goes on after its {count:,} words")


def _decode(word: bytes) -> str:
    return word.decode(errors="replace")  # word2vec cuts long words, even within a character

"""From the paths that a user gives to the documents in them."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tropelens.detect.folder import LEXICON, find_model
from tropelens.errors import TropelensError
from tropelens.readers.base import ReadOptions
from tropelens.readers.paths import OnError, find_files, raise_error, read_path
from tropelens.source import Source
from tropelens.visibility import Lexicon

__all__ = ["OnError", "embedded_lexicon", "english_frequency", "find_files", "read", "read_path", "sift"]


def read(
    path: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    has_header: bool = True,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Source]:
    """Yield the documents in a file, folder or archive, each with `name`, `text` and `metadata`.

    A table gives a document for each row. What cannot be read raises `TropelensError`,
    unless `on_error` is given: that receives the error, and reading goes on.
    """
    options = ReadOptions(encoding, text_column, has_header, frequency=english_frequency)
    on_error = on_error or raise_error
    for file in find_files(Path(path).expanduser(), on_error):
        yield from sift(read_path(file, options), on_error)


def sift(reading: Iterable[Source | TropelensError], on_error: OnError) -> Iterator[Source]:
    for item in reading:
        if isinstance(item, Source):
            yield item
        else:
            on_error(item)


def english_frequency(word: str) -> int:
    return embedded_lexicon().frequency(word)


@cache
def embedded_lexicon() -> Lexicon:
    return Lexicon.load(find_model("base") / LEXICON)

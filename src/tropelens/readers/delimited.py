"""CSV and TSV, whichever separator they were saved with."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from tropelens.readers import table
from tropelens.readers.base import MOST_BYTES, File, Reading
from tropelens.readers.decoding import open_text


class Dialect(NamedTuple):
    delimiter: str
    skipinitialspace: bool = False
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL


_DIALECTS = [
    *(Dialect(delimiter, spaced) for spaced in (False, True) for delimiter in ",;\t|"),
    # Many programs write TSV without any quoting, so a text may begin with a quotation mark of its own.
    Dialect("\t", quoting=csv.QUOTE_NONE),
]
_SAMPLE_CHARACTERS = 2**18

csv.field_size_limit(MOST_BYTES)


def read(file: File) -> Reading:
    return table.sources(file, records(file), lambda number: file.share_read)


def records(file: File) -> table.Records:
    with open_text(file) as text:
        lines = text.readlines(_SAMPLE_CHARACTERS)
        is_whole = sum(map(len, lines)) < _SAMPLE_CHARACTERS
        if lines and lines[0].lstrip('"').lower().startswith("sep="):  # a hint for Excel, not a row
            lines[0] = "\n"
        dialect = max(_DIALECTS, key=lambda dialect: _fit(file, lines, dialect, is_whole))
        try:
            yield from table.records_from_grid(file, _rows(chain(lines, text), dialect))
        except csv.Error as error:
            raise file.error(f"{error}. Is a quotation mark left open or undoubled?") from error


def _rows(lines: Iterable[str], dialect: Dialect) -> Iterator[list[str]]:
    # Strict, because otherwise one open quotation mark quietly swallows the rows after it.
    reader = csv.reader(lines, strict=True, **dialect._asdict())
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"in the row at line {line}, {error}") from error


def _fit(file: File, lines: list[str], dialect: Dialect, is_whole: bool) -> tuple[bool | float, ...]:
    """How much the sample looks like a table in this dialect; greater is better."""
    rows: list[list[str]] = []
    parses = True
    try:
        rows.extend(islice(filter(table.filled, _rows(lines, dialect)), table.SAMPLE_ROWS))
    except csv.Error as error:
        parses = not is_whole and "end of data" in str(error)
    if not rows:
        return ()
    index, is_named = table.find_header(rows, file.options.text_column)
    width, body = len(rows[index]), rows[index + 1 :]
    regular = sum(len(row) == width for row in body) / len(body) if body else 1
    has_columns = width > 1 and (is_named or (regular > 0.8 and (index == 0 or len(body) > index)))
    if dialect.quoting == csv.QUOTE_NONE and not has_columns:
        return ()
    is_tidy = not any(name.startswith(" ") for name in rows[index])
    return is_named, has_columns, parses, regular, width, is_tidy

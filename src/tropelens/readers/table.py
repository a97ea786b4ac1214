"""What all tables share: finding the header and the column of text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from tropelens.errors import TropelensError
from tropelens.readers.base import File, Reading
from tropelens.source import Source

Record = dict[str, Any]
Records = Iterator[Record | TropelensError]

SAMPLE_ROWS = 200
_TEXT_NAMES = frozenset(
    "text texts fulltext rawtext sentence sentences content body message post tweet comment review "
    "utterance transcript paragraph".split()
)
_FILE_NAMES = frozenset({"file", "filename", "path", "doc", "document"})
_PROSE_WORDS = 3.5
"""The mean length from which a column's cells count as prose."""
_MOST_TITLE_ROWS = 30


class NoTextColumnError(TropelensError):
    pass


def simplified(name: str) -> str:
    """A column name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def plain_cells(record: Record) -> dict[str, str]:
    """Each cell as trimmed text, under its column's simplified name."""
    return {simplified(name): "" if cell is None else str(cell).strip() for name, cell in record.items()}


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(rows: Sequence[Sequence[str]], text_column: str | None) -> tuple[int, bool]:
    """The index of the header, below any title rows, and whether it holds a name that was looked for."""
    names = {simplified(text_column)} if text_column else _TEXT_NAMES | _FILE_NAMES
    top = rows[:_MOST_TITLE_ROWS]
    width = sorted(map(filled, rows))[int(0.9 * len(rows))]  # a few rows that are too wide do not count
    # Spreadsheet and data frame exports leave the first column, the index, unnamed.
    full = next((i for i, row in enumerate(top) if filled(row) + (not row[0].strip()) >= width), 0)
    if named := [index for index, row in enumerate(top[: full + 1]) if names & set(map(simplified, row))]:
        return max(named, key=lambda index: filled(top[index])), True
    # A title can be as wide as a narrow table. Further down, a name counts only between a title and prose.
    for index, (above, row, below) in enumerate(
        zip(top[full:], top[full + 1 : full + 4], top[full + 2 :], strict=False)
    ):
        for title, cell, text in zip(above, row, below, strict=False):
            if simplified(cell) in names and len(text.split()) > 1 and len(title.split()) < _PROSE_WORDS:
                return full + 1 + index, True
    return full, False


def records_from_grid(file: File, rows: Iterable[list[str]]) -> Records:
    """Rows of cells, as people lay them out."""
    rows = (row for row in rows if any(map(str.strip, row)))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    if file.options.has_header:
        index, _ = find_header(sample, file.options.text_column)
        header, sample = sample[index], sample[index + 1 :]
    else:
        header = [""] * max(map(len, sample))
    names = _distinct(header)
    unused = {
        names[column]
        for column, name in enumerate(header)
        if not name.strip() and not any(filled(row[column : column + 1]) for row in sample)
    }
    for number, row in enumerate(chain(sample, rows), 1):
        if len(row) > len(header) and filled(row[len(header) :]):
            yield TropelensError(
                f"{file.name}#{number}: this row, which begins {row[0][:30]!r}, has more cells than "
                "the header. A text that holds the separator needs quotes round it."
            )
            continue
        cells = zip(names, chain(row, repeat("")), strict=False)
        yield {name: cell for name, cell in cells if cell or name not in unused}


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return names


def sources(file: File, records: Records, share_read: Callable[[int], float]) -> Reading:
    """A source for each record that has text, named by its number. The other cells become metadata."""
    sample = list(islice(records, SAMPLE_ROWS))
    readable = [record for record in sample if isinstance(record, dict)]
    column = _text_column(file, readable) if readable else ""
    for number, record in enumerate(chain(sample, records), 1):
        name = f"{file.name}#{number}"
        if isinstance(record, TropelensError):
            yield record
            continue
        key = column if column in record else _named(record, column)
        if key is None:
            yield TropelensError(f"{name}: this record has no {column!r}.")
        elif isinstance(text := record.pop(key), list | dict):
            yield TropelensError(f"{name}: {column!r} is not text here.")
        elif text is not None and str(text).strip():
            yield Source(name, str(text), record, share_read=share_read(number))


def _named(columns: Iterable[str], wanted: str) -> str | None:
    return next((column for column in columns if simplified(column) == simplified(wanted)), None)


def _text_column(file: File, records: list[Record]) -> str:
    columns = list(dict.fromkeys(column for record in records for column in record))
    listing = ", ".join(repr(column[:40]) for column in columns[:30])
    if wanted := file.options.text_column:
        if column := wanted if wanted in columns else _named(columns, wanted):
            return column
        raise NoTextColumnError(f"{file.name}: there is no column {wanted!r}, only {listing}.")

    words: Counter[str] = Counter()
    cells: Counter[str] = Counter()
    for column, value in chain.from_iterable(record.items() for record in records):
        if isinstance(value, str) and value.strip():
            words[column] += len(value.split(maxsplit=100))
            cells[column] += 1
    prose = [column for column in cells if words[column] >= _PROSE_WORDS * cells[column]]
    named = [column for column in cells if simplified(column) in _TEXT_NAMES]
    # Records need not agree on the case of a name, so one record alone must show two such columns.
    called_text = max(([key for key in record if simplified(key) == "text"] for record in records), key=len)
    worded = [column for column in named if words[column] > cells[column]]
    if prose and all(0 < words[column] == cells[column] for column in called_text):
        called_text = []  # in a corpus, that column often holds the name of a text
    candidates = called_text or [column for column in named if column in prose] or prose or worded
    if len(candidates) != 1:
        kind = TropelensError if candidates else NoTextColumnError
        raise kind(f"{file.name}: which column holds the text? Name one of {listing} with --text-column.")
    [column] = candidates
    if column not in named and (len(column.split()) > 2 or column[-1] in ".!?" or columns[0].isdigit()):
        raise file.error(
            f"is the first row, with {column[:60]!r}, a header? "
            "If so, name the text's column with --text-column; if not, add --no-header."
        )
    return column

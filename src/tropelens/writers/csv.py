"""CSV: a row for each token."""

import codecs
import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from tropelens.writers.base import Results, WriteOptions, printable
from tropelens.writers.rows import Row, full_table

# What a spreadsheet would run as a formula. A plain number or a bare run of such signs is harmless.
_FORMULA = re.compile(r"\s*[=+\-@](?![=+\-@]*\Z)(?!(?<=[+-])[\d.,]+\Z)")


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    header, rows = full_table(results, options, inert)
    write_rows(chain([header], rows), file)


def write_rows(rows: Iterable[Row], file: IO[bytes]) -> None:
    # Excel needs the byte-order mark to read UTF-8. A program at the end of a pipe does not want it.
    if file.seekable() and not file.isatty() and not file.tell():
        file.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(file)).writerows(rows)


def inert(cell: Any) -> Any:
    if not isinstance(cell, str) or cell.isalnum():
        return cell
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `inert` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell

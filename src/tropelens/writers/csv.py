"""CSV: a row for each token."""

import codecs
import csv
import re
from typing import IO, Any

from tropelens.document import TOKEN_FIELDS, Sentence, token_values
from tropelens.writers.base import Results, WriteOptions, printable
from tropelens.writers.rows import Row, token_table

# What a spreadsheet would run as a formula. A plain number or a bare run of such signs is harmless.
_FORMULA = re.compile(r"\s*[=+\-@](?![=+\-@]*\Z)(?!(?<=[+-])[\d.,]+\Z)")


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    provenance = [_inert(value) for value in options.provenance.values()]

    def rows_of(sentence: Sentence) -> list[Row]:
        return [
            (position, *map(_inert, token_values(token)), *provenance)
            for position, token in enumerate(sentence.tokens)
        ]

    header, blocks = token_table(results, ["position", *TOKEN_FIELDS, *options.provenance], rows_of, options)
    # Excel needs the byte-order mark to read UTF-8. A program at the end of a pipe does not want it.
    if file.seekable() and not file.isatty() and not file.tell():
        file.write(codecs.BOM_UTF8)
    table = csv.writer(codecs.getwriter("utf-8")(file))
    table.writerow(map(_inert, header))
    for before, rows, after in blocks:
        before, after = list(map(_inert, before)), list(map(_inert, after))
        table.writerows((*before, *row, *after) for row in rows)


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str) or cell.isalnum():
        return cell
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell

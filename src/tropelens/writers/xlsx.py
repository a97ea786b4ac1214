"""An Excel workbook to correct: a row for each token, between its left and right context."""

import datetime
import io
from contextlib import ExitStack
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO

from xlsxwriter import Workbook

from tropelens.document import Sentence
from tropelens.writers.base import Results, WriteOptions, printable
from tropelens.writers.rows import Row, context, token_table
from tropelens.writers.sheets import fill, write_rows

ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the header."""
_STYLES = {"left": {"align": "right"}, "text": {"bold": True}}
"""In the order in which a sheet first uses them, so that the workbook numbers them from 1."""
_WIDTHS = {
    "start": 8,
    "end": 8,
    "left": 45,
    "text": 16,
    "right": 45,
    "is_metaphor": 14,
    "score": 8,
    "lemma": 14,
    "pos": 8,
    "position": 10,
    "head": 8,
    "dep": 10,
}


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    header, rows = token_table(results, list(_WIDTHS), _rows, options)
    styles = [list(_STYLES).index(name) + 1 if name in _STYLES else 0 for name in header]
    with ExitStack() as stack:
        sheets = []
        for first in rows:
            spool = stack.enter_context(TemporaryFile(dir=options.scratch))
            sheets.append((spool, write_rows(islice(chain([first], rows), ROWS_PER_SHEET), styles, spool)))
        fill(_layout(header, max(1, len(sheets)), options), sheets, file)


def _rows(sentence: Sentence) -> list[Row]:
    rows = list[Row]()
    for position, token in enumerate(sentence.tokens):
        left, right = context(sentence, token)
        rows.append(
            (
                token.start,
                token.end,
                left,
                token.text,
                right,
                int(token.is_metaphor),
                token.score,
                token.lemma,
                token.pos,
                position,
                token.head,
                token.dep,
            )
        )
    return rows


def _layout(header: list[str], sheets: int, options: WriteOptions) -> IO[bytes]:
    """The workbook with all but its rows."""
    layout = io.BytesIO()
    workbook = Workbook(layout, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})  # equal results give equal bytes
    styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
    word, label = header.index("text"), header.index("is_metaphor")
    marked = workbook.add_format({"bg_color": "#FFE699"})
    highlight = {"type": "formula", "criteria": f"=${chr(ord('A') + label)}2=1", "format": marked}
    for number in range(1, sheets + 1):
        sheet = workbook.add_worksheet("Words" if number == 1 else f"Words {number}")
        sheet.autofilter(0, 0, ROWS_PER_SHEET, len(header) - 1)
        for column, name in enumerate(header):
            sheet.set_column(column, column, _WIDTHS.get(name, 14), styles.get(name))
            # XlsxWriter would pass a string that starts with <r> into the file as XML.
            sheet.write_string(0, column, " " * name.startswith("<r>") + printable(name), styles["text"])
        sheet.freeze_panes(1, 0)
        sheet.data_validation(1, label, ROWS_PER_SHEET, label, {"validate": "list", "source": [0, 1]})
        sheet.conditional_format(1, word, ROWS_PER_SHEET, word, highlight)
    about = workbook.add_worksheet("About")
    about.set_column(0, 1, 18)
    for line, entry in enumerate(options.provenance.items()):
        about.write_row(line, 0, entry)
    workbook.close()
    return layout

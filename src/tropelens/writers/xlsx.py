"""An Excel workbook to correct: a row for each token, between its left and right context."""

import datetime
from collections.abc import Iterator
from itertools import count
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from tropelens.document import Sentence
from tropelens.errors import TropelensError
from tropelens.writers.base import Results, WriteOptions, printable
from tropelens.writers.rows import Row, token_table

ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the header."""
_CELL_CHARACTERS = 32_767
_CONTEXT_CHARACTERS = 50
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
}


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    header, blocks = token_table(results, list(_WIDTHS), _rows, options)
    workbook = Workbook(file, {"constant_memory": True, "tmpdir": options.scratch, "use_zip64": True})
    workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})  # equal results give equal bytes
    sheets = _sheets(workbook, header)
    sheet, line = next(sheets), 0
    for before, rows, after in blocks:
        for row in rows:
            if line == ROWS_PER_SHEET:
                sheet, line = next(sheets), 0
            line += 1
            _write_row(sheet, line, (*before, *row, *after))
    about = workbook.add_worksheet("About")
    about.set_column(0, 1, 18)
    for line, entry in enumerate(options.provenance.items()):
        _write_row(about, line, entry)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _rows(sentence: Sentence) -> list[Row]:
    text, rows = sentence.text, list[Row]()
    for token in sentence.tokens:
        start, end = token.start - sentence.start, token.end - sentence.start
        left = " ".join(text[max(0, start - _CONTEXT_CHARACTERS) : start].split())
        right = " ".join(text[end : end + _CONTEXT_CHARACTERS].split())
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
            )
        )
    return rows


def _sheets(workbook: Workbook, header: list[str]) -> Iterator[Worksheet]:
    styles = {"left": workbook.add_format({"align": "right"}), "text": workbook.add_format({"bold": True})}
    marked, bold = workbook.add_format({"bg_color": "#FFE699"}), styles["text"]
    word, label = header.index("text"), header.index("is_metaphor")
    for number in count(1):
        sheet = workbook.add_worksheet("Words" if number == 1 else f"Words {number}")
        for column, name in enumerate(header):
            sheet.set_column(column, column, _WIDTHS.get(name, 14), styles.get(name))
        sheet.set_row(0, None, bold)
        _write_row(sheet, 0, header)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, ROWS_PER_SHEET, len(header) - 1)
        sheet.data_validation(1, label, ROWS_PER_SHEET, label, {"validate": "list", "source": [0, 1]})
        rule = {"type": "formula", "criteria": f"=${chr(ord('A') + label)}2=1", "format": marked}
        sheet.conditional_format(1, word, ROWS_PER_SHEET, word, rule)
        yield sheet


def _write_row(sheet: Worksheet, line: int, cells: Row) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            if cell:
                sheet.write_string(line, column, _as_cell(cell))  # never `write`, which makes formulas
        elif cell is not None:
            sheet.write_number(line, column, cell)


def _as_cell(text: str) -> str:
    if len(text) > _CELL_CHARACTERS:
        raise TropelensError(
            f"The text that begins {text[:40]!r} is longer than an Excel cell. Use CSV, JSONL or Parquet."
        )
    if not text.isprintable():
        text = printable(text)
    # XlsxWriter would pass a string of this shape into the file as XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text

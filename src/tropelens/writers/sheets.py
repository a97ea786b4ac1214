"""Putting rows into a workbook that XlsxWriter has laid out. Its own cells cost a third of a scan's time."""

import re
import shutil
from collections.abc import Iterable, Sequence
from html import escape
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from xlsxwriter.utility import xl_col_to_name

from tropelens.errors import TropelensError
from tropelens.writers.base import printable
from tropelens.writers.rows import Row

_CELL_CHARACTERS = 32_767
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A


def write_rows(rows: Iterable[Row], styles: Sequence[int], spool: IO[bytes]) -> int:
    """Write a sheet's rows below its header, as XML, and return the number of the last one."""
    openings = [
        "<c" + f' s="{style}"' * bool(style) + f' r="{xl_col_to_name(column)}'
        for column, style in enumerate(styles)
    ]
    line = 1
    for line, row in enumerate(rows, 2):
        cells = [
            f'{opening}{line}" t="inlineStr"><is>{_as_xml(cell)}</is></c>'
            if isinstance(cell, str)
            else f'{opening}{line}"><v>{cell}</v></c>'
            for opening, cell in zip(openings, row, strict=True)
            if cell not in (None, "")
        ]
        spool.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
    return line


def fill(layout: IO[bytes], sheets: Sequence[tuple[IO[bytes], int]], file: IO[bytes]) -> None:
    """Copy `layout` to `file`, adding to its first sheets what `write_rows` wrote and returned."""
    additions = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with ZipFile(layout) as source, ZipFile(file, "w") as target:
        for name in source.namelist():
            entry = ZipInfo(name)  # with a fixed date
            entry.compress_type = ZIP_DEFLATED
            if name not in additions:
                target.writestr(entry, source.read(name))
                continue
            spool, last_line = additions[name]
            head, closing, tail = source.read(name).partition(b"</sheetData>")
            with target.open(entry, "w", force_zip64=spool.tell() > 2**30) as part:
                part.write(re.sub(rb'(<dimension ref="A1:[A-Z]+)1', rb"\g<1>%d" % last_line, head))
                spool.seek(0)
                shutil.copyfileobj(spool, part)
                part.write(closing + tail)


def _as_xml(text: str) -> str:
    if len(text) > _CELL_CHARACTERS:
        raise TropelensError(
            f"The text that begins {text[:40]!r} is longer than an Excel cell. Use CSV, JSONL or Parquet."
        )
    if text.isalnum():
        return f"<t>{text}</t>"
    if "_x" in text:
        text = _LOOKS_ESCAPED.sub("_x005F_", text)
    keep_spaces = ' xml:space="preserve"' * (text != text.strip() or not text.isprintable())
    return f"<t{keep_spaces}>{escape(text if text.isprintable() else printable(text), quote=False)}</t>"

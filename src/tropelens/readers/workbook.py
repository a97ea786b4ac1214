"""Excel and OpenDocument workbooks: every visible sheet that has a column of text."""

import datetime
import logging
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tropelens.errors import TropelensError
from tropelens.readers import table
from tropelens.readers.base import File, Reading
from tropelens.readers.packing import require_sound_package

log = logging.getLogger(__name__)

_MARKUP_FACTOR = 4
"""A sheet is nearly all markup, which is not kept. This leaves room for a full one from `scan`."""


def read(file: File) -> Reading:
    sheets = list(_sheets(file))
    without_text = []
    for index, sheet in enumerate(sheets):
        part = replace(file, name=f"{file.name}#{sheet.name}") if len(sheets) > 1 else file

        def share_read(row: int, index: int = index, height: int = sheet.height) -> float:
            return (index + row / height) / len(sheets)

        try:
            yield from table.sources(part, _records(part, sheet), share_read)
        except table.NoTextColumnError as error:
            without_text.append(error)
        except TropelensError as error:
            yield error
    if sheets and len(without_text) == len(sheets):
        raise without_text[0]
    for sheet_error in without_text:
        log.warning("passed over the sheet %s", sheet_error)


def records(file: File) -> table.Records:
    """Those of the first sheet, and of any that continue it under the same first row.

    The sheet that `scan` wrote comes first, since Excel puts a new pivot table before it.
    """
    heading = None
    for sheet in _sheets(file, first="Words"):
        heading = heading or next(sheet.iter_rows())
        if next(sheet.iter_rows()) == heading:
            yield from _records(file, sheet)


def about(file: File) -> table.Record:
    """The names and values on the sheet About, where `scan` notes its model."""
    workbook = _open(file)
    if "About" not in workbook.sheet_names:
        return {}
    rows = workbook.get_sheet_by_name("About", load_merged_cells=False).to_python()
    return {str(row[0]): _as_shown(row[1]) for row in rows if len(row) > 1}


def _open(file: File) -> CalamineWorkbook:
    file.require_room(file.size)
    file.data.seek(0)
    if not file.name.lower().endswith(".xls"):
        require_sound_package(file, _MARKUP_FACTOR)
    return CalamineWorkbook.from_filelike(file.data)


def _sheets(file: File, first: str = "") -> Iterator[CalamineSheet]:
    workbook = _open(file)
    for entry in sorted(workbook.sheets_metadata, key=lambda entry: entry.name != first):
        if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.height:
                yield sheet


def _records(file: File, sheet: CalamineSheet) -> table.Records:
    return table.records_from_grid(file, (list(map(_as_shown, row)) for row in sheet.iter_rows()))


def _as_shown(cell: object) -> str:
    """A cell as text, so that a workbook gives what its CSV export would."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)

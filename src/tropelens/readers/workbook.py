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
    """Those of the first sheet, and of any that continue it under the same first row."""
    heading = None
    for sheet in _sheets(file):
        heading = heading or next(sheet.iter_rows())
        if next(sheet.iter_rows()) == heading:
            yield from _records(file, sheet)


def _sheets(file: File) -> Iterator[CalamineSheet]:
    file.require_room(file.size)
    if not file.name.lower().endswith(".xls"):
        require_sound_package(file)
    workbook = CalamineWorkbook.from_filelike(file.data)
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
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

"""Sorting documents into groups and periods by their metadata."""

import datetime
import logging
import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tropelens.errors import TropelensError
from tropelens.readers.table import simplified
from tropelens.writers.rows import as_text

log = logging.getLogger(__name__)

NO_VALUE = "(none)"
_DATE_NAMES = ("date", "datetime", "createdat", "created", "published", "timestamp", "time", "year")
_ISO_DATE = re.compile(r"([12]\d{3})(?:([-/.]?)(\d\d?)(?:\2(\d\d?))?)?(?:[T ].*)?")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_MOST_DAYS = {"day": 62, "month": 4 * 366}


class Described(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def metadata(self) -> dict[str, object]: ...


class Period(NamedTuple):
    start: datetime.date
    label: str


def find_column(documents: Sequence[Described], wanted: str) -> str:
    """The metadata column of this name, in any case. `doc` is each document's own name."""
    columns = [*dict.fromkeys(column for document in documents for column in document.metadata), "doc"]
    found = [column for column in columns if simplified(column) == simplified(wanted)]
    if not found:
        raise TropelensError(
            f"there is no column {wanted!r}, only {', '.join(map(repr, columns[:30]))}. "
            "Files get theirs from --name-pattern or --metadata."
        )
    return wanted if wanted in found else found[0]


def values(documents: Sequence[Described], column: str) -> list[str]:
    cells = (d.metadata.get(column, d.name if column == "doc" else None) for d in documents)
    return [" ".join((as_text(cell) or "").split()) or NO_VALUE for cell in cells]


def date_column(documents: Sequence[Described]) -> str | None:
    columns = {simplified(column): column for document in documents for column in document.metadata}
    named = (columns[name] for name in _DATE_NAMES if name in columns)
    return next((column for column in named if any(map(_date, values(documents, column)))), None)


def periods(documents: Sequence[Described], column: str) -> tuple[str, list[Period | None]]:
    """The unit (day, month or year) that suits the span of the dates, and each document's period."""
    cells = values(documents, column)
    dates = list(map(_date, cells))
    if undated := [cell for cell, date in zip(cells, dates, strict=True) if not date]:
        log.warning("%d document(s) have no date in %r, such as %.40r", len(undated), column, undated[0])
    known = list(filter(None, dates))
    if not known:
        return "year", [None] * len(dates)
    span = (max(known)[0] - min(known)[0]).days
    suited = 3 if span <= _MOST_DAYS["day"] else 2 if span <= _MOST_DAYS["month"] else 1
    parts = min(suited, *(told for _, told in known))
    if parts < suited and (vague := next((c for c in cells if _YEAR.search(c) and _iso(c) is None), None)):
        log.warning("counted by year, since only dates like 2024-01-31 tell month from day, not %.40r", vague)

    def period(date: datetime.date) -> Period:
        return Period(_first_day(date.timetuple()[:parts]), date.isoformat()[: 1 + 3 * parts])

    return ("year", "month", "day")[parts - 1], [date and period(date[0]) for date in dates]


def _date(cell: str) -> tuple[datetime.date, int] | None:
    """The first day that a cell can mean, and how many of year, month and day it tells."""
    if date := _iso(cell):
        return date
    year = _YEAR.search(cell)
    return (_first_day([int(year[0])]), 1) if year else None


def _iso(cell: str) -> tuple[datetime.date, int] | None:
    if not (match := _ISO_DATE.fullmatch(cell)):
        return None
    parts = [int(part) for part in match.group(1, 3, 4) if part]
    try:
        return _first_day(parts), len(parts)
    except ValueError:
        return None


def _first_day(parts: Sequence[int]) -> datetime.date:
    return datetime.date(*[*parts, 1, 1][:3])

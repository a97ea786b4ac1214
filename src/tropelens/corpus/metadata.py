"""Metadata that comes from outside a document: from a table about the files, or from their names."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from tropelens.errors import TropelensError
from tropelens.readers.formats import ending, read_table
from tropelens.readers.table import Record, simplified

_KEY_COLUMNS = ("filename", "file", "path", "doc", "document")


class MetadataTable:
    """A row for each file, found by the file's name: with or without its ending and folders, in any case."""

    def __init__(self, path: Path) -> None:
        self.origin = f"no row in {path}"
        self._rows: dict[str, Record] = {}
        for record in read_table(path):
            names = {simplified(column): column for column in record}
            column = next((names[name] for name in _KEY_COLUMNS if name in names), next(iter(record), ""))
            key = _comparable(str(record.pop(column, None) or "").strip())
            if key and self._rows.setdefault(key, record) != record:
                raise TropelensError(
                    f"{path}: {key!r} has two rows that differ (file names are in {column!r})."
                )

    def look_up(self, name: str) -> dict[str, Any] | None:
        parts = PurePosixPath(_comparable(name)).parts
        tails = (str(PurePosixPath(*parts[start:])) for start in range(len(parts)))
        return next((self._rows[key] for tail in tails for key in _stems(tail) if key in self._rows), None)


class NamePattern:
    """Such as `{year}-{speaker}`, matched against a file's name with or without its ending."""

    def __init__(self, pattern: str) -> None:
        self.origin = f"a name that does not fit {pattern}"
        parts = re.split(r"\{([^{}]+)\}", pattern)
        self._fields = parts[1::2]
        if not self._fields:
            raise TropelensError(
                f"The pattern {pattern!r} has no field. Write it like '{{year}}-{{speaker}}'."
            )
        self._depth = pattern.count("/") + 1
        self._regex = re.compile("([^/]+?)".join(map(re.escape, parts[::2])), re.IGNORECASE)

    def look_up(self, name: str) -> dict[str, Any] | None:
        tail = "/".join(name.replace("\\", "/").split("/")[-self._depth :])
        match = next(filter(None, map(self._regex.fullmatch, reversed(list(_stems(tail))))), None)
        return dict(zip(self._fields, match.groups(), strict=True)) if match else None


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


def _stems(name: str) -> Iterator[str]:
    """The name; that of its file, if it names a row or a sheet; and that without the file's ending."""
    yield name
    name = re.sub(r"(\.\w+)#[^/]*$", r"\1", name)
    yield name
    if suffix := ending(name):
        yield name[: name.lower().rindex(suffix)]

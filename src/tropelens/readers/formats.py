"""Choosing a file's reader by its ending, inside any compression or archive."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePath, PurePosixPath
from typing import Any
from zipfile import ZipFile

from tropelens.errors import TropelensError
from tropelens.readers.base import File, Reading, ReadOptions
from tropelens.readers.packing import MOST_NESTING, Allowance, spooled
from tropelens.readers.table import Record
from tropelens.source import Source

# Each reader is imported when a file first needs it, which keeps start-up short.
_ENDINGS = {
    "plain": ["", ".txt", ".text"],
    "markdown": [".md", ".markdown"],
    "html": [".html", ".htm", ".xhtml"],
    "docx": [".docx"],
    "pdf": [".pdf"],
    "tei": [".xml", ".tei"],
    "conllu": [".conllu"],
    "delimited": [".csv", ".tsv", ".tab"],
    "workbook": [".xlsx", ".xlsm", ".xls", ".ods"],
    "jsonl": [".jsonl", ".ndjson", ".json"],
    "parquet": [".parquet"],
}
READERS = {ending: module for module, endings in _ENDINGS.items() for ending in endings}
TABLES = frozenset({"delimited", "workbook", "jsonl", "parquet"})
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# Documents that a folder's owner would miss if they were passed over in silence.
_UNREADABLE = frozenset({".doc", ".odt", ".rtf", ".epub", ".pages", ".pptx", ".tar", ".tgz", ".7z", ".rar"})


def ending(name: str) -> str:
    """The ending that tells the format, in lower case and without any for compression."""
    path = PurePath(name.lower())
    return ending(path.stem) if path.suffix in DECOMPRESSORS else path.suffix


def is_hidden(path: PurePath) -> bool:
    """Dot files, and what Office and macOS leave behind."""
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)


def is_document(name: str) -> bool:
    return ending(name) in {*READERS, *_UNREADABLE, ".zip"}


def read_file(file: File, kind: str | None = None) -> Reading:
    """Everything in a file, with errors yielded and never raised. `kind` overrides the name's ending."""
    return _guarded(file, f".{kind}" if kind else file.name, Allowance(file), 0)


def read_table(path: Path) -> Iterator[Record]:
    """The rows of a table, whether or not it has a column of text. The first bad row ends it."""
    reader = "delimited" if path.suffix.lower() == ".txt" else READERS.get(path.suffix.lower())
    if reader not in TABLES:
        raise TropelensError(f"{path}: this is not a table. Use CSV, TSV, XLSX, JSONL or Parquet.")
    with path.open("rb") as data:
        yield from table_records(File(str(path), data, ReadOptions()), reader)


def table_records(file: File, reader: str) -> Generator[Record, None, None]:
    try:
        for record in import_module(f"tropelens.readers.{reader}").records(file):
            if isinstance(record, TropelensError):
                raise record
            yield record
    except Exception as error:
        raise explained(file, error) from error


def _guarded(file: File, name: str, allowance: Allowance, depth: int) -> Reading:
    found = False
    try:
        for item in _read(file, f"_{name}".lower(), allowance, depth):
            if isinstance(item, TropelensError) or item.offset or (not item.text.isspace() and item.text):
                found = True
                yield item
    except Exception as error:  # each library has its own ways to reject a damaged file
        yield explained(file, error)
    else:
        if not found:
            yield file.error("it is empty, or holds no text.")


def explained(file: File, error: Exception) -> TropelensError:
    if isinstance(error, TropelensError):
        return error if str(error).startswith(file.name) else file.error(str(error))
    if "password" in str(error).lower():
        return file.error("it is encrypted. Save a copy without a password.")
    if isinstance(error, OSError) and error.strerror:
        return file.error(error.strerror)
    return file.error(f"it is damaged, or not what its ending says ({type(error).__name__}: {error}).")


def _read(file: File, name: str, allowance: Allowance, depth: int) -> Reading:
    stem, suffix = PurePath(name).stem, PurePath(name).suffix
    if depth >= MOST_NESTING and (suffix in DECOMPRESSORS or suffix == ".zip"):
        raise file.error(f"it is packed more than {MOST_NESTING} levels deep. Unpack it.")
    if not file.size:
        return
    if suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](file.data) as packed, spooled(packed, allowance) as data:
            yield from _read(replace(file, data=data), stem, allowance, depth + 1)
    elif suffix == ".zip":
        yield from _read_archive(file, allowance, depth + 1)
    elif suffix in _UNREADABLE:
        raise file.error(f"{suffix} files cannot be read. Unpack it, or save it as DOCX, PDF or text.")
    elif file.options.first_reader and (reading := file.options.first_reader(file, suffix)):
        yield from reading
    else:
        file.data.seek(0)
        yield from import_module(f"tropelens.readers.{READERS.get(suffix, 'plain')}").read(file)


def _read_archive(file: File, allowance: Allowance, depth: int) -> Reading:
    with ZipFile(file.data) as archive:
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir()
            and is_document(member.filename)
            and not is_hidden(PurePosixPath(member.filename))
        ]
        total, done = sum(member.file_size for member in members), 0
        allowance.require(total)
        for member in members:
            inner = replace(file, name=f"{file.name}/{member.filename}")
            try:
                with archive.open(member) as packed, spooled(packed, allowance) as data:
                    for item in _guarded(replace(inner, data=data), member.filename, allowance, depth):
                        if isinstance(item, Source):
                            share = (done + item.share_read * member.file_size) / total
                            yield replace(item, share_read=share)
                        else:
                            yield item
            except Exception as error:  # one bad member does not spoil the others
                yield explained(inner, error)
            if allowance.left < 0:
                return
            done += member.file_size

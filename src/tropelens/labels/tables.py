"""Tables with a row for each word, as `scan` writes them, or with a row for each target."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from tropelens.labels.base import LabelReading, Word, as_share, assemble, parse_label
from tropelens.readers.base import File
from tropelens.readers.table import Record, simplified
from tropelens.writers.csv import unguarded

log = logging.getLogger(__name__)

_ROLES = {
    "sentence": ("sentence", "sentenceid", "sentid"),
    "word": ("text", "word", "token"),
    "label": ("ismetaphor", "label", "metaphor"),
    **{name: (name,) for name in "doc position start end lemma pos head dep visibility score".split()},
    **{name: (name,) for name in ("left", "right")},
}
_TARGET_NAMES = ("index", "targetindex", "verbidx", "verbindex", "windex", "span", "span1")
_PROVENANCE = ("model", "threshold", "format_version")
_SPAN = re.compile(r"[\[(] *(\d+) *, *(\d+) *[\])]")
_WHOLE_NUMBER = re.compile(r"\s*(\d{1,3}(?:[,. \xa0\u202f]\d{3})+|\d+)(?:[.,]0{1,2})?\s*")


class _Row(NamedTuple):
    number: int
    sentence: str
    position: int | None
    word: Word


@dataclass
class _Document:
    metadata: dict[str, Any]
    provenance: Mapping[str, Any]
    rows: list[_Row] = field(default_factory=list)


def _column(record: Record, names: Iterable[str]) -> str:
    """The first column with the first of these names that the table has, or an empty string."""
    return next((column for name in names for column in record if simplified(column) == name), "")


def has_words(record: Record) -> bool:
    sentence, word, label = (_column(record, _ROLES[role]) for role in ("sentence", "word", "label"))
    return bool(sentence and word and label)


def has_targets(record: Record) -> bool:
    sentence = _column(record, ("sentence", "text"))
    is_text = " " in _text(record.get(sentence)) or not has_words(record)
    return bool(sentence and is_text and _column(record, _TARGET_NAMES) and _column(record, _ROLES["label"]))


def target_rows(first: Record, records: Iterable[Record]) -> Iterator[tuple[list[str], range, bool | None]]:
    """Each row's words, the indexes of its target, and its label. A `ValueError` names a bad row."""
    columns = [_column(first, names) for names in (("sentence", "text"), _TARGET_NAMES, _ROLES["label"])]
    if not all(columns[:2]):
        raise ValueError("a table of targets needs rows with the columns sentence and index.")
    for number, record in enumerate(records, 1):
        sentence, index, label = (_text(record.get(column)) for column in columns)
        try:
            words = sentence.split()
            yield words, _target(index, len(words)), parse_label(label)
        except ValueError as error:
            raise ValueError(in_row(number, error)) from error


def read_targets(file: File, first: Record, records: Iterable[Record]) -> LabelReading:
    try:
        sentences = [
            [Word(word, verdict if index in target else None) for index, word in enumerate(words)]
            for words, target, verdict in target_rows(first, records)
        ]
    except ValueError as error:
        raise file.error(str(error)) from error
    yield assemble(file.name, sentences)


def _target(index: str, words: int) -> range:
    span = _SPAN.fullmatch(index)
    start = int(span[1]) if span else _whole_number(index)
    if start is not None and start < (end := int(span[2]) if span else start + 1) <= words:
        return range(start, end)
    raise ValueError(
        f"the index {index!r} is not that of a word. "
        f"The sentence has {words} words, counted from 0 and split at spaces"
    )


def read_words(file: File, first: Record, records: Iterable[Record], about: Record) -> LabelReading:
    """`about` is the model and threshold of a table that has no columns for them."""
    columns = {role: column for role, names in _ROLES.items() if (column := _column(first, names))}
    for role in {"position", "start"} & columns.keys():
        if _whole_number(_text(first[columns[role]])) is None:
            del columns[role]  # such as the speaker's position
    own = _PROVENANCE if "format_version" in first else ()
    others = [column for column in first if column not in {*columns.values(), *own}]
    documents: dict[str, _Document] = {}
    for number, record in enumerate(records, 1):
        cells = {role: _text(record.get(column)) for role, column in columns.items()}
        name = unguarded(cells.get("doc", "")) or file.name
        if (document := documents.get(name)) is None:
            metadata = {column: record.get(column) for column in others}
            document = documents[name] = _Document(metadata, record if own else about)
        for column in [c for c, value in document.metadata.items() if record.get(c) != value]:
            del document.metadata[column]  # it is about the word, not the document
        try:
            document.rows.append(_row(number, cells))
        except ValueError as error:
            raise _bad_row(file, number, error) from error

    taken, incomplete = set(map(str.casefold, first)), 0
    for name, document in documents.items():
        sentences = list(_sentences(file, document.rows, "start" in columns or "position" in columns))
        incomplete += sum(rows[-1].position not in (None, len(rows) - 1, len(rows)) for rows in sentences)
        metadata = {
            _original_name(column, taken): unguarded(value) if isinstance(value, str) else value
            for column, value in document.metadata.items()
            if value not in (None, "")
        }
        yield assemble(name, map(_words, sentences), metadata, document.provenance)
        document.rows.clear()
    if incomplete:
        log.warning(
            "%s: rows are missing from %d sentence(s), so their words go uncounted", file.name, incomplete
        )


def _row(number: int, cells: dict[str, str]) -> _Row:
    if not cells["sentence"]:
        raise ValueError("the word's sentence is not given")
    if not cells["word"]:
        raise ValueError("the word is not given")
    places = {role: _whole_number(cells[role]) for role in ("position", "start") if role in cells}
    for role, place in places.items():
        if place is None:
            raise ValueError(f"the {role} {cells[role]!r} is not a whole number")
    word = Word(
        unguarded(cells["word"]),
        parse_label(cells["label"]),
        places.get("start"),
        unguarded(cells.get("lemma", "")),
        cells.get("pos") or None,
        _whole_number(cells.get("head", "")),
        cells.get("dep") or None,
        {"1": 1, "-1": -1}.get(cells.get("visibility", ""), 0),
        as_share(cells.get("score")),
    )
    return _Row(number, cells["sentence"], places.get("position"), word)


def _sentences(file: File, rows: list[_Row], has_places: bool) -> Iterator[list[_Row]]:
    """Rows that say where they belong may have been sorted any way."""
    if not has_places:
        yield from (list(group) for _, group in groupby(rows, attrgetter("sentence")))
        return
    sentences = defaultdict(list)
    for row in rows:
        sentences[row.sentence].append(row)
    place = attrgetter("position" if rows[0].word.start is None else "word.start")
    for name in sorted(sentences, key=int) if all(map(str.isdecimal, sentences)) else sentences:
        words = sorted(sentences[name], key=place)
        for one, other in pairwise(words):
            if place(one) == place(other):
                raise _bad_row(file, other.number, f"row {one.number} has the same doc, sentence and place")
        yield words


def _words(rows: list[_Row]) -> list[Word]:
    """A head is a position, which is no longer an index once rows have been deleted."""
    if rows[-1].position == len(rows) - 1:
        return [row.word for row in rows]
    indexes: dict[int | None, int] = {
        row.position: index for index, row in enumerate(rows) if row.position is not None
    }
    return [row.word._replace(head=indexes.get(row.word.head)) for row in rows]


def _original_name(column: str, taken: set[str]) -> str:
    name = column.removeprefix("meta_")
    return name if name.casefold() in taken else column


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _whole_number(cell: str) -> int | None:
    if cell.isdecimal():
        return int(cell)
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


def _bad_row(file: File, number: int, problem: object) -> Exception:
    return file.error(in_row(number, problem))


def in_row(number: int, problem: object) -> str:
    return f"row {number} below the header: {str(problem).removesuffix('.')}."

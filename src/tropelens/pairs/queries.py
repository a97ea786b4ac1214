"""The pairs that a user asks about, from a list with a pair on each line or from a table."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import NamedTuple

from tropelens.errors import TropelensError
from tropelens.labels.base import LABELS, parse_label, spelling
from tropelens.readers.base import File
from tropelens.readers.decoding import open_text
from tropelens.readers.formats import READERS, TABLES, ending, explained
from tropelens.readers.table import simplified
from tropelens.text.pairs import ADJECTIVE, OBJECT, SUBJECT

SUBJECT_FIRST = "subject-verb"
RELATIONS = (ADJECTIVE, OBJECT, SUBJECT, SUBJECT_FIRST)
"""Each names its two words in the order in which they are given."""
_RELATION_NAMES = {
    **{simplified(name): name for name in RELATIONS},
    **dict.fromkeys(["amod", "an", "adj", "adjnoun", "adjective"], ADJECTIVE),
    **dict.fromkeys(["obj", "dobj", "vo", "io", "object"], OBJECT),
    **dict.fromkeys(["nsubj", "subj", "sv", "vs", "subject"], SUBJECT),  # MOH's SV has the verb first
}
_ROLES = {
    **dict.fromkeys(["word1", "w1", "predicate", "verb", "adjective", "adj"], "word1"),
    **dict.fromkeys(["word2", "w2", "noun", "argument", "object", "subject"], "word2"),
    **dict.fromkeys(["pair", "phrase", "text"], "pair"),
    **dict.fromkeys(["relation", "rel", "dep", "deprel"], "relation"),
    **dict.fromkeys(["ismetaphor", "label", "metaphor", "metaphorical"], "label"),
}
_FIELD = re.compile(r'[^\s,;|"“”\ufeff]+')

_Row = dict[str, str]


class Query(NamedTuple):
    word1: str
    word2: str
    relation: str | None = None
    """One of `RELATIONS`, or None to leave it to the tagger."""
    label: bool | None = None

    @classmethod
    def of(cls, text: str) -> "Query":
        """Anything but two words makes a query that gets no verdict."""
        first, *rest = _FIELD.findall(text) or [""]
        return cls(first, " ".join(rest))


@lru_cache(maxsize=64)
def relation_named(name: str) -> str:
    if relation := _RELATION_NAMES.get(simplified(name)):
        return relation
    raise TropelensError(f"the relation {name[:40]!r} is not one of {', '.join(RELATIONS)}.")


def read_queries(file: File, labelled: bool = False, relation: str | None = None) -> Iterator[Query]:
    """A query for each row that is not blank. `relation` overrides the rows' own."""
    number = 0
    try:
        for number, row in enumerate(_rows(file), 1):
            words = (row.get("word1", ""), row.get("word2", ""))
            if "pair" in row and not any(words):
                words = Query.of(row["pair"])[:2]
            try:
                own = relation_named(row["relation"]) if row.get("relation") and not relation else relation
                yield Query(*words, own, parse_label(row.get("label")) if labelled else None)
            except (TropelensError, ValueError) as error:
                raise file.error(f"in pair {number}, {error}") from error
    except Exception as error:  # each library has its own ways to reject a damaged file
        raise explained(file, error) from error
    if not number:
        raise file.error("it holds no pairs.")


def _rows(file: File) -> Iterator[_Row]:
    reader = READERS.get(ending(file.name))
    if reader not in TABLES - {"delimited"}:
        reader = "delimited"
        if not _has_header(file):
            yield from _lines(file)
            return
    for record in import_module(f"tropelens.readers.{reader}").records(file):
        if isinstance(record, TropelensError):
            raise record
        if not (columns := _columns(tuple(record))):
            raise file.error("a table of pairs needs the columns word1 and word2, or one called pair.")
        # A table may have a column for verbs and another for adjectives, and fill one in each row.
        cells = ((role, "" if record[name] is None else str(record[name]).strip()) for name, role in columns)
        yield {role: cell for role, cell in cells if cell}


def _has_header(file: File) -> bool:
    records = import_module("tropelens.readers.delimited").records(file)
    with closing(records), suppress(TropelensError):  # what is no table may still be a list
        first = next(records, None)
        return isinstance(first, dict) and bool(_columns(tuple(first)))
    return False


@lru_cache(maxsize=16)
def _columns(names: tuple[str, ...]) -> list[tuple[str, str]]:
    """The columns that have a role, last first; none if the names do not make a header."""
    columns = [(name, _ROLES[simplified(name)]) for name in names[::-1] if simplified(name) in _ROLES]
    roles = {role for _, role in columns}
    if roles == {"pair"} and len(names) == 2 and "pair" not in map(simplified, names):
        return []  # "text,flows" is a pair
    return columns if "pair" in roles or {"word1", "word2"} <= roles else []


def _lines(file: File) -> Iterator[_Row]:
    with open_text(file) as text:
        lines = filter(None, (_FIELD.findall(line) for line in text if not line.startswith("#")))
        first = next(lines, [])
        is_header = all(simplified(name) in _ROLES for name in first) and _columns(tuple(first))
        yield from map(_line, lines if is_header or not first else chain([first], lines))


def _line(fields: list[str]) -> _Row:
    """Two words, and then perhaps a relation and a label, in either order."""
    row = {"word1": fields[0], "word2": " ".join(fields[1:2])}
    for field in fields[2:]:
        role = "label" if spelling(field) in LABELS else "relation" * (simplified(field) in _RELATION_NAMES)
        if not role or role in row:
            return {"word1": fields[0], "word2": " ".join(fields[1:])}
        row[role] = field
    return row

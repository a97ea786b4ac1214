"""The user's own labels, from a table with a row for each word or for each target."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from tropelens.data.examples import Example
from tropelens.errors import TropelensError
from tropelens.readers.formats import read_table
from tropelens.readers.table import plain_cells

_COLUMNS = {
    "doc": ("doc",),
    "sentence": ("sentence", "sentenceid", "sentid"),
    "word": ("text", "word", "token"),
    "start": ("start",),
    "index": ("index", "targetindex", "verbidx", "verbindex", "windex"),
    "label": ("ismetaphor", "label", "metaphor"),
}
_LABELS: dict[str, float | None] = {
    "": None,
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "m", "metaphor", "metaphorical"], 1.0),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", "l", "literal"], 0.0),
}
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@].)")

Row = dict[str, str]


def read_labelled(path: Path) -> list[Example]:
    """A blank label means that nobody has judged the word, not that it is literal."""
    rows = list(_rows(path))
    if not rows or not ({"sentence", "label"} <= rows[0].keys() and {"word", "index"} & rows[0].keys()):
        raise TropelensError(
            f"{path}: a table of labels needs the columns sentence, text and is_metaphor, "
            "as `tropelens scan` writes them, or else sentence, index and label."
        )
    by_target = "index" in rows[0] and any(" " in row.get("sentence", "") for row in rows)
    examples = list(map(_from_target, rows) if by_target else _from_words(rows))
    if all(label is None for example in examples for label in example.labels):
        raise TropelensError(f"{path}: no word has a label.")
    return examples


def _rows(path: Path) -> Iterator[Row]:
    for number, record in enumerate(read_table(path), 1):
        cells = plain_cells(record)
        row = {role: cells[name] for role, names in _COLUMNS.items() for name in names[::-1] if name in cells}
        yield row | {"place": f"{path}, row {number} below the header"}


def _label(row: Row) -> float | None:
    label = row.get("label", "")
    if label.lower() not in _LABELS:
        raise TropelensError(f"{row['place']}: the label {label!r} is not 1, 0 or blank.")
    return _LABELS[label.lower()]


def _from_target(row: Row) -> Example:
    words, index = row.get("sentence", "").split(), row.get("index", "")
    if not index.isdecimal() or int(index) >= len(words):
        raise TropelensError(
            f"{row['place']}: the index {index!r} is not that of a word. "
            f"The sentence has {len(words)} words, counted from 0 and split at spaces."
        )
    return Example(words, [_label(row) if place == int(index) else None for place in range(len(words))])


def _from_words(rows: list[Row]) -> Iterator[Example]:
    def sentence(row: Row) -> tuple[str, str]:
        if not row.get("sentence"):
            raise TropelensError(f"{row['place']}: the word's sentence is not given.")
        return row.get("doc", ""), row["sentence"]

    if all(row.get("start", "").isdecimal() for row in rows):  # the sheet may have been sorted by score
        rows = sorted(rows, key=lambda row: (row.get("doc", ""), int(row["start"])))
    for _, group in groupby(rows, sentence):
        words = list(group)
        yield Example(
            [_FORMULA_GUARD.sub("", row.get("word", "")) for row in words], list(map(_label, words))
        )

"""A token and its label on each line, and an empty line after each sentence."""

import csv
from itertools import islice
from typing import NamedTuple

from tropelens.labels.base import LABELS, LabelReading, Word, assemble, parse_label, spelling
from tropelens.readers.base import File
from tropelens.readers.decoding import open_text
from tropelens.readers.table import simplified

_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 2**13
_SEPARATORS = "\t ,;"
_NEW_DOCUMENT = "-DOCSTART-"
_WORD_NAMES = frozenset({"word", "words", "token", "tokens", "form", "text"})
_LABEL_NAMES = frozenset({"label", "labels", "tag", "ismetaphor", "metaphor"})


class Layout(NamedTuple):
    separator: str
    word: int
    label: int
    has_header: bool


def find_layout(file: File) -> Layout | None:
    """None if the file does not begin with tokens and labels."""
    with open_text(file) as text:
        lines = text.read(_SAMPLE_CHARACTERS).splitlines()
    return next(filter(None, (_layout(lines, separator) for separator in _SEPARATORS)), None)


def read(file: File, layout: Layout) -> LabelReading:
    sentences: list[list[Word]] = [[]]
    is_header = layout.has_header
    with open_text(file) as text:
        for number, line in enumerate(text, 1):
            cells = _cells(line, layout.separator)
            if not cells:
                if not line.startswith("#"):
                    sentences.append([])
            elif is_header:
                is_header = False
            elif word := _cell(cells, layout.word):
                try:
                    if any(cells[layout.label + 1 :]) and not layout.has_header:
                        raise ValueError("it has more columns than the lines at the top")
                    if len(cells) == 1 and " " in word:
                        raise ValueError(
                            f"{word!r} is not a token and a label with {layout.separator!r} between them"
                        )
                    sentences[-1].append(Word(word, parse_label(_cell(cells, layout.label))))
                except ValueError as error:
                    raise file.error(f"line {number}: {error}.") from error
    yield assemble(file.name, sentences)


def _layout(lines: list[str], separator: str) -> Layout | None:
    """A header names the columns. Otherwise the token is first, or after its number, and the label last."""
    table = [_cells(line, separator) for line in lines]
    rows = list(islice(filter(None, table), _SAMPLE_LINES))
    if not rows or (separator in ",;" and all(table)):  # without empty rows it is an ordinary table
        return None
    names = list(map(simplified, rows[0]))
    words, labels = ([i for i, n in enumerate(names) if n in known] for known in (_WORD_NAMES, _LABEL_NAMES))
    if has_header := bool(words and labels):
        rows, word, label = rows[1:], words[0], labels[-1]
    else:
        label = max(column for row in rows[:5] for column, cell in enumerate(row) if cell)
        word = int(label > 1 and all(row[0].isdecimal() for row in rows))
    fitting = sum(
        len(row) > label and " " not in row[word] and spelling(row[label]) in LABELS
        for row in rows
        if len(row) > word and (has_header or not any(" " in cell for cell in row))
    )
    return (
        Layout(separator, word, label, has_header)
        if label != word and fitting > max(1, 0.6 * len(rows))
        else None
    )


def _cells(line: str, separator: str) -> list[str]:
    """An empty line has none, nor has a comment or a Markdown fence."""
    cells = line.split() if separator == " " else line.rstrip("\r\n").split(separator)
    # Most such files have no quoting, and a lone quotation mark is a token. A spreadsheet quotes it.
    if separator != " " and line.count('"') > 1 and not line.count('"') % 2:
        cells = next(csv.reader([line.rstrip("\r\n")], delimiter=separator))
    cells = [cell.strip() for cell in cells]
    is_comment = (
        line.startswith("#") and "\t" not in line and ("=" in line or spelling(cells[-1]) not in LABELS)
    )
    is_boundary = cells[:1] == [_NEW_DOCUMENT] or (len(cells) == 1 and line.startswith("```"))
    return [] if is_comment or is_boundary or not any(cells) else cells


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""

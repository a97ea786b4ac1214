"""A token and its label on each line, and an empty line after each sentence."""

import re
from collections.abc import Sequence
from itertools import islice

from tropelens.labels.base import LABELS, LabelReading, Word, assemble, parse_label, spelling
from tropelens.readers.base import File
from tropelens.readers.decoding import open_text

_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 2**13
_NEW_DOCUMENT = "-DOCSTART-"
_HEADER = re.compile(r"(word|token|form|text)s?", re.IGNORECASE)


def has_token_lines(file: File) -> bool:
    with open_text(file) as text:
        lines = text.read(_SAMPLE_CHARACTERS).splitlines()
    rows = list(islice(filter(None, map(_cells, lines)), _SAMPLE_LINES))
    labelled = [row for row in rows if len(row) > 1 and spelling(row[-1]) in LABELS]
    widths = {len(row) for row in labelled if row[0] != _NEW_DOCUMENT}
    has_prose = sum(" " in "".join(row) for row in rows) > len(rows) / 4
    return len(labelled) > max(1, 0.6 * len(rows)) and len(widths) == 1 and not has_prose


def read(file: File) -> LabelReading:
    sentences: list[list[tuple[int, list[str]]]] = [[]]
    with open_text(file) as text:
        for number, line in enumerate(text, 1):
            if (cells := _cells(line)) and cells[0] != _NEW_DOCUMENT:
                sentences[-1].append((number, cells))
            elif sentences[-1] and not line.startswith("#"):
                sentences.append([])
    top = sentences[0][0][1]
    if any(map(_HEADER.fullmatch, top[:2])) and spelling(top[-1]) in {"label", "labels", "tag", "ismetaphor"}:
        del sentences[0][0]
    column = int(all(len(cells) > 2 and cells[0].isdecimal() for rows in sentences for _, cells in rows))
    words = (
        [_word(file, number, cells, column) for number, cells in rows if cells[column]] for rows in sentences
    )
    yield assemble(file.name, words)


def _cells(line: str) -> list[str]:
    """An empty line has none, nor has a comment."""
    line = line.rstrip("\r\n")
    if not line.strip() or (line[0] == "#" and _is_comment(line)):
        return []
    cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
    while len(cells) > 2 and not cells[-1] and spelling(cells[-2]) in LABELS:
        cells.pop()
    # A spreadsheet saves a lone quotation mark as four.
    return ['"' if cell == '""""' else cell for cell in cells]


def _is_comment(line: str) -> bool:
    """Not `# O`, which is the token `#` with its label."""
    return "\t" not in line and ("=" in line or spelling(line.split()[-1]) not in LABELS)


def _word(file: File, number: int, cells: Sequence[str], column: int) -> Word:
    try:
        return Word(cells[column], parse_label(cells[-1]) if len(cells) > 1 else None)
    except ValueError as error:
        raise file.error(f"line {number}: {error}.") from error

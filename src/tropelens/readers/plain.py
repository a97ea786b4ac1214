"""Plain text."""

import regex

from tropelens.readers.base import File, Reading
from tropelens.readers.decoding import open_text, read_text
from tropelens.source import Source

PART_CHARACTERS = 2**17
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF file", b"PK\x03\x04": "a ZIP or Office file"}
# Places where a sentence certainly ends, best first: a blank line; a full stop that ends a line.
_CUTS = [
    regex.compile(r"\n[ \t\r]*\n", regex.REVERSE),
    regex.compile(r"\b[a-z]{7,} ?\.[ \t\r]*\n(?=[A-Z][a-z])", regex.REVERSE),
]


def read(file: File) -> Reading:
    start = file.data.read(8)
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise file.error(f"this is {kind}, not plain text. Give it the ending of its format.")
    if file.options.in_parts:
        yield from _parts(file)
    else:
        yield Source(file.name, read_text(file))


def _parts(file: File) -> Reading:
    offset = 0
    with open_text(file) as text:
        held = [text.read(PART_CHARACTERS)]
        while block := text.read(PART_CHARACTERS):
            if cut := next(filter(None, (pattern.search(block) for pattern in _CUTS)), None):
                part = "".join([*held, block[: cut.end()]])
                yield Source(file.name, part, offset=offset, share_read=file.share_read)
                offset += len(part)
                held = [block[cut.end() :]]
            else:
                held.append(block)
                file.require_room(len(held) * PART_CHARACTERS)
    yield Source(file.name, "".join(held), offset=offset)

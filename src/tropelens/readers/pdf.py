"""The text layer of a PDF, without its running heads and with broken words mended."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing

import pypdfium2

from tropelens.readers.base import File, Reading
from tropelens.source import Source

log = logging.getLogger(__name__)

# PDFium itself joins most lines that end in a hyphen, and leaves U+FFFE there.
_BROKEN_WORD = re.compile(r"\b([^\W\d_]++)(?:\ufffe|[-\u00ad]\n)([^\W\d_]+)")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?#(?: (?:of|/) #)?[-–— ]*", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read(file: File) -> Reading:
    pages, scanned = [], []
    with closing(pypdfium2.PdfDocument(file.data)) as pdf:
        for number, page in enumerate(pdf, 1):
            lines = [line.strip() for line in page.get_textpage().get_text_range().splitlines()]
            pages.append([line for line in lines if line])
            if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            page.close()
    if not any(pages) or len(scanned) > len(pages) / 2:
        raise file.error("this PDF has little or no text layer; it may be a scan. Run OCR on it first.")
    if scanned:
        log.warning("%s: only pictures, no text, on page %s", file.name, ", ".join(map(str, scanned)))
    text = "\n".join(line for page in _without_running_lines(pages) for line in page).translate(_LIGATURES)
    yield Source(file.name, _mend(text, file.options.frequency))


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers, headers and footers would otherwise land in the middle of a sentence."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "#", line)

    edges = Counter(edge for page in pages for edge in {*map(shape, page[:1] + page[-1:])})

    def is_running(line: str) -> bool:
        repeats = edges[shape(line)] >= max(3, len(pages) / 3) or edges[shape(line)] == len(pages) == 2
        return bool(_PAGE_NUMBER.fullmatch(shape(line))) or (repeats and not line.endswith((".", "!", "?")))

    return [
        [line for index, line in enumerate(page) if 0 < index < len(page) - 1 or not is_running(line)]
        for page in pages
    ]


def _mend(text: str, frequency: Callable[[str], int]) -> str:
    """A hyphen at a line's end stays if this document, or else the language, prefers the word with it."""
    own_words = Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", _BROKEN_WORD.sub(" ", text).lower()))

    def evidence(word: str) -> tuple[int, int]:
        return own_words[word.lower()], frequency(word)

    def mend(match: re.Match[str]) -> str:
        head, tail = match.groups()
        joined, hyphenated = head + tail, f"{head}-{tail}"
        if evidence(joined) != evidence(hyphenated):
            return max(joined, hyphenated, key=evidence)
        return hyphenated if tail.istitle() or (frequency(head) and frequency(tail)) else joined

    return _BROKEN_WORD.sub(mend, text).replace("\ufffe", "-")

"""Bytes to text."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

import charset_normalizer

from tropelens.readers.base import File

# Strictest first. UTF-16 counts only with its byte-order mark, and nearly anything passes as Windows-1252.
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
_BLOCK_BYTES = 2**16
_EVIDENCE_BYTES = 2**18
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))  # the rest of a UTF-8 character
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_STRAY_SHARE = 0.02
_UTF8_PUNCTUATION_OR_ACCENT = re.compile(rb"\xe2\x80[\x93-\xa6]|[a-z]\xc3[\xa0-\xbc]")


@contextmanager
def open_text(file: File) -> Iterator[io.TextIOWrapper]:
    """The file's text from its start, with line ends as they are and without a byte-order mark."""
    given = file.options.encoding
    encoding = given or _encoding(file)
    file.data.seek(0)
    text = io.TextIOWrapper(file.data, encoding, "replace" if given else "strict", newline="")
    try:
        start = text.read(_BLOCK_BYTES)
        if len(_CONTROL.findall(start)) > _STRAY_SHARE * len(start):
            raise file.error("this is a binary file, or UTF-16 text that needs --encoding utf-16-le")
        text.seek(0)
        if start.startswith("\ufeff"):
            text.read(1)
        yield text
    except UnicodeError as error:
        raise file.error(
            f"cannot be read to its end as {encoding} ({error}). Name its --encoding."
        ) from error
    finally:
        if not text.closed:  # a reader that met an error may be cleared away after its file
            text.detach()


def read_text(file: File) -> str:
    file.require_room(file.size)
    with open_text(file) as text:
        return text.read()


def _encoding(file: File) -> str:
    evidence = _evidence(file)
    # The library's taste in text is switched off: it rejects real documents for a few stray bytes.
    readings = charset_normalizer.from_bytes(
        evidence, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    encoding = min((reading.encoding for reading in readings), key=_ENCODINGS.index, default=None)
    if encoding is None:
        raise file.error(
            "this is a binary file, or text that is not valid UTF-8, UTF-16 or Windows-1252. "
            "If it is text, name its --encoding."
        )
    if encoding == "cp1252" and _UTF8_PUNCTUATION_OR_ACCENT.search(evidence):
        raise file.error("this mixes UTF-8 with other bytes. With --encoding utf-8, each of those becomes �.")
    return encoding


def _evidence(file: File) -> bytes:
    """The part of the file that its encoding shows in, so that a huge file need not be in memory."""
    file.data.seek(0)
    evidence = b""
    while block := file.data.read(_BLOCK_BYTES):
        if not evidence and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return block[:2]
        if len(evidence) >= _EVIDENCE_BYTES:
            return evidence + block[:4].removesuffix(block[:4].lstrip(_CONTINUATION_BYTES))
        if not block.isascii():
            evidence += block
    return evidence

"""JSON Lines with an object or a string on each line, and JSON arrays of the same."""

import json
from typing import Any

from tropelens.errors import TropelensError
from tropelens.readers import table
from tropelens.readers.base import File, Reading
from tropelens.readers.decoding import open_text, read_text

# Python writes NaN for a missing number, but it is not JSON and must not be passed on.
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None, strict=False)


def read(file: File) -> Reading:
    return table.sources(file, records(file), lambda number: file.share_read)


def records(file: File) -> table.Records:
    with open_text(file) as text:
        first = next((line.strip() for line in text if line.strip()), "")
    if first.startswith("[") or first == "{":  # one JSON value, laid out over any number of lines
        yield from _whole(file, read_text(file))
        return
    with open_text(file) as text:
        for number, line in enumerate(text, 1):
            if line.strip():
                try:
                    yield _record(file, _DECODER.decode(line), f"line {number}")
                except (ValueError, RecursionError) as error:
                    yield file.error(f"line {number} is not valid JSON ({getattr(error, 'msg', error)}).")


def _whole(file: File, text: str) -> table.Records:
    content = _DECODER.decode(text)
    for number, value in enumerate(content if isinstance(content, list) else [content], 1):
        yield _record(file, value, f"item {number}")


def _record(file: File, value: Any, place: str) -> table.Record | TropelensError:
    if isinstance(value, str):
        return {"text": value}
    return value if isinstance(value, dict) else file.error(f"{place} is neither an object nor a string.")

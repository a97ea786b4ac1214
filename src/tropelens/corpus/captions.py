"""Picture captions, in the forms that their data sets come in."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tropelens.corpus.inputs import read
from tropelens.errors import TropelensError

_CAPTION_KEYS = ("caption", "phrase")  # COCO's, and Visual Genome's
_IMAGE_FOLDER_TABLES = ("metadata.csv", "metadata.jsonl", "metadata.parquet")


def read_captions(path: Path) -> Iterator[str]:
    """From COCO or Visual Genome JSON, a Hugging Face image folder, or anything that `read` takes."""
    if path.suffix.lower() == ".json":
        yield from _from_json(path)
    else:
        tables = [path / name for name in _IMAGE_FOLDER_TABLES if (path / name).is_file()]
        yield from (source.text for source in read(tables[0] if tables else path))


def _from_json(path: Path) -> list[str]:
    captions: list[str] = []

    def collect(record: dict[str, Any]) -> None:  # and let go of it, since these files are large
        captions.extend(record[key] for key in _CAPTION_KEYS if isinstance(record.get(key), str))

    try:
        json.loads(path.read_bytes(), object_hook=collect)
    except (ValueError, RecursionError) as error:
        raise TropelensError(f"{path}: this is not valid JSON ({error}).") from error
    if not captions:
        raise TropelensError(f"{path}: no 'caption' or 'phrase' here, as in COCO or Visual Genome.")
    return captions

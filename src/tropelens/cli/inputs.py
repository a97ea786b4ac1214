"""From a command's input arguments to its collection of documents."""

import sys
from pathlib import Path

from tropelens.cli.options import usage_error
from tropelens.corpus.collection import STANDARD_INPUT, Collection
from tropelens.corpus.inputs import OnError, find_files
from tropelens.corpus.metadata import MetadataTable, NamePattern
from tropelens.detect.detector import Detector
from tropelens.errors import TropelensError
from tropelens.readers.base import ReadOptions


def gather(
    paths: list[Path] | None,
    texts: list[str] | None,
    reading: ReadOptions,
    on_error: OnError,
    detector: Detector,
    language: str | None = None,
    kind: str | None = None,
    metadata: Path | None = None,
    name_pattern: str | None = None,
) -> Collection:
    if not paths and not texts:
        if sys.stdin.isatty():
            raise usage_error('name a file or folder, or give a text with --text "..."')
        paths = [STANDARD_INPUT]
    try:
        describers: list[MetadataTable | NamePattern] = [
            *([MetadataTable(metadata)] if metadata else []),
            *([NamePattern(name_pattern)] if name_pattern else []),
        ]
    except TropelensError as error:
        raise usage_error(error) from error
    files = [file for path in paths or [] for file in find_files(path, on_error)]
    if metadata:  # it often lies in the folder that it describes
        files = [file for file in files if file.name != metadata.name or file.resolve() != metadata.resolve()]
    english_only = language is None and detector.model.manifest.language == "en"
    return Collection(files, reading, on_error, texts or [], kind, describers, english_only)

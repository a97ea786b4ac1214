"""The documents that a command was given: read in order, described, and checked for language."""

import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tropelens.corpus.inputs import OnError, english_frequency, read_path, sift
from tropelens.corpus.metadata import MetadataTable, NamePattern
from tropelens.errors import TropelensError
from tropelens.labels.base import Labelled
from tropelens.readers.base import File, Reading, ReadOptions
from tropelens.readers.formats import READERS, ending, read_file
from tropelens.readers.packing import spooled
from tropelens.source import Source
from tropelens.text.language import is_clearly_not_english

log = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
_SINGLE_DOCUMENTS = {"plain", "markdown", "html", "docx", "pdf"}
_UNKNOWN_SIZE = 2**20


@dataclass
class Collection:
    files: Sequence[Path]
    options: ReadOptions
    on_error: OnError
    texts: Sequence[str] = ()
    kind: str | None = None
    """The format of every file, in place of its ending."""
    describers: Sequence[MetadataTable | NamePattern] = ()
    english_only: bool = False
    _undescribed: set[tuple[str, str]] = field(default_factory=set)

    @property
    def size(self) -> int:
        return sum(map(_size, self.files)) + sum(map(len, self.texts))

    @property
    def is_one_text(self) -> bool:
        return len(self.files) + len(self.texts) == 1 and self._readers() <= _SINGLE_DOCUMENTS

    @property
    def metadata_varies(self) -> bool:
        """False when every document is sure to have the metadata columns of the first."""
        return bool(self.describers) or not self._readers() <= {*_SINGLE_DOCUMENTS, "tei", "conllu"}

    def __iter__(self) -> Iterator[Source]:
        """Each source's `share_read` is of the whole collection."""
        total, done = max(1, self.size), 0
        for size, reading in self._readings():
            for source in sift(map(self._checked, reading), self.on_error):
                share = (done + size * source.share_read) / total
                yield replace(source, metadata=self._metadata(source), share_read=share)
            done += size

    def _readers(self) -> set[str]:
        endings = {f".{self.kind}" if self.kind else ending(file.name) for file in self.files}
        return {READERS.get(suffix, "archive" if suffix == ".zip" else "plain") for suffix in endings}

    def _readings(self) -> Iterator[tuple[int, Reading]]:
        for number, text in enumerate(self.texts, 1):
            name = "<text>" if len(self.texts) == 1 else f"<text>#{number}"
            yield (
                len(text),
                iter([Source(name, text) if text.strip() else TropelensError(f"{name}: it is empty.")]),
            )
        for path in self.files:
            if path == STANDARD_INPUT:
                with spooled(sys.stdin.buffer) as data:
                    yield _size(path), read_file(File("<stdin>", data, self.options), self.kind)
            else:
                yield _size(path), read_path(path, self.options, self.kind)

    def _checked(self, item: Source | TropelensError) -> Source | TropelensError:
        if (
            isinstance(item, Source)
            and self.english_only
            and not isinstance(item, Labelled)
            and is_clearly_not_english(item.text, english_frequency)
        ):
            what = f"the part from character {item.offset:,} on" if item.offset else "this"
            return TropelensError(
                f"{item.name}: {what} is not English. To scan it anyway, add --language en."
            )
        return item

    def _metadata(self, source: Source) -> dict[str, object]:
        metadata = dict(source.metadata)
        for describer in self.describers:
            found = describer.look_up(source.name)
            if (
                found is None
                and (miss := (source.name.partition("#")[0], describer.origin)) not in self._undescribed
            ):
                self._undescribed.add(miss)
                log.warning("%s has %s", *miss)
            for key, value in (found or {}).items():
                metadata[key if metadata.get(key, value) == value else f"file_{key}"] = value
        return metadata


def _size(path: Path) -> int:
    try:
        return _UNKNOWN_SIZE if path == STANDARD_INPUT else path.stat().st_size
    except OSError:  # reading it will say why
        return 0

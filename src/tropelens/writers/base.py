"""What every writer is given, and the escapes that keep users' text inert."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tropelens.document import Sentence, Token
from tropelens.source import Source

FORMAT_VERSION = 1

Results = Iterable[tuple[Source, Iterator[Sentence]]]

# Control characters, which a terminal obeys; marks that reverse the text's direction; halves of characters.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


@dataclass(frozen=True)
class WriteOptions:
    model: str
    threshold: float
    all_words: bool = False
    """Whether formats that mark words, rather than list them all, mark function words too."""
    colour: bool = False
    one_document: bool = False
    metadata_varies: bool = True
    """Whether a later document may bring a metadata column that the first lacks."""
    as_zip: bool = False
    scratch: Path | None = None
    """A folder for temporary files."""

    @property
    def provenance(self) -> dict[str, Any]:
        return {"model": self.model, "threshold": self.threshold, "format_version": FORMAT_VERSION}


def not_shown(tokens: Iterable[Token], options: WriteOptions) -> list[int]:
    """Where the metaphors start that are not marked. An annotator who never saw one has not rejected it."""
    return [token.start for token in tokens if token.is_metaphor and not token.is_marked(options.all_words)]


def printable(text: str) -> str:
    """`text` with plain line ends, and with � for whatever a terminal would obey rather than show."""
    return _UNSAFE.sub(lambda match: "\n" if match[0].isspace() else "�", text.replace("\r\n", "\n"))


def to_json(value: Any) -> str:
    """One line that is safe to print and decodes to exactly `value`."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", _ENCODER.encode(value))

"""A text that is waiting to be scanned."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Span = tuple[int, int]
"""The start and the end, which is excluded, in code points."""


class GivenSentence(NamedTuple):
    """A sentence that came already split into words."""

    spans: list[Span]
    lines: list[str]
    """Its CoNLL-U lines, to be written back with nothing lost."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str = field(repr=False)
    metadata: dict[str, Any] = field(default_factory=dict)
    given: list[GivenSentence] | None = field(default=None, repr=False)
    offset: int = field(default=0, repr=False)
    """Where `text` starts, if it is one part of a long document."""
    share_read: float = field(default=1.0, repr=False, compare=False)
    """How much of its file lies behind it, from 0 to 1."""

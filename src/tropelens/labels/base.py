"""What every reader of labels gives back, and the spellings of a label."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from tropelens.document import Document, Sentence, Token
from tropelens.errors import TropelensError
from tropelens.readers.table import simplified
from tropelens.source import Source
from tropelens.writers.base import FORMAT_VERSION

LABELS: dict[str, bool | None] = {
    **dict.fromkeys(["", "_"], None),
    **dict.fromkeys("1 true yes y m met mrw metaphor metaphoric metaphorical".split(), True),
    **dict.fromkeys("0 false no n l o literal nonmetaphor notmetaphor nonmrw".split(), False),
    # What Excel makes of True and False in other languages.
    **dict.fromkeys("wahr vrai verdadero vero waar verdadeiro".split(), True),
    **dict.fromkeys("falsch faux falso onwaar".split(), False),
}
_DECORATION = re.compile(r"^[BIESLU]-(?=\w)|(?<=^[01])[.,]0+$")
_WIDEST_GAP = 200
"""Longer stretches without a word are closed up, so that a wrong offset cannot fill the memory."""


@dataclass(frozen=True, slots=True)
class Labelled(Source):
    """A document that needs no scan. Without a model's scores, a word's score is its label."""

    sentences: list[Sentence] = field(default_factory=list, repr=False)
    unjudged: frozenset[int] = field(default=frozenset(), repr=False)
    """The starts of the tokens whose label is blank. Their `is_metaphor` is false."""
    model: str = ""
    threshold: float | None = None
    """None unless the file has a model's scores."""
    coder: str = ""
    """Who gave the labels, where a file can hold those of several people."""

    def label(self, token: Token) -> bool | None:
        return None if token.start in self.unjudged else token.is_metaphor

    def as_document(self) -> Document:
        threshold = 0.5 if self.threshold is None else self.threshold
        return Document(self.text, self.sentences, self.model, threshold, self.name, self.metadata)


LabelReading = Iterator[Labelled]


class Word(NamedTuple):
    """As much of a token as a file tells."""

    text: str
    label: bool | None
    start: int | None = None
    lemma: str | None = None
    pos: str | None = None
    head: int | None = None
    dep: str | None = None
    visibility: int = 0
    score: float | None = None


@lru_cache(maxsize=256)
def spelling(label: str) -> str:
    """The form in which `LABELS` lists a label: `B-METAPHOR` is `metaphor`."""
    label = _DECORATION.sub("", label.strip())
    return simplified(label) if label[:1].isalpha() else label


def parse_label(label: object) -> bool | None:
    try:
        return LABELS[spelling("" if label is None else str(label))]
    except KeyError:
        raise ValueError(f"the label {label!r:.40} is not 1, 0 or blank") from None


def assemble(
    name: str,
    sentences: Iterable[Sequence[Word]],
    metadata: dict[str, Any] | None = None,
    provenance: Mapping[str, Any] | None = None,
) -> Labelled:
    """A document with a sentence on each line, and with the words at their offsets if they have any."""
    model, threshold = read_provenance(provenance or {})
    pieces: list[str] = []
    built, unjudged = [], set()
    length = previous_end = 0
    for words in filter(None, sentences):
        tokens, first_piece = list[Token](), len(pieces)
        for index, (text, label, start, lemma, pos, head, dep, visibility, score) in enumerate(words):
            gap = bool(length) if start is None or start < previous_end else start - previous_end
            gap, previous_end = min(gap, _WIDEST_GAP), (start or 0) + len(text)
            pieces += [" " * gap if tokens or not (gap and length) else "\n".rjust(gap), text]
            length += gap + len(text)
            if label is None:
                unjudged.add(length - len(text))
            if score is None:
                score, threshold = float(bool(label)), None
            if head is not None and (head == index or not 0 <= head < len(words)):
                head = None
            lemma = lemma or text.lower()
            tokens.append(
                Token(text, length - len(text), length, lemma, pos, head, dep, visibility, score, bool(label))
            )
        built.append(Sentence("".join(pieces[first_piece + 1 :]), tokens[0].start, length, tokens))
    return Labelled(
        name,
        "".join(pieces),
        metadata or {},
        sentences=built,
        unjudged=frozenset(unjudged),
        model=model,
        threshold=threshold,
    )


def read_provenance(provenance: Mapping[str, Any]) -> tuple[str, float | None]:
    """The model and the threshold, from what a writer recorded."""
    if (as_number(provenance.get("format_version")) or 0) > FORMAT_VERSION:
        raise TropelensError(
            f"it has format {provenance['format_version']}, and this tropelens reads format "
            f"{FORMAT_VERSION}. Upgrade tropelens."
        )
    return str(provenance.get("model") or ""), as_share(provenance.get("threshold"))


def as_number(cell: object) -> float | None:
    """With a decimal point or, as much of the world's Excel saves it, a comma."""
    try:
        return float(cell.replace(",", ".") if isinstance(cell, str) else cell)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None


def as_share(cell: object) -> float | None:
    number = as_number(cell)
    return number if number is not None and 0 <= number <= 1 else None

"""From stretches of text that somebody marked to a label for every word."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from tropelens.document import Sentence, Token, is_word
from tropelens.labels.base import Labelled, read_provenance
from tropelens.source import Span
from tropelens.text.sentences import split_sentences


def code_points(text: str) -> Callable[[int], int]:
    """A function from an offset in UTF-16 code units, of which an emoji has two, to one in code points."""
    wide = [match.start() + n for n, match in enumerate(re.finditer("[\U00010000-\U0010ffff]", text))]
    return lambda offset: offset - bisect_left(wide, offset)


def from_spans(
    name: str,
    text: str,
    marked: Iterable[Span],
    *,
    metadata: dict[str, Any],
    provenance: Mapping[str, Any],
    not_shown: Collection[int],
    coder: str,
    sentences: Iterable[list[Span]] = (),
) -> Labelled:
    """A word is a metaphor if any of it is marked.

    `not_shown` has the starts of the model's metaphors that the annotator never saw, and so did not reject.
    """
    covered = bytearray(len(text))
    for start, end in marked:
        if not 0 <= start <= end <= len(text):
            raise ValueError(f"the span from {start} to {end} lies outside the text")
        covered[start:end] = b"\1" * (end - start)

    def token(start: int, end: int) -> Token:
        word = text[start:end]
        label = 1 in covered[start:end] and is_word(word)
        return Token(word, start, end, word.lower(), None, None, None, 0, float(label), label)

    built = [
        Sentence(text[spans[0][0] : spans[-1][1]], spans[0][0], spans[-1][1], [token(*s) for s in spans])
        for spans in sentences or split_sentences(text)
    ]
    hidden = set(not_shown)
    unjudged = frozenset(t.start for s in built for t in s.tokens if t.start in hidden and not t.is_metaphor)
    model, _ = read_provenance(provenance)
    return Labelled(name, text, metadata, sentences=built, unjudged=unjudged, model=model, coder=coder)

"""Sentence boundaries, found between tokens so that none can be lost."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from tropelens.source import Span
from tropelens.text.forms import plain_form
from tropelens.text.words import TITLES, split_words

_STOP = regex.compile(r"[.!?…‼⁉。！？ ]+")
_CLOSERS = frozenset({*"\"'”’»›)]}*_", "''", "**", "__"})
_TITLES = frozenset(f"{title}." for title in TITLES.split())
# After an abbreviation, only a word that cannot be a name shows that a new sentence has begun.
_OPENERS = frozenset(
    "The This That These Those There He She It We They You His Her Its Our Their My But And Yet So "
    "However Then Now If When While What Why How Who In On At As For After Before Some Many Most".split()
)

_LINE = regex.compile(r"[^\r\n\v\f\x85\u2028\u2029]*(?:\r\n|[\r\n\v\f\x85\u2028\u2029]|\Z)")
_BULLET = regex.compile(r"(?:[-*•‣◦>#]+|\d{1,2}[.)])\s")
_WIDEST_WRAP = 160
# Lines wrapped by hand or in a proportional font are ragged, so only a clearly short one counts.
_SHORT_LINE = 0.7


def split_sentences(text: str) -> Iterator[list[Span]]:
    """Each sentence as the spans of its tokens."""
    for start, end in pairwise(_block_edges(text)):
        yield from _split_block(text[start:end], start)


def _block_edges(text: str) -> Iterator[int]:
    """Where the writer ended a paragraph, heading or list item, as opposed to where a line was wrapped."""
    yield 0
    paragraph: list[tuple[str, int]] = []
    for match in _LINE.finditer(text):  # the last match is always empty
        if line := match[0].strip():
            paragraph.append((line, match.end()))
        elif paragraph:
            lines, ends = zip(*paragraph, strict=True)
            yield from (ends[index] for index in _deliberate_breaks(lines))
            yield match.end()
            paragraph = []


def _deliberate_breaks(lines: tuple[str, ...]) -> Iterator[int]:
    is_list = (
        len(lines) > 2
        and lines[-1][-1].isalnum()
        and not any(line[0].islower() or line.isupper() for line in lines)
    )
    for index, (line, following) in enumerate(pairwise(lines)):
        width = max(len(following), len(lines[index - 1]) if index else 0)
        had_room = len(line) + 1 + len(following.split(maxsplit=1)[0]) < _SHORT_LINE * width
        runs_on = following[0].islower() or line.endswith((",", ";", "-", "–", "—"))
        if (_BULLET.match(line) and _BULLET.match(following)) or (
            not runs_on and (is_list or had_room or len(line) > _WIDEST_WRAP)
        ):
            yield index


def _split_block(block: str, offset: int) -> Iterator[list[Span]]:
    sentence: list[Span] = []
    stop = ""  # the token that may have ended the sentence
    closed = False  # whether a closing quote or bracket has followed it
    previous_end = 0
    for start, end in split_words(block):
        word = block[start:end]
        attached = start == previous_end
        if stop and not plain_form(word):
            pass  # invisible
        elif stop and attached and word in _CLOSERS:
            closed = True
        else:
            if stop and _starts_sentence(word, stop, closed, attached):
                yield sentence
                sentence = []
            numbers_an_item = len(sentence) == 1 and block[sentence[0][0] - offset : start].isdigit()
            stop = word if word[-1] in ".!?…‼⁉。！？" and not numbers_an_item else ""
            closed = False
        sentence.append((start + offset, end + offset))
        previous_end = end
    if sentence:
        yield sentence


def _starts_sentence(word: str, stop: str, closed: bool, attached: bool) -> bool:
    if not _STOP.fullmatch(stop):
        return word in _OPENERS and stop.lower() not in _TITLES
    if word in {",", ";", ":", ")", "]"} or _STOP.fullmatch(word):
        return False
    if attached:
        return word.istitle() or stop in "。！？"
    trails_off = stop == "…" or stop.count(".") > 1
    if word.isupper() and len(word) > 1:  # text in capitals does not say, so take the likelier reading
        return stop == "." or not (closed or trails_off)
    return not (word[0].islower() and (closed or trails_off))

"""The plain forms that a model sees, so that typography makes no difference to it."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import regex

_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛‹›ʼ´`′", "'") | dict.fromkeys("“”„‟«»″", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
_INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}\p{Cs}\p{Variation_Selector}]+")
_RUNS = [
    (regex.compile("['\"]+"), '"'),  # British and American quotation marks mean the same
    (regex.compile("-+"), "-"),
    (regex.compile(r"\.{2,}"), "..."),
]


@lru_cache(maxsize=2**14)
def plain_form(word: str) -> str:
    """`word` with ASCII punctuation, composed accents and nothing invisible, which may leave nothing."""
    if word.isascii() and word.isalnum():
        return word
    word = _INVISIBLE.sub("", unicodedata.normalize("NFKC", word.translate(_MARKS)))
    return next((plain for run, plain in _RUNS if run.fullmatch(word)), word)


class Casing(IntEnum):
    UNKNOWN = 0
    LOWER = 1
    CAPITALISED = 2
    CAPITALS = 3


def is_headline(words: Sequence[str]) -> bool:
    """Whether a sentence is in capitals or title case, where a capital says nothing about a word."""
    lower = [word for word in words if word.islower() and word[0].isalpha()]
    if any(len(word) > 4 for word in lower):
        return False
    return sum(word[:1].isupper() for word in words) > max(1, 2 * len(lower))


def casing(word: str) -> Casing:
    if not word[:1].isupper():
        return Casing.LOWER
    return Casing.CAPITALS if len(word) > 1 and word.isupper() else Casing.CAPITALISED

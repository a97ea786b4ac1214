"""Words as the VU Amsterdam corpus has them: `do` + `n't`, but `laid-back` and `£2.50` whole."""

from collections.abc import Iterator

import regex

from tropelens.source import Span

# These stand before a name, so they never end a sentence.
TITLES = "mr mrs ms mx messrs mme mlle dr prof rev hon st mt ft gen col capt lt sgt maj adm sen rep gov pres"
_ABBREVIATIONS = (
    "mr mrs messrs dr prof st mt capt lt sgt jr sr esq inc ltd corp bros dept ave blvd etc vs viz cf approx"
)
# These are also words or names, so they are abbreviations only before a number.
_BEFORE_NUMBERS = (
    "no nos fig figs vol vols ch p pp para art sec ca jan feb mar apr jun jul aug sep sept oct nov dec"
)


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# Format characters (soft hyphens, direction marks) are invisible, so they may sit inside a word.
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+(?:[\p{Cf}--\u200b]++[\p{L}\p{N}\p{M}]++)*+"
_APOSTROPHE = "['’‘ʼ´`]"
_JOINER = rf"""(?:
    [-‐‑\u00ad] (?:[ \t]*+(?:\r\n?|\n)[ \t]*+(?!(?i:and|or)\s))?   # lines are wrapped after hyphens too
  | {_APOSTROPHE} | [/&_]
  | (?<=\d)[.,:–](?=\d)
)"""
_SPACE = r"[\s\x1c-\x1f]"  # what `str.isspace` accepts

_TOKEN = regex.compile(
    rf"""
    (?P<word> [A-Za-z]++ (?=[ ]|,) )                                   # most tokens, found quickly
  | (?i:https?://|www\.) [^\s<>"“”‘’—…]* [\p{{L}}\p{{N}}/]
  | [A-Za-z0-9] [\w.+-]{{0,63}}+ @ [\w-]++ (?:\.[\w-]++)++
  | \p{{L}} [\w-]{{0,63}}+ \.(?:com|org|net|edu|gov|io|co\.uk|txt|pdf|html|docx?|xlsx?|csv|jpg|png)\b
  | (?: \p{{L}}\. ){{2,}}+ (?:-{_LETTERS})*+ | (?i:ph\.d\.)
  | (?: (?i:{_any_of(_ABBREVIATIONS)}) | (?=\p{{Lu}})(?i:{_any_of(TITLES)})
      | (?<=\bet\s)al | v(?=\.\s\p{{Lu}}) | (?!I)\p{{Lu}} (?=\.\s+\p{{Lu}}) ) \.(?!\.)
  | (?i:{_any_of(_BEFORE_NUMBERS)}) \.(?=\s+\d)
  | (?P<word> (?:\p{{Sc}}(?=\d) | [@\#](?=\p{{L}}))? {_LETTERS} (?:{_JOINER}{_LETTERS})*+ (?:(?<=\d)%)? )
  | {_APOSTROPHE} (?i:s|re|ve|ll|d|m|em|tis|twas|\d0s) (?![\p{{L}}\p{{N}}]|{_APOSTROPHE})
  | \.(?:\.++|(?:[ ]\.){{2,}}+) | [!?]++ | -++ | —++ | `` | '' | \*++ | _++ | =++
  | (?!{_SPACE}) \X
    """,
    regex.VERBOSE | regex.V1,
)
_LAST_CLITIC = regex.compile(
    rf"""(?: (?<=.)n{_APOSTROPHE}t | (?<=.)(?<!^let){_APOSTROPHE}(?:s|re|ve|ll|d|m)
           | (?<=^can)not | (?<=^gon|^wan)na | (?<=^got)ta )$""",
    regex.IGNORECASE | regex.REVERSE | regex.VERBOSE,
)
_FUSED = frozenset({"cannot", "gonna", "wanna", "gotta"})
_MOST_CLITICS = 3


def split_words(text: str) -> Iterator[Span]:
    """The spans of all tokens, in order. Only white space lies outside them."""
    for match in _TOKEN.finditer(text):
        word = match["word"]
        if word is None or (word.isascii() and word.isalpha() and word.lower() not in _FUSED):
            yield match.span()
        else:
            yield from _split_clitics(word, match.start())


def _split_clitics(word: str, start: int) -> list[Span]:
    clitics: list[Span] = []
    while len(clitics) < _MOST_CLITICS and (clitic := _LAST_CLITIC.search(word)):
        clitics.insert(0, (start + clitic.start(), start + len(word)))
        word = word[: clitic.start()]
    return [(start, start + len(word)), *clitics]

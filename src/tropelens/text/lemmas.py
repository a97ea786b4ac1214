"""Lemmas from suffix rules that are learned from tagged text, in any language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os.path import commonprefix
from pathlib import Path
from typing import Self

from tropelens.files import read_versioned, write_versioned

FORMAT = 1
_LONGEST_SUFFIX = 12
_WORD_START = " "

Edit = tuple[int, str]
"""How many letters to cut from the end of a word, and what to add."""
_KEEP: Edit = (0, "")


@dataclass(frozen=True)
class Lemmatiser:
    rules: dict[str, dict[str, Edit]] = field(default_factory=dict)
    """For each part of speech, the edit for each suffix. The longest matching suffix wins."""

    def lemma(self, word: str, pos: str | None) -> str:
        if pos == "PROPN":
            return word
        word = word.lower()
        cut, ending = _edit_for(word, self.rules.get(pos or "", {}))
        return word[: len(word) - cut] + ending or word

    @classmethod
    def learn(cls, entries: Iterable[tuple[str, str, str]]) -> Self:
        """Rules from (word, part of speech, lemma) entries. Each word keeps its most frequent lemma."""
        commonest: dict[str, dict[str, str]] = defaultdict(dict)
        for (word, pos, lemma), _ in Counter(entries).most_common():
            commonest[pos].setdefault(word.lower(), lemma)
        return cls({pos: _learn_rules(lemmas) for pos, lemmas in commonest.items() if pos != "PROPN"})

    def save(self, path: Path) -> None:
        write_versioned(path, FORMAT, {"rules": self.rules})

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_versioned(path, FORMAT, ("rules",)))


def _suffixes(word: str) -> Iterator[str]:
    """The whole word, then ever shorter endings."""
    yield _WORD_START + word
    for length in range(min(len(word), _LONGEST_SUFFIX), 0, -1):
        yield word[-length:]


def _edit_for(word: str, rules: dict[str, Edit]) -> Edit:
    for suffix in _suffixes(word):
        if suffix in rules:
            return rules[suffix]
    return _KEEP


def _learn_rules(lemmas: dict[str, str]) -> dict[str, Edit]:
    edits = {}
    votes: dict[str, Counter[Edit]] = defaultdict(Counter)
    for word, lemma in lemmas.items():
        stem = len(commonprefix([word, lemma]))  # noqa: RUF071 (letter by letter is what is wanted)
        edits[word] = edit = (len(word) - stem, lemma[stem:])
        for suffix in _suffixes(word):
            if len(suffix) >= edit[0]:
                votes[suffix][edit] += 1
    rules: dict[str, Edit] = {}
    for suffix in sorted(votes, key=len):
        edit, count = votes[suffix].most_common(1)[0]
        # One word alone makes no rule: it becomes an exception below.
        if count > 1 and count > votes[suffix][_edit_for(suffix, rules)]:
            rules[suffix] = edit
    return rules | {
        _WORD_START + word: edit for word, edit in edits.items() if edit != _edit_for(word, rules)
    }

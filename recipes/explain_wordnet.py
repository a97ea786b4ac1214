"""WordNet 3.0, from Debian's wordnet-base. Its example sentences are a test set, so they are never read."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
_POS_OF_SENSE_KEY = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_AGENTS = {"14", "18"}  # the lexicographers' files of groups and of people
_ENDINGS = {
    "NOUN": [("ies", "y"), ("s", ""), ("es", ""), ("men", "man")],
    "VERB": [("ies", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "ADJ": [("er", "e"), ("er", ""), ("est", "e"), ("est", "")],
    "ADV": [],
}

Key = tuple[str, str]
"""A part of speech, and a sense's offset in its file."""


@dataclass
class Sense:
    pos: str
    is_agent: bool
    words: list[str]
    definition: str
    links: list[tuple[str, Key]]


class WordNet:
    def __init__(self) -> None:
        self._folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
        self.by_key: dict[Key, Sense] = {}
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        """By part of speech, and within it the commonest first."""
        self._irregular: dict[Key, str] = {}
        for pos, name in FILES.items():
            for line in self._lines(f"data.{name}"):
                self.by_key[pos, line[:8]] = _sense(pos, line)
            for word, _, count, *rest in map(str.split, self._lines(f"index.{name}")):
                self.senses[word] += [self.by_key[pos, offset] for offset in rest[-int(count) :]]
            for form, lemma, *_ in map(str.split, self._lines(f"{name}.exc")):
                self._irregular[pos, form] = lemma
        self.uses: Counter[Key] = Counter()
        """How often each word was met in SemCor with each part of speech."""
        for key, _, count in map(str.split, self._lines("cntlist.rev")):
            word, _, kind = key.partition("%")
            self.uses[_POS_OF_SENSE_KEY[kind[0]], word] += int(count)

    def readings(self, form: str) -> list[Key]:
        """Each part of speech and lemma that a form may have, the likeliest first."""
        guesses = []
        for pos, endings in _ENDINGS.items():
            stems = [form.removesuffix(old) + new for old, new in endings if form.endswith(old)]
            guesses += [(pos, lemma) for lemma in (form, self._irregular.get((pos, form), form), *stems)]
        known = [(pos, word) for pos, word in guesses if any(s.pos == pos for s in self.senses.get(word, []))]
        return sorted(dict.fromkeys(known), key=lambda reading: -self.uses[reading])

    def linked(self, sense: Sense, *symbols: str) -> list[Sense]:
        return [self.by_key[key] for symbol, key in sense.links if symbol in symbols]

    def _lines(self, name: str) -> list[str]:
        lines = (self._folder / name).read_text("utf-8").splitlines()
        return [line for line in lines if not line.startswith(" ")]


def _sense(pos: str, line: str) -> Sense:
    entry, _, gloss = line.partition(" | ")
    fields = entry.split()
    first_link = 5 + 2 * int(fields[3], 16)
    links = [
        (fields[at], (_POS[fields[at + 2]], fields[at + 1]))
        for at in range(first_link, first_link + 4 * int(fields[first_link - 1]), 4)
    ]
    words = [word.partition("(")[0] for word in fields[4 : first_link - 1 : 2]]
    return Sense(pos, fields[1] in _AGENTS, words, gloss.partition('"')[0].strip("; "), links)

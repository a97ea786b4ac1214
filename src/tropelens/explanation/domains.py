"""Which domain a word belongs to: the one that lists it, or the one whose words are nearest in meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import Vector, english
from tropelens.visibility.lexicon import key

_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_SUFFIXES = tuple(f".{tag}" for tag in _TAGS.values())

# Chosen by how well each listed word is placed from the others, in the embedded inventory and in small ones.
_SHARPNESS = 16
_FAINT_LIKENESS = 0.6
_TRUST_IN_LIST = 0.7


class Domains:
    def __init__(self, entries: Mapping[str, Sequence[str]]) -> None:
        """An entry is a word, a word with its part of speech (bear.v), or two words (put_out)."""
        self.names = list(entries)
        self._listed: dict[str, list[int]] = defaultdict(list)
        vocabulary, seeds = english(), []
        for domain, listed in enumerate(entries.values()):
            for entry in dict.fromkeys(listed):
                word = entry[:-2] if entry.endswith(_SUFFIXES) else entry
                row = vocabulary.find(word)
                lemma = vocabulary.words[row] if row and "-" not in word else word
                for form in {word, lemma}:
                    self._listed[form + entry[len(word) :]].append(domain)
                if row:
                    seeds.append((row, domain))
        self._rows, self._domains = np.array(seeds, np.intp).reshape(-1, 2).T.copy()
        self._vectors = _SHARPNESS * vocabulary.vectors(self._rows.tolist())
        # A long list should count for more than a short one, but not in proportion.
        self._weights = np.bincount(self._domains, minlength=len(self.names)).clip(1) ** -0.5
        self._in_phrases = {word for entry in self._listed if "_" in entry for word in entry.split("_")}
        self._by_meaning = lru_cache(maxsize=2**14)(self._weigh)
        self._of_word = lru_cache(maxsize=2**14)(self._look_up)

    def chances(self, tree: Tree, word: int) -> Vector:
        """A probability for each domain. They add up to less than 1 for a word that is far from all."""
        token, phrase = tree.tokens[word], None
        if (lemma := token.lemma.lower()) in self._in_phrases:
            following = [*tree.children(word, "compound:prt"), word + 1]
            phrases = [f"{lemma}_{tree.lower(other)}" for other in following]
            phrase = next(filter(self._listed.get, [*phrases, f"{tree.lower(word - 1)}_{lemma}"]), None)
        return self._of_word(token.lemma, token.text, token.pos, phrase)

    def _look_up(self, lemma: str, text: str, pos: str | None, phrase: str | None) -> Vector:
        row, tag = english().find(lemma, text), _TAGS.get(pos or "")
        lemma, text = key(lemma), key(text)
        inflected = [f"{text}.{tag}"] if text != lemma else []  # "born" has left "bear" behind
        forms = ((f"{form}.{tag}", form) for form in (lemma, text, english().words[row]))
        for entries in ([phrase or ""], inflected, *forms):
            if listed := [domain for entry in entries for domain in self._listed.get(entry, ())]:
                break
        chances = self._by_meaning(row)
        if listed:
            named = np.bincount(listed, minlength=len(self.names)) * (chances + 0.05)
            chances = _TRUST_IN_LIST / named.sum() * named + (1 - _TRUST_IN_LIST) * chances
        return np.asarray(chances, np.float32)

    def _weigh(self, row: int) -> Vector:
        """The listed words vote, each as strongly as it is like this one. "None of them" has one vote."""
        if not row:
            return np.zeros(len(self.names), np.float32)
        votes = np.exp(self._vectors @ english().vector(row) - _SHARPNESS * _FAINT_LIKENESS)
        votes[self._rows == row] = 0
        totals = np.bincount(self._domains, votes, len(self.names)) * self._weights
        return np.asarray(totals / (1 + totals.sum()), np.float32)

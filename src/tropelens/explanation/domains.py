"""Which domain a word belongs to: the one that lists it, or the one whose words are nearest in meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import Vector, english
from tropelens.visibility.lexicon import key

_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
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
                word, dot, tag = entry.partition(".")
                row = vocabulary.find(word)
                for form in {word, vocabulary.words[row] or word}:
                    self._listed[form + dot + tag].append(domain)
                if row:
                    seeds.append((row, domain))
        self._rows, self._domains = np.array(seeds, np.intp).reshape(-1, 2).T
        self._vectors = vocabulary.vectors(self._rows.tolist())
        # A long list should count for more than a short one, but not in proportion.
        self._weights = np.bincount(self._domains)[self._domains] ** -0.5
        self._chances = lru_cache(maxsize=2**13)(self._weigh)

    def chances(self, tree: Tree, word: int) -> Vector:
        """A probability for each domain. They add up to less than 1 for a word that is far from all."""
        token = tree.tokens[word]
        lemma, row = key(token.lemma), english().row(token)
        following = [*tree.children(word, "compound:prt"), word + 1]
        phrases = [
            *(f"{lemma}_{tree.lower(other)}" for other in following),
            f"{tree.lower(word - 1)}_{lemma}",
        ]
        tag = _TAGS.get(token.pos or "")
        forms = (lemma, text := key(token.text), english().words[row])
        inflected = [f"{text}.{tag}"] if text != lemma else []  # "born" has left "bear" behind
        for entries in (phrases, inflected, *((f"{form}.{tag}", form) for form in forms)):
            if listed := tuple(domain for entry in entries for domain in self._listed.get(entry, ())):
                break
        return self._chances(row, listed)

    def _weigh(self, row: int, listed: tuple[int, ...]) -> Vector:
        likeness = self._vectors @ english().vectors([row])[0]
        votes = np.exp(_SHARPNESS * (likeness - _FAINT_LIKENESS)) * self._weights * (self._rows != row)
        chances = np.bincount(self._domains, votes * bool(row), len(self.names)) / (1 + votes.sum())
        if listed:
            named = np.bincount(listed, minlength=len(self.names)) * (chances + 0.05)
            chances = _TRUST_IN_LIST * named / named.sum() + (1 - _TRUST_IN_LIST) * chances
        return chances.astype(np.float32)

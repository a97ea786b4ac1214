"""From two words as they were typed to their relation and their lemmas."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from tropelens.detect.detector import Detector, load
from tropelens.detect.folder import LEMMAS, find_model
from tropelens.document import Token, is_word
from tropelens.pairs.queries import SUBJECT_FIRST, Query, relation_named
from tropelens.pairs.space import Space
from tropelens.pairs.vectors import JOINER, phrase_key, word_key
from tropelens.text.lemmas import Lemmatiser
from tropelens.text.pairs import ADJECTIVE, OBJECT, SUBJECT

_LONGEST_WORD = 100
_PUNCTUATION = ".,;:!?\"'()"


class Lemmas(NamedTuple):
    predicate: str
    """The verb or adjective, as the space has it. Empty if the query was not two words."""
    noun: str
    relation: str | None
    plain_predicate: str
    """The same, except that a participle stays one."""

    @property
    def keys(self) -> tuple[str, str, str]:
        return self.predicate, self.noun, phrase_key(self.predicate, self.noun)


NOT_A_PAIR = Lemmas("", "", None, "")


class PairLemmatiser:
    def __init__(self, space: Space, threads: int | None = None) -> None:
        self._space, self._threads = space, threads
        self._rules = Lemmatiser.load(find_model("base") / LEMMAS)
        self._lemma = lru_cache(maxsize=2**17)(self._look_up)

    @cached_property
    def detector(self) -> Detector:
        """Loaded only when it is needed, as for a pair whose relation is not given."""
        return load(threads=self._threads)

    def __call__(self, queries: Sequence[Query]) -> list[Lemmas]:
        untold = dict.fromkeys(
            (word1, word2)
            for word1, word2, relation, _ in queries
            if not relation and self._lemma(word1, "NOUN")[0] and self._lemma(word2, "NOUN")[0]
        )
        tagged = self.detector.scan_tokens([list(map(_plain, words)) for words in untold]) if untold else []
        guesses = {words: self._guess(*found.tokens) for words, found in zip(untold, tagged, strict=True)}
        return [
            self._lemmas(word1, word2, relation_named(relation) if relation else guesses.get((word1, word2)))
            for word1, word2, relation, _ in queries
        ]

    def _lemmas(self, word1: str, word2: str, relation: str | None) -> Lemmas:
        if relation == SUBJECT_FIRST:
            word1, word2, relation = word2, word1, SUBJECT
        predicate, plain = self._lemma(word1, "ADJ" if relation == ADJECTIVE else "VERB")
        noun, _ = self._lemma(word2, "NOUN")
        return Lemmas(predicate, noun, relation, plain) if predicate and noun else NOT_A_PAIR

    def _look_up(self, typed: str, pos: str) -> tuple[str, str]:
        if len(typed) > _LONGEST_WORD or len(typed.split()) != 1 or not is_word(typed):
            return "", ""
        word = _plain(typed)
        forms = [self._rules.lemma(word, pos), word]
        lemma = self._known(forms) or forms[0]
        if pos == "ADJ":  # a tagger takes many participles for verbs, and so the space has only those
            return self._known([*forms, self._rules.lemma(word, "VERB")]) or lemma, lemma
        return lemma, lemma

    def _known(self, forms: list[str]) -> str | None:
        return next(
            (form for form in forms if form in (self._space.linguistic.index or self._space.visual)), None
        )

    def _guess(self, first: Token, second: Token) -> str:
        if first.pos == "ADJ" or (first.dep == "amod" and first.text != first.lemma):
            return ADJECTIVE
        if (first.pos == "VERB") != (second.pos == "VERB"):
            return OBJECT if first.pos == "VERB" else SUBJECT_FIRST
        # Out of context, many verbs look like nouns. Take the word that is more often a predicate.
        shares = [self._predicate_share(token.text) for token in (first, second)]
        return SUBJECT_FIRST if shares[1] > shares[0] else OBJECT

    def _predicate_share(self, word: str) -> float:
        predicates, nouns = self._roles
        as_verb, as_noun = predicates[self._lemma(word, "VERB")[0]], nouns[self._lemma(word, "NOUN")[0]]
        return as_verb / (as_verb + as_noun + 1)

    @cached_property
    def _roles(self) -> tuple[Counter[str], Counter[str]]:
        phrases = [key.partition(JOINER) for key in self._space.linguistic.keys[:200_000] if JOINER in key]
        return Counter(phrase[0] for phrase in phrases), Counter(phrase[2] for phrase in phrases)


def _plain(word: str) -> str:
    return word_key(word).strip(_PUNCTUATION)

"""Literal words that could stand in a metaphor's place: a language model proposes, the detector filters."""

from collections.abc import Iterable
from dataclasses import replace
from heapq import nlargest
from itertools import islice
from pathlib import Path

from tropelens.detect.detector import Detector, load
from tropelens.document import Token
from tropelens.explanation.explainer import Explanation
from tropelens.explanation.vocabulary import english
from tropelens.text.words import split_words
from tropelens.visibility.lexicon import key

LANGUAGE_MODEL = "distilbert/distilroberta-base"
PARAPHRASES = 5
_JUDGED = 12
_CONTEXT_WORDS = 20
_ALSO_PAST = set(
    "beat burst cast come cost cut hit hurt let put run set shed shut split spread thrust".split()
)

# In units of the language model's log probability. Chosen on MUNCH's items from the development texts.
_LIKENESS_WEIGHT = 4.0
_METAPHOR_COST = 2.0
_OTHER_POS_COST = 2.0


class Paraphraser:
    """Needs the `paraphrase` extra. `language_model` is a Hugging Face name or a folder."""

    def __init__(self, detector: Detector | None = None, language_model: str | Path | None = None) -> None:
        from tropelens.explanation.proposals import LanguageModel

        self.language_model = LanguageModel(language_model or LANGUAGE_MODEL)
        self._detector = detector or load()

    def __call__(self, explanation: Explanation) -> Explanation:
        """The explanation with its paraphrases filled in."""
        start, end = (offset - explanation.sentence_start for offset in (explanation.start, explanation.end))
        before, after = explanation.sentence[:start], explanation.sentence[end:]
        return replace(explanation, paraphrases=self.paraphrase(before, explanation.text, after))

    def paraphrase(self, before: str, word: str, after: str) -> tuple[str, ...]:
        """For `word` between the two parts of its sentence, best first."""
        merits = shortlist(word, self.language_model.propose(before, word, after))
        original, judged = self.judge(before, word, after, merits)
        best = choose(original, judged, merits)
        return tuple(token.text.capitalize() if word.istitle() else token.text for token in best)

    def judge(self, before: str, word: str, after: str, others: Iterable[str]) -> tuple[Token, list[Token]]:
        """The detector's view of the word, and of each of the others in its place."""
        left = [before[start:end] for start, end in split_words(before)][-_CONTEXT_WORDS:]
        right = [after[start:end] for start, end in islice(split_words(after), _CONTEXT_WORDS)]
        scanned = self._detector.scan_tokens([*left, other, *right] for other in (word, *others))
        original, *judged = (sentence.tokens[len(left)] for sentence in scanned)
        return original, judged


def shortlist(word: str, proposals: dict[str, float]) -> dict[str, float]:
    """The real words that best fit the place and keep the meaning, with their merits."""
    vocabulary = english()
    row = vocabulary.find(word)
    rows = {other: found for other in proposals if (found := vocabulary.find(other)) not in {0, row}}
    likeness = vocabulary.vectors(list(rows.values())) @ vocabulary.vector(row)
    merits = {
        other: proposals[other] + _LIKENESS_WEIGHT * like
        for other, like in zip(rows, likeness.tolist(), strict=True)
    }
    return dict(nlargest(_JUDGED, merits.items(), key=lambda item: item[1]))


def choose(
    original: Token, judged: list[Token], merits: dict[str, float], metaphor_cost: float = _METAPHOR_COST
) -> list[Token]:
    """A metaphorical word is marked down and not struck out: often no literal one says the same."""
    barred = {original.lemma, *english().related(english().row(original), "opposites")}

    def merit(token: Token) -> float:
        return (
            merits[token.text] - metaphor_cost * token.score - _OTHER_POS_COST * (token.pos != original.pos)
        )

    fitting = [
        token
        for token in judged
        if token.lemma not in barred and (token.pos != original.pos or _forms(token) & _forms(original))
    ]
    return nlargest(PARAPHRASES, fitting, key=merit)


def _forms(token: Token) -> set[str]:
    """The inflections that a noun or verb may be in, as far as its spelling shows."""
    text = key(token.text)
    if token.pos not in {"NOUN", "VERB"} or text == token.lemma:
        return {"plain", "past"} if text in _ALSO_PAST else {"plain"}
    if token.pos == "NOUN" or text.endswith("s"):
        return {"-s"}
    return {"-ing" if text.endswith("ing") else "past"}

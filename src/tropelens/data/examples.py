"""Sentences to learn from."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from tropelens.document import Sentence


class Parse(NamedTuple):
    """A sentence's Universal Dependencies analysis, a value for each word. The root is its own head."""

    lemmas: list[str]
    pos: list[str]
    heads: list[int]
    relations: list[str]

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        """A model's own analysis, with UD's catch-alls for what it left open."""
        tokens = sentence.tokens
        return cls(
            [token.lemma for token in tokens],
            [token.pos or "X" for token in tokens],
            [index if token.head is None else token.head for index, token in enumerate(tokens)],
            [token.dep or "dep" for token in tokens],
        )


@dataclass(frozen=True)
class Example:
    words: list[str]
    labels: list[float | None]
    """1 for a metaphor, 0 for a literal word, a teacher's probability, or None where nobody has judged."""
    parse: Parse | None = None

"""Sentences to learn from."""

import math
import random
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


class Split(NamedTuple):
    train: list[Example]
    development: list[Example]


def hold_out(examples: list[Example], seed: int, parts: int = 10) -> Split:
    """One in `parts` of the labelled sentences becomes development data. No sentence is on both sides."""
    sentences = sorted({tuple(e.words) for e in examples if any(label is not None for label in e.labels)})
    held = set(random.Random(seed).sample(sentences, math.ceil(len(sentences) / parts)))
    return Split(
        [example for example in examples if tuple(example.words) not in held],
        [example for example in examples if tuple(example.words) in held],
    )

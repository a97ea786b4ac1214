"""The results of a scan, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from html import escape
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from tropelens.errors import needs_extra

if TYPE_CHECKING:
    import pandas

CONTENT_POS = frozenset({"NOUN", "VERB", "ADJ", "ADV"})


def is_word(text: str) -> bool:
    """Whether a token holds a letter or a digit, unlike a punctuation mark."""
    return any(map(str.isalnum, text))


@dataclass(slots=True)
class Token:
    """A word or a punctuation mark. `start` and `end` count code points in the document's text."""

    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    """The Universal POS tag; None from a model that was trained without syntax."""
    head: int | None
    """The index of the syntactic head in the sentence; None for the root, and when unknown."""
    dep: str | None
    """The Universal Dependencies relation to the head; None when unknown."""
    visibility: int
    """1 for a word found in picture captions, -1 for one found only in other text, else 0."""
    score: float
    """The probability that the word is used metaphorically."""
    is_metaphor: bool
    """MIPVU's decision, which counts prepositions and other function words too."""

    @property
    def is_word(self) -> bool:
        return is_word(self.text)

    def is_marked(self, all_words: bool = False) -> bool:
        """Whether displays highlight it: a metaphorical content word or, with `all_words`, any metaphor."""
        return self.is_metaphor and (all_words or self.pos is None or self.pos in CONTENT_POS)


TOKEN_FIELDS = tuple(part.name for part in fields(Token))
token_values = attrgetter(*TOKEN_FIELDS)


@dataclass(slots=True)
class Sentence:
    text: str
    start: int
    end: int
    tokens: list[Token] = field(repr=False)

    @property
    def metaphors(self) -> list[Token]:
        """The metaphorical nouns, verbs, adjectives and adverbs."""
        return [token for token in self.tokens if token.is_marked()]

    def _repr_html_(self) -> str:
        return _html(self.text, self.metaphors, self.start)


@dataclass(slots=True)
class Document:
    text: str
    sentences: list[Sentence] = field(repr=False)
    model: str
    threshold: float
    name: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def tokens(self) -> list[Token]:
        """Every token, punctuation included."""
        return [token for sentence in self.sentences for token in sentence.tokens]

    @property
    def metaphors(self) -> list[Token]:
        """The metaphorical nouns, verbs, adjectives and adverbs."""
        return [token for sentence in self.sentences for token in sentence.metaphors]

    def to_pandas(self) -> "pandas.DataFrame":
        """A row a token: the index of its `sentence`, its `position` there, and the token's fields."""
        with needs_extra("pandas"):
            import pandas
        rows = [
            (number, position, *token_values(token))
            for number, sentence in enumerate(self.sentences)
            for position, token in enumerate(sentence.tokens)
        ]
        frame = pandas.DataFrame(rows, columns=["sentence", "position", *TOKEN_FIELDS])
        frame.attrs = {"doc": self.name, "model": self.model, "threshold": self.threshold}
        return frame.astype({"head": "Int64"})

    def _repr_html_(self) -> str:
        return _html(self.text, self.metaphors)


def runs(text: str, marked: list[Token], offset: int = 0) -> Iterator[tuple[str, Token | None]]:
    """Cut `text`, which starts at `offset`, into the marked tokens and the stretches around them."""
    position = 0
    for token in marked:
        yield text[position : token.start - offset], None
        yield token.text, token
        position = token.end - offset
    yield text[position:], None


def _html(text: str, marked: list[Token], offset: int = 0) -> str:
    body = "".join(
        f'<mark title="{token.score:.2f}">{escape(run)}</mark>' if token else escape(run)
        for run, token in runs(text, marked, offset)
    )
    # The classes stop a notebook from typesetting whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">{body}</div>'

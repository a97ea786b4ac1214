"""A verb in its sentence, as a user names it: by its index or by its spelling, alone or in a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from tropelens.document import is_word
from tropelens.errors import TropelensError
from tropelens.evaluation.benchmarks import Item
from tropelens.labels.tables import in_row, target_rows
from tropelens.readers.formats import read_table
from tropelens.text.words import split_words
from tropelens.visibility.lexicon import key

LONGEST_SENTENCE = 1000


class Target(NamedTuple):
    sentence: str
    position: int
    """Among the user's words."""
    tokens: tuple[str, ...]
    """With punctuation and clitics set apart, as in the corpora."""
    token: int

    @classmethod
    def of(cls, sentence: str | Sequence[str], verb: int | str) -> Self:
        """A string is split at spaces. `verb` is an index from 0, or a word that occurs once."""
        words = sentence.split() if isinstance(sentence, str) else list(sentence)
        tokens = [(n, word[start:end]) for n, word in enumerate(words) for start, end in split_words(word)]
        if len(tokens) > LONGEST_SENTENCE:
            raise TropelensError(f"the sentence has {len(tokens):,} words. The most is {LONGEST_SENTENCE:,}.")
        token = _by_spelling(tokens, verb) if isinstance(verb, str) else _by_index(tokens, verb, words)
        return cls(" ".join(words), tokens[token][0], tuple(text for _, text in tokens), token)

    def item(self, is_metaphor: bool = False) -> Item:
        return Item(self.tokens, self.token, is_metaphor)


def read_targets(path: Path) -> Iterator[tuple[Target, bool | None]]:
    """Each row's verb, and its label if it has one."""
    records = list(read_table(path))
    try:
        for number, (words, indexes, label) in enumerate(
            target_rows(records[0] if records else {}, records), 1
        ):
            try:
                yield Target.of(words, indexes.start), label
            except TropelensError as error:
                raise ValueError(in_row(number, error)) from error
    except ValueError as error:
        raise TropelensError(f"{path}, {error}") from error


def _by_index(tokens: list[tuple[int, str]], index: int, words: list[str]) -> int:
    if not 0 <= index < len(words):
        raise TropelensError(
            f"the index {index} is not that of a word. "
            f"The sentence has {len(words)} words, counted from 0 and split at spaces."
        )
    for number, (word, text) in enumerate(tokens):
        if word == index and is_word(text):
            return number
    raise TropelensError(f"the index {index} is that of {words[index]!r}, which is not a word.")


def _by_spelling(tokens: list[tuple[int, str]], verb: str) -> int:
    found = [n for n, (_, text) in enumerate(tokens) if is_word(text) and key(text) == key(verb)]
    if not found:
        raise TropelensError(f"the sentence has no word {verb!r}. Spell the verb as it stands there.")
    if len(found) > 1:
        indexes = " or ".join(str(tokens[number][0]) for number in found)
        raise TropelensError(f"{verb!r} is in the sentence more than once. Give its index: {indexes}.")
    return found[0]

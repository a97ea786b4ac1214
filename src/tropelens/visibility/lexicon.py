"""The visibility lexicon: words of picture captions against words of a neutral reference corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tropelens.document import is_word
from tropelens.files import read_versioned, write_versioned
from tropelens.text.forms import plain_form
from tropelens.text.words import split_words

FORMAT = 1


@dataclass(frozen=True, repr=False)
class Lexicon:
    """How often each word, in lower case and not lemmatised, occurs in the two corpora."""

    captions: dict[str, int] = field(default_factory=dict)
    reference: dict[str, int] = field(default_factory=dict)
    stopwords: frozenset[str] = frozenset()

    def frequency(self, word: str) -> int:
        """In both corpora together."""
        word = key(word)
        return self.reference.get(word, 0) + self.captions.get(word, 0)

    def visibility(self, word: str) -> int:
        """0 for a stopword; else 1 if captions use the word, -1 if only the reference does, 0 if neither."""
        word = key(word)
        if word in self.stopwords:
            return 0
        if word in self.captions:
            return 1
        return -1 if word in self.reference else 0

    @classmethod
    def build(cls, captions: Iterable[str], reference: Iterable[str], stopwords: Iterable[str]) -> Self:
        """Count the words of two collections of texts."""
        return cls(count_words(captions), count_words(reference), frozenset(count_words(stopwords)))

    def save(self, path: Path) -> None:
        write_versioned(path, FORMAT, vars(self) | {"stopwords": sorted(self.stopwords)})

    @classmethod
    def load(cls, path: Path) -> Self:
        content = read_versioned(path, FORMAT, ("captions", "reference", "stopwords"))
        return cls(content["captions"], content["reference"], frozenset(content["stopwords"]))


def count_words(texts: Iterable[str]) -> dict[str, int]:
    """Punctuation is left out, which gives it visibility 0."""
    chunks: Counter[str] = Counter()
    for text in texts:
        for line in text.splitlines():  # never all the words of a large file at once
            chunks.update(line.split())
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():  # segmenting each distinct chunk once is many times faster
        for start, end in split_words(chunk):
            counts[key(chunk[start:end])] += count
    return {word: counts[word] for word in sorted(counts) if is_word(word)}


def key(word: str) -> str:
    """The form under which a word is filed."""
    return plain_form(word).lower()

"""Lining up the labels that several people gave to the same words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tropelens.document import CONTENT_POS, Token
from tropelens.labels.base import Labelled
from tropelens.stats.agreement import Agreement, Floats, Groups, cohen_kappa, fleiss_kappa, krippendorff_alpha
from tropelens.text.forms import plain_form


class Place(NamedTuple):
    document: Labelled
    sentence: int
    token: Token


@dataclass(frozen=True)
class Alignment:
    coders: list[str]
    places: list[Place]
    """Where each word is in the first file that has it."""
    labels: Floats
    groups: Groups

    @property
    def judged_by(self) -> Groups:
        """The number of coders of each word."""
        return np.asarray(np.isfinite(self.labels).sum(1))

    def coefficients(self) -> Iterator[tuple[str, list[str], Agreement]]:
        """Each with its name, and those of the coders that it is about."""
        for pair in map(list, combinations(range(len(self.coders)), 2)):
            yield (
                "cohen_kappa",
                [self.coders[i] for i in pair],
                cohen_kappa(self.labels[:, pair], self.groups),
            )
        yield "fleiss_kappa", self.coders, fleiss_kappa(self.labels, self.groups)
        yield "krippendorff_alpha", self.coders, krippendorff_alpha(self.labels, self.groups)

    def disagreements(self) -> Iterator[tuple[Place, list[int | None]]]:
        for row in np.flatnonzero((self.labels == 0).any(1) & (self.labels == 1).any(1)):
            yield self.places[row], [None if np.isnan(label) else int(label) for label in self.labels[row]]


def align(coders: Mapping[str, Sequence[Labelled]], content_words: bool = False) -> Alignment:
    """Two words are the same if they are at the same place in the same sentence, spaces and quotes aside.

    So the files may differ in format, order and extent. Punctuation is left out: all would agree on it.
    """
    shared_names = set.intersection(*({document.name for document in own} for own in coders.values()))
    sentences: dict[tuple[str, str], int] = {}
    rows: dict[tuple[int, ...], int] = {}
    places: list[Place] = []
    groups, cells, function_words = [], [], set()
    for column, documents in enumerate(coders.values()):
        repeats: Counter[tuple[int, ...]] = Counter()
        for document in documents:
            name = document.name if document.name in shared_names else ""
            for number, sentence in enumerate(document.sentences):
                forms = [plain_form(token.text).replace("'", '"') for token in sentence.tokens]
                group, offset = sentences.setdefault((name, "".join(forms)), len(sentences)), 0
                for token, form in zip(sentence.tokens, forms, strict=True):
                    word, offset = (group, offset, len(form)), offset + len(form)
                    if (label := document.label(token)) is None or not token.is_word:
                        continue
                    repeats[word] += 1
                    row = rows.setdefault((*word, repeats[word]), len(rows))
                    if row == len(places):
                        places.append(Place(document, number, token))
                        groups.append(group)
                    if token.pos and token.pos not in CONTENT_POS:
                        function_words.add(row)
                    cells.append((row, column, label))
    labels = np.full((len(rows), len(coders)), np.nan)
    for row, column, label in cells:
        if not (content_words and row in function_words):
            labels[row, column] = label
    return Alignment(list(coders), places, labels, np.array(groups, dtype=int))

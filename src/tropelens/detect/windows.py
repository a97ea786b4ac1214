"""A sentence as the network's input: one window or, if it is long, several that overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tropelens.encoders.pieces import Pieces
from tropelens.text.forms import Casing, casing, is_headline, plain_form
from tropelens.visibility import Lexicon

WINDOW = 160
"""The most subword pieces in a window. Training sentences are seldom longer."""
MARGIN = 24
"""The pieces at a cut edge of a window that serve only as context."""


class Window(NamedTuple):
    words: range
    """The indexes in the sentence of the words that the network reads."""
    kept: range
    """Those whose results are taken from this window."""
    inputs: dict[str, NDArray[np.int64]]
    """For each piece, `ids` and `visibility`; for each word, its `first` and `last` piece and `casing`."""


class Windower:
    def __init__(self, pieces: Pieces, lexicon: Lexicon) -> None:
        self.pieces = pieces
        self.lexicon = lexicon

    def windows(self, words: Sequence[str]) -> list[Window]:
        forms = [plain_form(word) for word in words]
        if is_headline(forms):
            forms = [form.lower() for form in forms]
            casings = [Casing.UNKNOWN] * len(forms)
        else:
            casings = [casing(form) for form in forms]
        pieces = [self.pieces.of(form) for form in forms]
        return [
            Window(read, kept, self._inputs(read, forms, pieces, casings))
            for read, kept in _cut([0, *accumulate(map(len, pieces))])
        ]

    def _inputs(
        self, read: range, forms: list[str], pieces: list[list[int]], casings: list[Casing]
    ) -> dict[str, NDArray[np.int64]]:
        ids = list(self.pieces.opening)
        visibility = [0] * len(ids)
        first, last = [], []
        for index in read:
            first.append(len(ids))
            ids += pieces[index]
            last.append(len(ids) - 1)
            visibility += [self.lexicon.visibility(forms[index])] * len(pieces[index])
        columns = {
            "ids": ids + self.pieces.closing,
            "visibility": visibility + [0] * len(self.pieces.closing),
            "first": first,
            "last": last,
            "casing": casings[read.start : read.stop],
        }
        return {name: np.array([column], dtype=np.int64) for name, column in columns.items()}


def _cut(offsets: list[int]) -> Iterator[tuple[range, range]]:
    """The words to read and to keep in each window, given the number of pieces before each word."""
    count, done = len(offsets) - 1, 0
    while done < count:
        start = bisect_left(offsets, offsets[done] - MARGIN)
        stop = bisect_right(offsets, offsets[start] + WINDOW) - 1
        keep_to = count if stop == count else bisect_right(offsets, offsets[stop] - MARGIN) - 1
        yield range(start, stop), range(done, keep_to)
        done = keep_to

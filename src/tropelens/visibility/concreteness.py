"""How concrete a corpus is, by a list of rated words."""

from collections.abc import Container, Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tropelens.errors import TropelensError
from tropelens.readers.formats import read_table
from tropelens.readers.table import plain_cells
from tropelens.visibility.lexicon import Lexicon, key

_RATING_COLUMNS = ("concm", "concreteness", "conc", "cnc", "rating")


class Level(NamedTuple):
    words_inside: int
    mean_inside: float
    words_outside: int
    mean_outside: float
    level: float
    """Diff/Range%: the difference of the two means, as a percentage of the ratings' range."""


def concreteness_level(vocabulary: Container[str], ratings: Mapping[str, float]) -> Level:
    inside = [rating for word, rating in ratings.items() if word in vocabulary]
    outside = [rating for word, rating in ratings.items() if word not in vocabulary]
    if not (inside and outside and (spread := max(ratings.values()) - min(ratings.values()))):
        raise TropelensError("A level needs ratings that differ, of words both in the corpus and not in it.")
    means = fmean(inside), fmean(outside)
    return Level(len(inside), means[0], len(outside), means[1], 100 * (means[0] - means[1]) / spread)


def corpora_of(lexicon: Lexicon) -> dict[str, set[str]]:
    """The four vocabularies of the paper's Table 1."""
    captions, reference = set(lexicon.captions), set(lexicon.reference)
    return {
        "captions": captions,
        "reference": reference,
        "reference only": reference - captions,
        "both": reference & captions,
    }


def read_ratings(path: Path) -> dict[str, float]:
    """Entries of several words, which no vocabulary holds, and entries without a rating are left out."""
    ratings = {}
    for record in read_table(path):
        cells = plain_cells(record)
        column = next((name for name in _RATING_COLUMNS if name in cells), None)
        if column is None or "word" not in cells:
            raise TropelensError(f"{path}: a list of ratings needs the columns word and concreteness.")
        word, rating = cells["word"], cells[column].replace(",", ".")
        if len(word.split()) == 1 and rating.lower() not in {"", "na", "nan"}:
            try:
                ratings[key(word)] = float(rating)
            except ValueError as error:
                raise TropelensError(
                    f"{path}: the rating of {word!r}, {rating!r}, is not a number."
                ) from error
    return ratings

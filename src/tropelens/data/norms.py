"""Concreteness ratings: those of Brysbaert et al. (2014), the MRC database's, or the user's own."""

from pathlib import Path

from tropelens.data.catalogue import fetch
from tropelens.visibility.concreteness import read_ratings

_PUBLIC = {"40k": "norms/Concreteness_ratings_Brysbaert_et_al_BRM.txt", "mrc": "norms/mrc.csv"}


def load_ratings(name: str) -> dict[str, float]:
    """`40k`, `mrc`, or the path of a table."""
    public = _PUBLIC.get(name.lower())
    return read_ratings(fetch(public) if public else Path(name))

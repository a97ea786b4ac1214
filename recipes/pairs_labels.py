"""The pairs that the embedded thresholds and `best` are fitted on, and those that are kept for testing."""

from pathlib import Path

from tropelens.data.pairs import LabelledPair, draw_development, read_moh, read_tsv_train, without
from tropelens.text.pairs import OBJECT, SUBJECT


def split_moh() -> tuple[list[LabelledPair], list[LabelledPair]]:
    """80 development pairs, as in the paper, and the 567 test pairs."""
    pairs = read_moh()
    drawn = draw_development(pairs, seed=0)
    return [pairs[place] for place in drawn], [pair for place, pair in enumerate(pairs) if place not in drawn]


def read_own_verbs() -> list[LabelledPair]:
    """Model-labelled, and without any pair that MOH has too."""
    lines = Path(__file__).with_name("pairs_verbs.txt").read_text("utf-8").splitlines()
    rows = (map(str.strip, line.split("|")) for line in lines if not line.startswith("#"))
    pairs = [
        LabelledPair(verb, noun, OBJECT if role == "o" else SUBJECT, is_metaphor)
        for verb, role, literal, metaphorical in rows
        for is_metaphor, nouns in ((False, literal), (True, metaphorical))
        for noun in nouns.split()
    ]
    return without(pairs, read_moh())


def development_pairs() -> list[LabelledPair]:
    development, test = split_moh()
    return read_tsv_train() + without(development, test) + read_own_verbs()

"""The items that the classifier learns from: VUA's verbs, or the user's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tropelens.data.catalogue import fetch_rows
from tropelens.data.examples import Example, hold_out
from tropelens.data.vua import DEVELOPMENT_TEXTS, was_annotated
from tropelens.errors import TropelensError
from tropelens.evaluation.benchmarks import Item
from tropelens.verbs.targets import read_targets


class Split(NamedTuple):
    """Item numbers."""

    train: list[int]
    development: list[int]


def vua_training_rows() -> list[dict[str, str]]:
    path = "labelled/vua_verb/VUA_formatted_{}.csv"
    return [row for part in ("train", "val") for row in fetch_rows(path.format(part), "latin-1")]


def vua_verbs() -> tuple[list[Item], Split]:
    """The published `val` file shares its sentences with `train`, so whole texts are held out of the two."""
    items: list[Item] = []
    split = Split([], [])
    for row in vua_training_rows():
        if was_annotated(row["text_idx"], row["sentence_idx"]):
            (split.development if row["text_idx"] in DEVELOPMENT_TEXTS else split.train).append(len(items))
            items.append(Item(tuple(row["sentence"].split()), int(row["verb_idx"]), row["label"] == "1"))
    return items, split


def own_verbs(path: Path, seed: int) -> tuple[list[Item], Split]:
    """Rows with a blank label are left out."""
    targets = read_targets(path)
    items = [target.item(bool(label)) for target, label in targets if label is not None]
    if not items:
        raise TropelensError(f"{path}: no verb has a label, in a column called label.")
    if len({item.is_metaphor for item in items}) == 1:
        raise TropelensError(
            f"{path}: every label is {int(items[0].is_metaphor)}, so there is only one class. "
            "Training needs both metaphorical (1) and literal (0) verbs."
        )
    split = held_out(items, range(len(items)), seed)
    if len({items[number].is_metaphor for number in split.train}) < 2:
        raise TropelensError(
            f"{path}: there are too few sentences. With a tenth held out, training does not see both classes."
        )
    return items, split


def held_out(items: Sequence[Item], numbers: Sequence[int], seed: int) -> Split:
    """A tenth of these items' sentences become development data."""
    examples = [Example(list(items[number].words), [0.0]) for number in numbers]
    held = {tuple(example.words) for example in hold_out(examples, seed).development}
    return Split(
        [number for number in numbers if items[number].words not in held],
        [number for number in numbers if items[number].words in held],
    )

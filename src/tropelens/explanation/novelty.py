"""How fresh a metaphor is: a linear model of the word and its surroundings, fitted to crowd ratings."""

import math
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from tropelens.document import CONTENT_POS
from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import FOLDER, PARTS_OF_SPEECH, Vector, english
from tropelens.files import read_versioned, write_versioned

FORMAT = 1
WEIGHTS = FOLDER / "novelty.json"
_NEAR = 8
_DIGITS = 3


def novelty(tree: Tree, word: int) -> float:
    """Nobody rated function words, which are as worn as words get."""
    token = tree.tokens[word]
    if token.pos not in {*CONTENT_POS, "PROPN", None} or english().is_function_word(token):
        return -1.0
    return round(min(max(float(features(tree, word) @ _weights()), -1.0), 1.0), _DIGITS)


def features(tree: Tree, word: int) -> Vector:
    """The detector's score is not among them, so that the weights hold for any detector."""
    vocabulary, token = english(), tree.tokens[word]
    around = tree.tokens[max(0, word - _NEAR) : word + _NEAR + 1]
    others = [vocabulary.row(other) for other in around if other is not token and other.pos in CONTENT_POS]
    row = vocabulary.row(token)
    vector = vocabulary.vector(row)
    facts = [
        *_word_facts(row, token.pos),
        row == 0,
        min(len(token.text), 15) / 5,
        "-" in token.text,
        token.text.lower() != token.lemma.lower(),
        sum(vector.dot(vocabulary.vector(other)) for other in others) / max(1, len(others)),
        *(bool(tree.children(word, relation)) for relation in ("compound:prt", "cop", "obj", "nmod")),
        1,
    ]
    return np.concatenate([np.array(facts, np.float32), vector])


@lru_cache(maxsize=2**14)
def _word_facts(row: int, pos: str | None) -> tuple[float, ...]:
    record = english().records[row]
    senses, uses = record["senses"].tolist(), record["uses"].tolist()
    part = PARTS_OF_SPEECH.index(pos) if pos in PARTS_OF_SPEECH else uses.index(max(uses))
    return (
        *(float(record[name]) for name in ("written", "spoken", "concreteness", "caption_share")),
        *map(math.log1p, (sum(senses), senses[part], sum(uses), uses[part])),
        *(part == other for other in range(len(PARTS_OF_SPEECH))),
    )


def save_weights(weights: Vector, path: Path = WEIGHTS) -> None:
    write_versioned(path, FORMAT, {"weights": [round(weight, 5) for weight in weights.tolist()]})


@cache
def _weights() -> Vector:
    return np.array(read_versioned(WEIGHTS, FORMAT, ("weights",))["weights"], np.float32)

"""The default method: the detector reads a pair in short sentences, and its scores join the word vectors."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tropelens.detect.detector import Detector
from tropelens.files import read_versioned, write_versioned
from tropelens.pairs.lemmas import Lemmas
from tropelens.pairs.measures import cosine
from tropelens.pairs.space import EMBEDDED
from tropelens.pairs.vectors import ABSENT, Floats, Vectors
from tropelens.text.pairs import ADJECTIVE, OBJECT, SUBJECT

FORMAT = 1
STACK = "best.json"
# The detector learned from sentences, and misreads two bare words.
_WITH_OBJECT, _WITH_SUBJECT = "They {predicate} the {noun} .", "The {noun} will {predicate} ."
_FRAMES = {
    ADJECTIVE: ("the {predicate} {noun}", "The {noun} is {predicate} ."),
    OBJECT: (_WITH_OBJECT, _WITH_SUBJECT),
    SUBJECT: (_WITH_SUBJECT, _WITH_OBJECT),
}
_SUREST = 1 - 1e-4


class Features(NamedTuple):
    """A row for each pair, with NaN for what is missing."""

    readings: Floats
    """The detector's scores, by frame and then for the predicate and the noun."""
    predicates: Floats
    """Unit vectors."""
    nouns: Floats

    @classmethod
    def of(cls, pairs: Sequence[Lemmas], vectors: Vectors, detector: Detector) -> Self:
        return cls(
            _readings(pairs, detector),
            unit_vectors(vectors, [pair.predicate for pair in pairs]),
            unit_vectors(vectors, [pair.noun for pair in pairs]),
        )

    def inputs(self, concreteness: Sequence[float]) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The columns that each method weighs, scaled alike, and those that mean something to a reader."""
        sure = self.readings.clip(1 - _SUREST, _SUREST)
        odds = np.log(sure / (1 - sure)) / 3
        read = np.column_stack([odds.reshape(len(odds), -1), odds.max(2)])
        *weights, intercept = concreteness
        predicate, noun = (rows @ np.array(weights) + intercept for rows in (self.predicates, self.nouns))
        wordcos = cosine(self.predicates, self.nouns)
        known = [5 * wordcos, predicate - 3, noun - 3, (predicate - 3) * (noun - 3)]
        stacked = np.column_stack([read, *known, 1.5 * self.predicates, 1.5 * self.nouns])
        evidence = {"wordcos": wordcos, "predicate-concreteness": predicate, "noun-concreteness": noun}
        return {"best": stacked, "detector": read}, evidence


@dataclass(frozen=True)
class Stack:
    """Linear models, each a list of weights that ends in its intercept."""

    detector: str
    """The fingerprint of the model whose scores these were fitted on."""
    concreteness: list[float]
    """From a word's unit vector to its rating, between 1 for abstract and 5 for concrete."""
    weights: dict[str, dict[str, list[float]]]
    """For each method, those for a "verb" and for an "adjective"."""

    def score(
        self, pairs: Sequence[Lemmas], vectors: Vectors, detector: Detector
    ) -> tuple[dict[str, Floats], dict[str, dict[str, Floats]]]:
        """The probabilities from `best` and from its stand-in, and the evidence for each."""
        inputs, evidence = Features.of(pairs, vectors, detector).inputs(self.concreteness)
        kinds = ["adjective" if pair.relation == ADJECTIVE else "verb" for pair in pairs]
        scores = {}
        for method, columns in inputs.items():
            weights = np.array([self.weights[method][kind] for kind in kinds])
            scores[method] = 1 / (1 + np.exp(-(columns * weights[:, :-1]).sum(1) - weights[:, -1]))
        alone = {"detector": scores["detector"]}
        return scores, {"best": alone | evidence, "detector": alone}

    def save(self, folder: Path) -> None:
        write_versioned(folder / STACK, FORMAT, asdict(self))

    @classmethod
    def load(cls, folder: Path = EMBEDDED) -> Self:
        return cls(**read_versioned(folder / STACK, FORMAT, tuple(part.name for part in fields(cls))))


def unit_vectors(vectors: Vectors, words: Sequence[str]) -> Floats:
    places = vectors.find(words)
    rows = vectors.rows(places)
    units: Floats = np.where(
        (places == ABSENT)[:, None], np.nan, rows / np.linalg.norm(rows, axis=1)[:, None]
    )
    return units


def _readings(pairs: Sequence[Lemmas], detector: Detector) -> Floats:
    distinct = list(dict.fromkeys(pair for pair in pairs if pair.relation))
    frames = [(pair, frame.split()) for pair in distinct for frame in _FRAMES[str(pair.relation)]]
    sentences = detector.scan_tokens(
        [word.format(predicate=pair.plain_predicate, noun=pair.noun) for word in words]
        for pair, words in frames
    )
    scores = [
        [sentence.tokens[words.index(slot)].score for slot in ("{predicate}", "{noun}")]
        for (_, words), sentence in zip(frames, sentences, strict=True)
    ]
    found = dict(zip(distinct, np.reshape(scores, (-1, 2, 2)), strict=True))
    return np.array([found.get(pair, np.full((2, 2), np.nan)) for pair in pairs], np.float32)

"""Does visual input help? `python recipes/ablation.py runs` trains each arm and prints the table."""

import logging
import math
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer

import tropelens
from tropelens.corpus.inputs import embedded_lexicon
from tropelens.data.examples import Example
from tropelens.data.vua import read_vua
from tropelens.detect.folder import EMBEDDED, LEMMAS
from tropelens.detect.windows import Windower
from tropelens.encoders.pieces import Pieces
from tropelens.encoders.tagger import Tagger
from tropelens.evaluation.benchmarks import BENCHMARKS
from tropelens.metrics import f1_gain_interval, fit_threshold, precision_recall_f1
from tropelens.pairs.space import Space
from tropelens.pairs.vectors import Vectors
from tropelens.text.lemmas import Lemmatiser
from tropelens.training.batches import encode
from tropelens.training.loop import calibrate, fit, predict
from tropelens.training.settings import Settings
from tropelens.visibility.lexicon import key

SETTINGS = Settings("sentence-transformers/all-MiniLM-L6-v2", epochs=2, learning_rate=3e-4, batch_pieces=512)
SEEDS = (0, 1, 2)


def visibility_class(word: str) -> list[float]:
    return [embedded_lexicon().visibility(word) == value for value in (-1, 0, 1)]


def graded_visibility(word: str) -> list[float]:
    """The class, and how much more often captions use the word than the reference corpus does."""
    lexicon = embedded_lexicon()
    ratio = (lexicon.captions.get(word, 0) + 1) / (lexicon.reference.get(word, 0) + 1)
    return [*visibility_class(word), abs(lexicon.visibility(word)) * math.log(ratio) / 2]


def with_images(word: str) -> list[float]:
    """The class, and the direction of the mean image vector of the word's lemma, where it has one."""
    images, lemmatiser = _images()
    forms = (word, *(lemmatiser.lemma(word, pos) for pos in ("NOUN", "VERB", "ADJ")))
    vector = next((images[form] for form in forms if form in images), 0 * images[images.keys[0]])
    return [*visibility_class(word), *(vector / (np.linalg.norm(vector) or 1)).tolist()]


@cache
def _images() -> tuple[Vectors, Lemmatiser]:
    return Space.load().visual, Lemmatiser.load(EMBEDDED / "base" / LEMMAS)


ARMS: dict[str, Callable[[str], list[float]]] = {
    "none": lambda word: [0],
    "class": visibility_class,
    "graded": graded_visibility,
    "images": with_images,
}


class WordNumbers:
    """In the lexicon's place, it tells the network which word it reads, to look up any features."""

    def __init__(self, words: list[str]) -> None:
        self._numbers = {word: number for number, word in enumerate(words, 1)}

    def visibility(self, word: str) -> int:
        return self._numbers.get(key(word), 0)


@cache
def splits() -> dict[str, list[Example]]:
    test = []
    for words, items in groupby(BENCHMARKS["vua18"].read(), lambda item: item.words):
        labels = [float(item.is_metaphor) for item in items]  # a sentence may occur twice in a row
        test += [Example(list(words), labels[i : i + len(words)]) for i in range(0, len(labels), len(words))]
    return read_vua()._asdict() | {"test": test}


def run(arm: str, seed: int, runs: Path) -> dict[str, np.ndarray]:
    """The probability of each labelled word of the development and the test texts."""
    path = runs / "ablation" / f"{arm}-{seed}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        words = sorted({key(word) for split in splits().values() for e in split for word in e.words})
        pieces = Pieces(AutoTokenizer.from_pretrained(SETTINGS.encoder).backend_tokenizer)
        windower = Windower(pieces, WordNumbers(words))
        rows = {name: list(encode(split, windower, [], [])) for name, split in splits().items()}

        torch.manual_seed(seed)
        model = Tagger(SETTINGS.encoder, 0, 0)
        features = torch.tensor([ARMS[arm](word) for word in words], dtype=torch.float32)
        # The tagger adds 1 to each number, and 0 is for the tokenizer's own marks.
        table = torch.nn.Embedding.from_pretrained(torch.nn.functional.pad(features, (0, 0, 2, 0)))
        projection = torch.nn.Linear(features.shape[1], model.width, bias=False)
        torch.nn.init.zeros_(projection.weight)
        model.visibility = torch.nn.Sequential(table, projection)
        labelled = [row for row in rows.pop("train") if np.isfinite(row["labels"]).any()]
        fit(model, labelled, rows["development"], replace(SETTINGS, seed=seed), None)
        calibrate(model, rows["development"])
        np.savez(path, **{name: predict(model, rows[name])[0].sigmoid().numpy() for name in rows})
    return dict(np.load(path))


def labelled_words(split: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each one's label, sentence number and lemma."""
    examples = splits()[split]
    sentences = tropelens.load().scan_tokens(example.words for example in examples)
    words = [
        (label, number, token.lemma.lower())
        for number, (example, sentence) in enumerate(zip(examples, sentences, strict=True))
        for label, token in zip(example.labels, sentence.tokens, strict=True)
        if label is not None
    ]
    return tuple(map(np.array, zip(*words, strict=True)))


def main(runs: Path) -> None:
    development, seen = labelled_words("development")[0], labelled_words("train")[2]
    gold, sentences, lemmas = labelled_words("test")
    subsets = [np.ones(len(gold), bool), ~np.isin(lemmas, seen)]
    print(
        f"arm | development F1 | F1 and gain on {' and on '.join(f'{s.sum():,}' for s in subsets)} test words"
    )
    marks = {}
    for arm in ARMS:
        scores = [run(arm, seed, runs) for seed in SEEDS]
        cuts = np.array([[fit_threshold(development, each["development"])] for each in scores])
        marks[arm] = np.array([each["test"] for each in scores]) >= cuts
        cells = [f"{mean_f1(development, np.array([each['development'] for each in scores]) >= cuts):.1f}"]
        for chosen in subsets:
            before, after = marks["none"][:, chosen], marks[arm][:, chosen]
            f1 = mean_f1(gold[chosen], after)
            low, high = f1_gain_interval(gold[chosen], before, after, sentences[chosen])
            cells += [f"{f1:.1f}", f"{f1 - mean_f1(gold[chosen], before):+.1f} ({low:+.1f} to {high:+.1f})"]
        print(arm, *cells, sep=" | ")


def mean_f1(gold: np.ndarray, marks: np.ndarray) -> float:
    return float(np.mean([precision_recall_f1(gold, row).f1 for row in marks]))


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tropelens").setLevel(logging.INFO)
    main(Path(sys.argv[1]))

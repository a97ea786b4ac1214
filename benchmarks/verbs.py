"""How fast a lexicon is built, and the verb classifier trained: `python benchmarks/verbs.py`.

Training is timed on a sample and scaled up to every fold and epoch, as if it never stopped early.
The features are random and as wide as roberta-base's, which costs the same as cached ones.
"""

import lzma
from dataclasses import replace

import numpy as np
import torch
from common import seconds

from tropelens.corpus.inputs import embedded_lexicon
from tropelens.data.catalogue import data_folder
from tropelens.reproduce.protocol_2020 import verb_set
from tropelens.verbs.fitting import fit
from tropelens.verbs.inputs import Inputs, sentences_of
from tropelens.verbs.sets import Split
from tropelens.verbs.settings import settings_for
from tropelens.verbs.vectors import entries_for, visibility_vectors
from tropelens.visibility import Lexicon


def lexicon() -> None:
    files = sorted((data_folder() / "visibility/captions").glob("*.txt.xz"))
    captions = [lzma.decompress(path.read_bytes()).decode() for path in files]
    words = sum(len(text.split()) for text in captions)
    taken = seconds(lambda: Lexicon.build(captions, [], []))
    print(f"Lexicon: {words / taken:,.0f} words a second, from {words:,}")


def training(name: str, epochs: int, one_length_in: int) -> None:
    data = verb_set(name)
    folds, settings = data.folds(0), settings_for(len(data.items))
    features = torch.randn(sum(map(len, sentences_of(data.items))), 768).half()
    static = dict.fromkeys(entries_for(data.items), np.full(300, 0.1, np.float32))
    inputs = Inputs.of(
        data.items, features, {"static": static, "visibility": visibility_vectors(embedded_lexicon())}
    )
    whole = folds[0].split
    # Whole lengths are left out, so that the batches which remain are those of a real run.
    sample = Split(*([n for n in part if inputs.lengths[n] % one_length_in == 0] for part in whole))
    share = sum(inputs.lengths[n] for n in sample.train) / sum(inputs.lengths[n] for n in whole.train)
    fit(inputs, Split([0], [0]), replace(settings, epochs=1))  # torch's first step imports its compiler
    taken = seconds(lambda: fit(inputs, sample, replace(settings, epochs=epochs, patience=epochs)))
    minutes = taken / share * settings.epochs / epochs * len(folds) / 60
    print(f"{name}: {minutes:.1f} minutes for {len(folds)} x {settings.epochs} epochs")


if __name__ == "__main__":
    print(f"Threads: {torch.get_num_threads()}")
    lexicon()
    training("mohx-shuffled", epochs=6, one_length_in=1)
    training("vua", epochs=1, one_length_in=3)

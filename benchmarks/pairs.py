"""Training against gensim, and scoring: `python benchmarks/pairs.py CONLLU_FILE [TOKENS [THREADS]]`."""

import random
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import seconds
from gensim.models import Word2Vec
from scipy.stats import spearmanr

from tropelens.data.catalogue import fetch
from tropelens.data.pairs import read_moh, read_tsv_train
from tropelens.detect.engines import available_cores
from tropelens.document import is_word
from tropelens.pairs import Scorer, Space
from tropelens.pairs.corpus import Parsed
from tropelens.pairs.parsing import parse_files
from tropelens.pairs.skipgram import Settings, train_vectors
from tropelens.pairs.vectors import word_key

SETTINGS = Settings(min_count=10)  # the paper's, but for a sample of its corpus


def sample(path: Path, tokens: int) -> list[Parsed]:
    sentences = []
    for sentence in parse_files([path]):
        sentences.append(sentence)
        if (tokens := tokens - len(sentence.lemmas)) <= 0:
            break
    return sentences


def men(has: Callable[[str], bool], vector: Callable[[str], np.ndarray]) -> str:
    rows = [line.split() for line in fetch("wordsim/EN-MEN-TR-3k.txt").read_text().splitlines()]
    rows = [(vector(a), vector(b), float(rating)) for a, b, rating in rows if has(a) and has(b)]
    cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b, _ in rows]
    return f"MEN {spearmanr(cosines, [row[2] for row in rows]).statistic:.3f} on {len(rows)} pairs"


def training(sentences: list[Parsed], threads: int) -> None:
    """Both start from sentences in memory. Ours includes compiling its loop."""
    words = [[word_key(lemma) for lemma in sentence.lemmas if is_word(lemma)] for sentence in sentences]
    s, made = SETTINGS, []
    ours = seconds(lambda: made.append(train_vectors(sentences, s, threads)))
    shape = {
        "vector_size": s.dimensions,
        "window": s.window,
        "negative": s.negatives,
        "sample": s.subsampling,
    }
    theirs = seconds(
        lambda: made.append(
            Word2Vec(words, sg=1, epochs=s.epochs, min_count=s.min_count, workers=threads, **shape).wv
        )
    )
    print(f"{sum(map(len, words)):,} words, {threads} threads")
    for name, taken, vectors in zip(("both passes", "gensim's word pass"), (ours, theirs), made, strict=True):
        print(
            f"{name:20}{taken:7.1f} s{theirs / taken:6.2f}x  {men(vectors.__contains__, vectors.__getitem__)}"
        )


def scoring() -> None:
    """Distinct pairs, recombined from the words of the public sets."""
    known, chooser = read_moh() + read_tsv_train(), random.Random(0)
    mixed = zip(chooser.choices(known, k=250_000), chooser.choices(known, k=250_000), strict=True)
    pairs = list(dict.fromkeys((a.word1, b.word2, a.relation) for a, b in mixed))
    space = Space.load()
    for method in ("wordcos", "phrascos1", "phrasmid", "mixlate"):
        rate(f"{method}, Python", Scorer(method, space), pairs)
    rate("mixlate, relation from the tagger", Scorer("mixlate"), [pair[:2] for pair in pairs[:2000]])
    rate("best, Python", Scorer(), pairs[:1000])
    with TemporaryDirectory() as folder:
        (file := Path(folder, "pairs.txt")).write_text("".join(f"{a} {b}\n" for a, b, _ in pairs))
        for format in ("jsonl", "csv"):
            taken = command(file, "--method", "mixlate", "--relation", "verb-object", "--format", format)
            print(
                f"{f'mixlate, command, {format}':36}{len(pairs) / taken:9,.0f} pairs/s ({len(pairs):,} pairs)"
            )
    print(f"One pair by best, from start to exit: {command('bright idea'):.2f} s")


def rate(name: str, scorer: Scorer, pairs: list) -> None:
    print(f"{name:36}{len(pairs) / seconds(lambda: deque(scorer.score(pairs), 0)):9,.0f} pairs/s")


def command(*arguments: str | Path) -> float:
    line = [sys.executable, "-m", "tropelens", "pairs", "score", *arguments]
    return seconds(lambda: subprocess.run(line, stdout=subprocess.DEVNULL, check=True))


if __name__ == "__main__":
    scoring()
    if sys.argv[1:]:
        tokens = int(sys.argv[2]) if sys.argv[2:] else 3_000_000
        training(sample(Path(sys.argv[1]), tokens), int(sys.argv[3]) if sys.argv[3:] else available_cores())

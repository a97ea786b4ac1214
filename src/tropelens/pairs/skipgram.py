"""Skip-gram in two passes: words, and then phrases against the frozen context vectors."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np
from numpy.typing import NDArray

from tropelens.detect.engines import available_cores
from tropelens.errors import TropelensError
from tropelens.pairs.corpus import Block, Corpus, Integers, Parsed, Vocabulary
from tropelens.pairs.vectors import Floats, Vectors, phrase_key
from tropelens.progress import progress

_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_WORD = 32
_WORDS_IN_THE_CENTRE = 3000

_Steps = tuple[Integers, Integers]
"""A row of sources for each step, and the one word that they are to predict."""


@dataclass(frozen=True)
class Settings:
    """The paper's. It does not mention subsampling, so that is word2vec's default."""

    dimensions: int = 100
    epochs: int = 3
    window: int = 5
    negatives: int = 10
    min_count: int = 100
    subsampling: float = 1e-3
    """Words above this share of the corpus are thinned out; 0 keeps them all."""
    centred: bool = False
    """Take away what the commonest words' vectors share, which raises every cosine."""
    seed: int = 0


PAPER = Settings()


def train_vectors(
    sentences: Iterable[Parsed], settings: Settings = PAPER, threads: int | None = None
) -> Vectors:
    """Vectors for the words and phrases of a corpus. With one thread, a seed always gives the same ones."""
    import tropelens.pairs.descent  # noqa: F401 (a missing extra should show before hours of tagging)

    with TemporaryDirectory() as folder:
        return SkipGram(Corpus.encode(sentences, Path(folder)), settings, threads).train()


class SkipGram:
    def __init__(self, corpus: Corpus, settings: Settings, threads: int | None = None) -> None:
        self._files, self._settings, self._threads = corpus.files, settings, threads or available_cores()
        self.vocabulary = Vocabulary(corpus, settings.min_count)
        counts = self.vocabulary.counts
        if len(counts) < 2:
            raise TropelensError(
                f"Fewer than two words are seen {settings.min_count} times. "
                "Give more text, or a lower --min-count."
            )
        rarity = (settings.subsampling or 1) * counts.sum() / counts
        self._chance_kept = np.sqrt(rarity) + rarity
        weights = np.cumsum(counts**_NOISE_POWER)
        slots = np.linspace(0, weights[-1], _NOISE_SLOTS_PER_WORD * len(counts), endpoint=False)
        self._noise = np.searchsorted(weights, slots, "right").astype(np.int32)
        self.contexts: Floats = np.zeros((len(counts), settings.dimensions), np.float32)

    def train(self) -> Vectors:
        words, phrases = self.vocabulary.words, self._phrases()
        with TemporaryFile() as file:  # with no cutoff, the phrases of a large corpus outgrow memory
            matrix = np.memmap(file, np.float32, "w+", 0, (len(words) + len(phrases), self.contexts.shape[1]))
        matrix[: len(words)] = self.learn_words()
        self._learn_phrases(phrases, np.asarray(matrix[len(words) :]))
        if self._settings.centred:
            matrix -= matrix[: min(len(words), _WORDS_IN_THE_CENTRE)].mean(0)
        keys = [phrase_key(words[code // len(words)], words[code % len(words)]) for code in phrases.tolist()]
        about = {"tokens": int(self.vocabulary.counts.sum()), **asdict(self._settings)}
        return Vectors(words + keys, matrix, about)

    def learn_words(self) -> Floats:
        """The first pass, which also learns `contexts`."""
        window = self._settings.window
        offsets = np.r_[-window:0, 1 : window + 1]

        def steps(block: Block, random: np.random.Generator) -> _Steps:
            block = block.keeping(self._thinned(block.words, random))
            reach = random.integers(1, window + 1, (len(block.words), 1))
            places, is_near = _neighbours(block, np.arange(len(block.words)), offsets)
            return np.where(is_near & (abs(offsets) <= reach), block.words[places], -1), block.words

        vectors = np.random.default_rng(self._settings.seed).random(self.contexts.shape, np.float32)
        vectors = (2 * vectors - 1) / np.float32(self._settings.dimensions)
        self._run("Learning words", vectors, steps, frozen=False)
        return vectors

    def _learn_phrases(self, phrases: NDArray[np.int64], vectors: Floats) -> None:
        order = np.argsort(phrases).astype(np.int32)
        ascending = phrases[order]

        def steps(block: Block, random: np.random.Generator) -> _Steps:
            rows = order[np.searchsorted(ascending, self._codes(block))]
            owners, words = phrase_contexts(block, self._settings.window)
            kept = self._thinned(words, random)
            return rows[owners[kept], None], words[kept]

        self._run("Learning phrases", vectors, steps, frozen=True)

    def _phrases(self) -> NDArray[np.int64]:
        """The code of every phrase, commonest first."""
        codes = np.concatenate([self._codes(self.vocabulary.read(file)) for file in self._files])
        phrases, counts = np.unique(codes, return_counts=True)
        return phrases[np.argsort(-counts, kind="stable")]

    def _codes(self, block: Block) -> NDArray[np.int64]:
        return block.words[block.pairs].astype(np.int64) @ np.array([len(self.contexts), 1], np.int64)

    def _thinned(self, words: Integers, random: np.random.Generator) -> NDArray[np.bool_]:
        return np.asarray(random.random(len(words)) < self._chance_kept[words])

    def _run(
        self, title: str, vectors: Floats, steps: Callable[[Block, np.random.Generator], _Steps], frozen: bool
    ) -> None:
        from tropelens.pairs.descent import compile_descent

        descend, settings = compile_descent(self._settings.dimensions), self._settings
        files = self._files * settings.epochs
        rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(files) + 1)

        def learn(job: int) -> None:  # threads update the same vectors without locks, as in word2vec
            random = np.random.default_rng([settings.seed, frozen, job])
            sources, words = steps(self.vocabulary.read(files[job]), random)
            targets = self._noise[
                random.integers(len(self._noise), size=(len(words), 1 + settings.negatives))
            ]
            targets[:, 0] = words
            falling = np.linspace(rates[job], rates[job + 1], len(words), dtype=np.float32)
            descend(vectors, self.contexts, sources, targets, falling, frozen)

        with ThreadPoolExecutor(self._threads) as pool, progress(title, len(files)) as advance:
            for _ in pool.map(learn, range(len(files))):
                advance(1)


def phrase_contexts(block: Block, window: int) -> tuple[NDArray[np.intp], Integers]:
    """The words within the window of either word of a phrase, those two excepted; first, whose each is."""
    first, second = block.pairs.T
    offsets = np.r_[-window:0, 1 : window + 1]
    around_first, near_first = _neighbours(block, first, offsets)
    around_second, near_second = _neighbours(block, second, offsets)
    near_first &= around_first != second[:, None]
    near_second &= abs(around_second - first[:, None]) > window
    is_context = np.hstack([near_first, near_second])
    return np.nonzero(is_context)[0], block.words[np.hstack([around_first, around_second])[is_context]]


def _neighbours(
    block: Block, centres: NDArray[np.integer], offsets: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The position at each offset from each centre, and whether it is in the same sentence."""
    wanted = centres[:, None] + offsets
    places = wanted.clip(0, len(block.words) - 1)
    return places, (places == wanted) & (block.sentences[places] == block.sentences[centres, None])

"""A small convolutional stand-in for `base`, which would take three hours of CPU to tag Wikipedia.

`base` tags a sample. The stand-in learns from it each word's class, and its arc if that is one of the three
kinds that make a pair and spans few words. Segmenter, lemmatiser and pair extractor are the usual ones.
"""

import json
import lzma
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from html import unescape
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import tropelens
from tropelens.data.catalogue import data_folder
from tropelens.data.examples import Parse
from tropelens.detect.folder import LEMMAS, Manifest, find_model
from tropelens.metrics import scores_from_counts
from tropelens.pairs.corpus import Parsed
from tropelens.text.forms import casing, plain_form
from tropelens.text.lemmas import Lemmatiser
from tropelens.text.pairs import PAIR_NAMES, find_pairs
from tropelens.text.words import split_words
from tropelens.training.descent import descend

SAMPLED_SHARE = 0.016
_TAGS = Manifest.load(find_model("base")).pos_tags
_ARCS = [(None, 0), *((relation, offset) for relation in PAIR_NAMES for offset in range(-6, 7) if offset)]
_STOPS = {".", "!", "?"}
_HELD_OUT, _EPOCHS, _ROW, _ROWS, _WIDTH = 2000, 6, 128, 12, 64

Sample = list[tuple[list[str], Parse]]


def paragraphs() -> Iterator[str]:
    for path in sorted((data_folder() / "prose/wikipedia").iterdir()):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            yield from (unescape(line) for line in file if not line.startswith(("<doc", "</doc", "\n")))


def tagged_sample(store: Path) -> Sample:
    if not store.exists():
        chooser = random.Random(0)
        documents = tropelens.load().scan_many(p for p in paragraphs() if chooser.random() < SAMPLED_SHARE)
        rows = [([t.text for t in s.tokens], Parse.of(s)) for d in documents for s in d.sentences]
        store.write_text(json.dumps(rows))
    return [(words, Parse(*parse)) for words, parse in json.loads(store.read_text())]


def traits(word: str) -> tuple[str, ...]:
    lower = plain_form(word).lower()
    return f"word {lower}", f"end {lower[-3:]}", f"shape {casing(word)} {word.isalpha()} {lower[-1:]}"


class QuickTagger(nn.Module):
    def __init__(self, sample: Sample) -> None:
        super().__init__()
        seen = Counter(trait for words, _ in sample for word in words for trait in traits(word))
        known = {trait: n for n, trait in enumerate((t for t, count in seen.items() if count > 1), 1)}
        self._numbers = cache(lambda word: np.int32([known.get(t, 0) for t in traits(word)]).tobytes())
        self._lemma = cache(Lemmatiser.load(find_model("base") / LEMMAS).lemma)
        self.embedding = nn.Embedding(len(known) + 1, _WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=d, dilation=d) for d in (1, 2, 3, 1))
        self.output = nn.Linear(_WIDTH, len(_TAGS) + len(_ARCS))

    def forward(self, numbers: Tensor) -> list[Tensor]:
        if self.training:  # so that it learns to tag words that it does not know
            numbers = numbers * (torch.rand(numbers.shape) > torch.tensor([0.08, 0.02, 0]))
        bags = nn.functional.embedding_bag(numbers.flatten(0, 1), self.embedding.weight, mode="sum")
        states = (
            nn.functional.dropout(bags, 0.2, self.training).view(len(numbers), -1, _WIDTH).transpose(1, 2)
        )
        for layer in self.layers:
            states = states + layer(states).relu()
        return self.output(states.transpose(1, 2).flatten(0, 1)).split([len(_TAGS), len(_ARCS)], 1)

    def learn(self, sample: Sample) -> None:
        arcs = {arc: number for number, arc in enumerate(_ARCS)}
        numbers = self._encode([word for words, _ in sample for word in words])
        labels = torch.tensor([
            (_TAGS.index(tag), arcs.get((relation, head - word), 0))
            for _, parse in sample
            for word, (tag, head, relation) in enumerate(zip(*parse[1:], strict=True))
        ])  # fmt: skip

        def loss(starts: Tensor) -> Tensor:
            places = starts[:, None] + torch.arange(_ROW)
            return sum(map(nn.functional.cross_entropy, self(numbers[places]), labels[places.flatten()].T))

        batches = torch.randint(len(numbers) - _ROW, (_EPOCHS * len(numbers) // (_ROW * _ROWS), _ROWS))
        optimiser = torch.optim.AdamW(self.parameters(), 8e-3, weight_decay=0.05, fused=True)
        for _ in descend(self, optimiser, batches, loss, seed=0):
            pass
        self.eval()

    @torch.inference_mode()
    def parse(self, sentences: Iterable[list[str]]) -> Iterator[Parsed]:
        sentences = iter(sentences)
        while batch := list(islice(sentences, 100)):
            outputs = self(self._encode(list(chain.from_iterable(batch)))[None])
            tags, arcs = (iter(output.numpy().argmax(1).tolist()) for output in outputs)
            for words in batch:
                pos, size = [_TAGS[tag] for tag in islice(tags, len(words))], len(words)
                relations, offsets = zip(*map(_ARCS.__getitem__, islice(arcs, size)), strict=True)
                heads = [
                    w + offset if offset and 0 <= w + offset < size else None
                    for w, offset in enumerate(offsets)
                ]
                yield Parsed(list(map(self._lemma, words, pos)), list(find_pairs(pos, heads, relations)))

    def _encode(self, words: list[str]) -> Tensor:
        return torch.frombuffer(bytearray().join(map(self._numbers, words)), dtype=torch.int32).view(-1, 3)


def wikipedia_sentences() -> Iterator[list[str]]:
    """Cut at every full stop. Each distinct stretch between spaces is segmented only once."""
    words_in = cache(lambda stretch: [stretch[start:end] for start, end in split_words(stretch)])
    for paragraph in paragraphs():
        words, start = list(chain.from_iterable(map(words_in, paragraph.split()))), 0
        for end in [place for place, word in enumerate(words, 1) if word in _STOPS or place == len(words)]:
            yield words[start:end]
            start = end


def trained_tagger(store: Path) -> QuickTagger:
    """Also prints how well it agrees with `base` on sentences that it did not learn from."""
    sample = tagged_sample(store)
    torch.manual_seed(0)
    tagger, held = QuickTagger(sample[:-_HELD_OUT]), sample[-_HELD_OUT:]
    tagger.learn(sample[:-_HELD_OUT])
    counts, same_lemma = np.zeros(3, int), []
    for (_, parse), found in zip(held, tagger.parse(words for words, _ in held), strict=True):
        gold = set(find_pairs(*parse[1:]))
        counts += len(gold & set(found.pairs)), len(found.pairs), len(gold)
        same_lemma += [a.lower() == b.lower() for a, b in zip(parse.lemmas, found.lemmas, strict=True)]
    print(
        f"Agreement with base: lemmas {np.mean(same_lemma):.1%}, pairs {scores_from_counts(*counts)}",
        flush=True,
    )
    return tagger

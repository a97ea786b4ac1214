"""What the recipes' models learn from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from prose import sample_prose
from syntax import PIPELINES, parse_by_vote
from twins import read_twins

from tropelens.data.examples import Example
from tropelens.data.vua import read_vua
from tropelens.training.teachers import with_scores, with_syntax

_VARIANTS = 14
_PARSED_SENTENCES = 16_000
_NEW_SENTENCES = 32_000
_CANDIDATE_SENTENCES = 240_000
_DOUBTFUL_SENTENCES = 56_000
_SENTENCE_COST = 3  # in words; it also keeps one doubtful word in a fragment from heading the list


@cache
def labelled() -> list[Example]:
    return read_vua().train + read_twins("train/*.txt")


@cache
def parsed(work: Path) -> list[Example]:
    """The labelled sentences and a million tokens of prose, with spaCy's syntax."""
    return with_syntax(labelled() + sample_prose("parsed"), parse_by_vote, " ".join(PIPELINES), work)


@cache
def prose_to_teach(work: Path) -> list[Example]:
    """Some of that prose, which keeps the syntax in practice, and new sentences of more kinds."""
    draw, more = random.Random(0).sample, _more_prose(work)
    return draw(parsed(work)[len(labelled()) :], _PARSED_SENTENCES) + draw(more, _NEW_SENTENCES)


def doubtful_prose(work: Path, student: Path) -> list[Example]:
    """The new sentences of which `student` is least sure, since a teacher's time is best spent on them."""
    taught = {tuple(example.words) for example in prose_to_teach(work)}
    untaught = [example for example in _more_prose(work) if tuple(example.words) not in taught]
    candidates = random.Random(0).sample(untaught, _CANDIDATE_SENTENCES)
    doubts = [
        sum(score * (1 - score) for score in example.labels) / (len(example.words) + _SENTENCE_COST)
        for example in with_scores(candidates, [student], work)
    ]
    ranking = sorted(range(len(candidates)), key=doubts.__getitem__, reverse=True)
    return [candidates[index] for index in ranking[:_DOUBTFUL_SENTENCES]]


@cache
def _more_prose(work: Path) -> list[Example]:
    known = {tuple(example.words) for example in parsed(work)}
    more = sample_prose("taught") + list(_twin_variants(parsed(work), _VARIANTS))
    return list({tuple(e.words): e for e in more if tuple(e.words) not in known}.values())


def _twin_variants(examples: list[Example], count: int) -> Iterator[Example]:
    """The twins with a marked word swapped for any other of its class and ending. Some stay literal."""

    def slots(example: Example) -> list[tuple[str, str]]:
        return [
            (pos, "" if word.lower() == lemma else word[-1])
            for word, lemma, pos in zip(example.words, example.parse.lemmas, example.parse.pos, strict=True)
        ]

    counts = defaultdict(Counter)
    for example in examples:
        for word, slot in zip(example.words, slots(example), strict=True):
            if word.isalpha() and word.islower():
                counts[slot][word] += 1
    # By the root of frequency, so that rare words get their turn.
    pools = {
        slot: [w for w, n in words.items() for _ in range(int(n**0.5))] for slot, words in counts.items()
    }
    chooser = random.Random(0)
    for twin in examples[len(read_vua().train) : len(labelled())]:
        marked = [
            (i, slot) for i, slot in enumerate(slots(twin)) if twin.labels[i] is not None and slot in pools
        ]
        for index, slot in chooser.choices(marked, k=count) if marked else []:
            words, word = list(twin.words), chooser.choice(pools[slot])
            words[index] = word.capitalize() if words[index][0].isupper() else word
            if index and words[index - 1] in {"a", "an", "A", "An"}:
                words[index - 1] = words[index - 1][0] + "n" * (word[0] in "aeiou")
            yield Example(words, [None] * len(words))

"""Build the vocabulary that explanations rest on. Needs wordnet-base, en_core_web_lg and the `train` extra.

python recipes/explain_words.py
"""

import lzma
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import permutations

import numpy as np
from explain_wordnet import Key, WordNet
from lexicon import build_lexicon

from tropelens.data.catalogue import data_folder, fetch
from tropelens.explanation.vocabulary import DIMENSIONS, FOLDER, PARTS_OF_SPEECH, RECORD, Vocabulary, unit
from tropelens.readers.formats import read_table
from tropelens.visibility import Lexicon

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PROSE = ("abc-news", "gum", "gutenberg", "masc-tokenised", "wikipedia/enwiki-2015-AA-even")
_CAPTIONS = ("coco", "flickr30k", "visual-genome")
_NORMS = "norms/Concreteness_ratings_Brysbaert_et_al_BRM.txt"
_WORD = re.compile(r"[A-Za-z]+(?:-[a-z]+)*")
_NEAR = 3
_FEWEST_MEETINGS = 4
_ESTABLISHED_NOUN = 20


def build() -> Vocabulary:
    import spacy

    wordnet, lexicon, usage = WordNet(), build_lexicon(), spacy.load("en_core_web_lg").vocab
    norms = {str(row["Word"]): row for row in read_table(fetch(_NORMS))}
    prose = Counter(word for name in _PROSE for word in _WORD.findall(_text(f"prose/{name}")))
    written = _per_billion(prose, wordnet)
    spoken = _per_billion({word: int(row["SUBTLEX"]) for word, row in norms.items()}, wordnet)
    content = [
        word
        for word, senses in wordnet.senses.items()
        if _WORD.fullmatch(word) and usage.has_vector(word) and any(word in sense.words for sense in senses)
    ]
    content.sort()
    # A model without parts of speech marks these too, and as unknown words they would pass for fresh.
    function = sorted(
        {word for word, _ in prose.most_common(500) if word.islower() and not wordnet.readings(word)}
    )
    words = ["", *content, *function]
    vocabulary = Vocabulary(words, np.zeros(len(words), RECORD))
    vocabulary.records["written"] = [math.log10(50 + written[word]) for word in words]
    vocabulary.records["spoken"] = [math.log10(20 + spoken[word]) for word in words]
    vocabulary.records["concreteness"] = 0.5
    known, words = vocabulary.records[1 : 1 + len(content)], content

    vectors = _blend(np.array([usage.get_vector(word) for word in words]), _definitions(words, wordnet))
    known["vector"] = np.round(127 * vectors / np.abs(vectors).max(1, keepdims=True))
    ratings = [(float(norms[word]["Conc.M"]) - 1) / 4 if word in norms else math.nan for word in words]
    known["concreteness"] = _completed(np.array(ratings), vectors)
    known["caption_share"] = _caption_shares(words, lexicon, wordnet)
    known["is_agent"] = [wordnet.senses[word][0].is_agent for word in words]
    known["senses"] = [[sum(s.pos == p for s in wordnet.senses[w]) for p in PARTS_OF_SPEECH] for w in words]
    known["uses"] = [[wordnet.uses[pos, word] for pos in PARTS_OF_SPEECH] for word in words]
    meetings = _meetings(vocabulary, wordnet, lexicon)
    everywhere = Counter(noun for met in meetings.values() for noun in met.elements())
    companions = partial(_companions, everywhere=everywhere, total=everywhere.total())
    _link(vocabulary, "seen_with", lambda word: companions(meetings["", word]))
    _link(vocabulary, "verb_seen_with", lambda word: companions(meetings["VERB", word]))
    _link(vocabulary, "opposites", lambda word: _opposites(word, wordnet))
    return vocabulary


def _text(name: str) -> str:
    return lzma.decompress((data_folder() / f"{name}.txt.xz").read_bytes()).decode()


def _per_billion(counts: dict[str, int], wordnet: WordNet) -> Counter[str]:
    """A form counts for itself and for the lemma that it most likely has."""
    rates: Counter[str] = Counter()
    total = sum(counts.values())
    for form, count in counts.items():
        for word in {form, *(lemma for _, lemma in wordnet.readings(form)[:1])}:
            rates[word] += 1e9 * count / total
    return rates


def _definitions(words: list[str], wordnet: WordNet) -> np.ndarray:
    """A vector of each word's first senses, which lie nearer its basic meaning than its usage does."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    def entry(word: str) -> str:
        senses = [sense for sense in wordnet.senses[word] if word in sense.words]
        usual = max((sense.pos for sense in senses), key=lambda pos: wordnet.uses[pos, word])
        first = [s for s in senses if s.pos == usual][:2] + [s for s in senses if s.pos != usual][:1]
        return f"{word}: {'; '.join(sense.definition for sense in first)}"

    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    pieces = tokenizer(list(map(entry, words)), truncation=True, max_length=48)["input_ids"]
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    for length in set(map(len, pieces)):
        rows = [row for row, ids in enumerate(pieces) if len(ids) == length]
        for batch in np.array_split(rows, math.ceil(len(rows) / 64)):
            with torch.inference_mode():
                states = encoder(torch.tensor([pieces[row] for row in batch])).last_hidden_state
            vectors[batch] = states.mean(1).numpy()
    return vectors


def _blend(*spaces: np.ndarray) -> np.ndarray:
    joined = np.hstack([unit(unit(space) - unit(space).mean(0)) for space in spaces])
    axes = np.linalg.eigh(joined.T @ joined).eigenvectors[:, ::-1]
    return unit(joined @ axes[:, :DIMENSIONS])


def _completed(ratings: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A rating that is missing is estimated from the word's vector."""
    rated, inputs = ~np.isnan(ratings), np.hstack([vectors, np.ones((len(vectors), 1))])
    weights = np.linalg.lstsq(inputs[rated], ratings[rated], rcond=None)[0]
    return np.where(rated, ratings, np.clip(inputs @ weights, 0, 1))


def _caption_shares(words: list[str], lexicon: Lexicon, wordnet: WordNet) -> list[float]:
    captions, reference = _per_billion(lexicon.captions, wordnet), _per_billion(lexicon.reference, wordnet)
    once = 1e9 / sum(lexicon.reference.values())  # or a single caption would make a word wholly visible
    return [captions[word] / (captions[word] + reference[word] + once) for word in words]


def _meetings(vocabulary: Vocabulary, wordnet: WordNet, lexicon: Lexicon) -> dict[Key, Counter[str]]:
    """How often each concrete noun stands near each word in captions. Verbs are counted apart."""

    @cache
    def reading(form: str) -> Key:
        """Captions put nearly every verb in a participle, so "rose" and "bear" are nouns there."""
        is_participle = form.endswith(("ing", "ed")) and wordnet.uses["NOUN", form] < _ESTABLISHED_NOUN
        readings = sorted(wordnet.readings(form), key=lambda reading: (reading[0] == "VERB") != is_participle)
        return readings[0] if readings else ("", "")

    @cache
    def is_thing(pos: str, lemma: str) -> bool:
        concreteness = vocabulary.records["concreteness"][vocabulary.rows.get(lemma, 0)]
        return pos == "NOUN" and concreteness > 0.7 and len(lemma) > 2

    meetings: dict[Key, Counter[str]] = defaultdict(Counter)
    lines = (line for name in _CAPTIONS for line in _text(f"visibility/captions/{name}").lower().splitlines())
    for caption in sorted(set(lines)):
        words = [reading(form) for form in _WORD.findall(caption) if form not in lexicon.stopwords]
        for (here, (pos, lemma)), (there, other) in permutations(enumerate(words), 2):
            if abs(here - there) <= _NEAR and is_thing(*other) and other[1] != lemma:
                meetings["VERB" if pos == "VERB" else "", lemma][other[1]] += 1
    return meetings


def _companions(met: Counter[str], everywhere: Counter[str], total: int) -> list[str]:
    """The nouns that a word meets often, and more often than by chance."""
    size = met.total()
    merits = {
        noun: count * math.log(count * total / size / everywhere[noun])
        for noun, count in met.items()
        if count >= _FEWEST_MEETINGS
    }
    return [noun for noun in sorted(merits, key=merits.get, reverse=True) if merits[noun] > 0]


def _opposites(word: str, wordnet: WordNet) -> list[str]:
    senses = [opposite for sense in wordnet.senses[word] for opposite in wordnet.linked(sense, "!")]
    return [sense.words[0] for sense in senses if word not in sense.words]


def _link(vocabulary: Vocabulary, relation: str, others: Callable[[str], Iterable[str]]) -> None:
    for word, links in zip(vocabulary.words[1:], vocabulary.records[relation][1:], strict=True):
        rows = [vocabulary.rows[other] for other in dict.fromkeys(others(word)) if other in vocabulary.rows]
        links[: len(rows)] = rows[: len(links)]


if __name__ == "__main__":
    build().save(FOLDER)

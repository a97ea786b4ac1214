"""From a corpus to word and phrase vectors, and word2vec files."""

import bz2
import gzip
import json
import random
from dataclasses import replace

import numpy as np
import pytest
from conftest import needs_data, records, run
from gensim.models import KeyedVectors

from tropelens import TropelensError
from tropelens.data.catalogue import fetch
from tropelens.pairs import Space, Vectors
from tropelens.pairs.corpus import Block, Corpus, Parsed
from tropelens.pairs.descent import compile_descent
from tropelens.pairs.mediawiki import read_articles
from tropelens.pairs.parsing import parse_files
from tropelens.pairs.skipgram import Settings, SkipGram, phrase_contexts, train_vectors
from tropelens.text.pairs import Pair

SMALL = Settings(dimensions=16, min_count=5, subsampling=0)
TOPICS = {"sea": ["boat", "wave", "sail", "salt", "tide"], "law": ["judge", "court", "trial", "oath", "jury"]}
TEXT = "The hungry dogs chased a ball."
CONLLU = """# text = The hungry dogs chased a ball.
1\tThe\tthe\tDET\t_\t_\t3\tdet\t_\t_
2\thungry\t_\tADJ\t_\t_\t3\tamod\t_\t_
3-4\tdogschased\t_\t_\t_\t_\t_\t_\t_\t_
3\tdogs\tdog\tNOUN\t_\t_\t4\tnsubj\t_\t_
4\tchased\tchase\tVERB\t_\t_\t0\troot\t_\t_
5\ta\ta\tDET\t_\t_\t6\tdet\t_\t_
6\tball\tball\tNOUN\t_\t_\t4\tdobj\t_\t_
7\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_

"""
DUMP = f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><ns>0</ns><redirect title="Dog"/><revision><text>#REDIRECT [[Dog]]</text></revision></page>
<page><ns>1</ns><revision><text>Angry editors wrote this.</text></revision></page>
<page><ns>0</ns><revision><text>{{{{Infobox|size=big}}}}[[File:Dog.jpg|thumb|A red dog]]
{TEXT.replace("dogs", "'''[[Dog|dogs]]'''")}&lt;ref&gt;An old book&lt;/ref&gt; [[Category:Pets]]</text></revision></page>
</mediawiki>"""


def topical(sentences=3000):
    """ "deep" and "case" go with either topic, but as a phrase only with the sea."""
    chooser = random.Random(0)
    for number in range(sentences):
        words = chooser.choices(TOPICS["sea" if number % 2 else "law"], k=6)
        pairs = [Pair(0, 1, "amod")] if number % 10 == 1 else []
        yield Parsed(["Deep", "case", *words, "."] if number % 10 < 2 else words, pairs)
    yield Parsed(["salt", "wave", "tide", "rare", "boat"], [Pair(0, 1, "amod"), Pair(3, 4, "amod")])


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("a.txt.gz", gzip.compress(TEXT.encode("utf-16"))),
        ("wiki_00.bz2", bz2.compress(f'<doc id="1" title="Big dogs">\n{TEXT}\n</doc>\n'.encode())),
        ("wiki_01", json.dumps({"id": "1", "title": "Big dogs", "text": TEXT}).encode()),
        ("dump.xml.bz2", bz2.compress(DUMP.encode())),
        ("a.conllu.gz", gzip.compress(CONLLU.encode())),
        ("parsed.txt", CONLLU.strip().replace("\n", "\r\n").encode("utf-8-sig")),
    ],
)
def test_every_kind_of_corpus_gives_the_same_phrases(tmp_path, detector, name, content):
    (tmp_path / name).write_bytes(content)
    [(lemmas, pairs)] = parse_files([tmp_path / name], detector)
    assert list(lemmas) == ["the", "hungry", "dog", "chase", "a", "ball", "."]
    assert pairs == [(1, 2, "amod"), (3, 2, "nsubj"), (3, 5, "obj")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.conllu", CONLLU.replace("\t4\tdobj", "\t40\tdobj").encode(), "not CoNLL-U"),
        ("a.conllu", CONLLU.replace("\t", " ").encode(), "not CoNLL-U"),
        ("a.conllu", (CONLLU.strip() + "\n" + CONLLU).encode(), "not CoNLL-U"),
        ("a.conllu.gz", gzip.compress(CONLLU.encode())[:-20], "damaged"),
        ("dump.xml", DUMP[:-40].encode(), "damaged"),
    ],
)
def test_a_damaged_corpus_is_named(tmp_path, detector, name, content, reason):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TropelensError, match=f"{name}: .*{reason}"):
        list(parse_files([tmp_path / name], detector))


@needs_data
def test_a_real_dump_leaves_no_markup():
    with bz2.open(fetch("prose/mediawiki-dump-sample.xml.bz2")) as dump:
        article = next(read_articles(dump))
    assert article.strip().startswith("Anarchism is a political philosophy that advocates self-governed")
    assert not any(mark in article for mark in ("{{", "[[", "<ref", "thumb|", "Category:"))


def test_a_phrase_has_the_contexts_of_either_word_once_and_within_its_sentence():
    block = Block(np.arange(12), np.array([0] + [1] * 10 + [2]), np.array([[2, 3], [10, 4]]))
    owners, words = phrase_contexts(block, window=2)
    assert [sorted(words[owners == n]) for n in (0, 1)] == [[1, 4, 5], [2, 3, 5, 6, 8, 9]]


@pytest.mark.parametrize("frozen", [False, True])
def test_one_step_follows_the_gradient(frozen):
    vectors, contexts = np.random.default_rng(0).normal(0, 0.4, (2, 3, 16)).astype(np.float32)
    gains = 0.1 * (np.array([1, 0, 0]) - 1 / (1 + np.exp(-contexts @ vectors[1])))
    expected = (
        vectors + np.outer([0, 1, 0], gains @ contexts),
        contexts + np.outer(gains, vectors[1]) * (not frozen),
    )
    compile_descent(16)(
        vectors, contexts, np.int32([[-1, 1]]), np.int32([[0, 1, 2, 0]]), np.float32([0.1]), frozen
    )
    np.testing.assert_allclose((vectors, contexts), expected, atol=5e-4)


@pytest.mark.parametrize("threads", [1, 2])
def test_words_and_phrases_learn_their_company(threads):
    vectors = train_vectors(topical(12_000), SMALL, threads)
    assert set(vectors.keys) == {*TOPICS["sea"], *TOPICS["law"], "deep", "case", "deep_case", "salt_wave"}
    assert cosine(vectors["boat"], vectors["wave"]) > cosine(vectors["boat"], vectors["judge"]) + 0.3
    for phrase in ("deep_case", "salt_wave"):  # the second was seen once
        assert cosine(vectors[phrase], vectors["boat"]) > cosine(vectors[phrase], vectors["judge"])


def test_the_second_pass_changes_neither_words_nor_contexts(tmp_path):
    corpus = Corpus.encode(topical(), tmp_path)
    one_pass, both = SkipGram(corpus, SMALL, 1), SkipGram(corpus, SMALL, 1)
    words = one_pass.learn_words()
    np.testing.assert_array_equal(both.train().matrix[: len(words)], words)
    np.testing.assert_array_equal(both.contexts, one_pass.contexts)
    assert not np.array_equal(SkipGram(corpus, replace(SMALL, seed=1), 1).learn_words(), words)


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_word2vec_files_agree_with_gensim(tmp_path, name):
    matrix = np.float32([[1.5, -0.25, 3], [0, 10, 0.125], [7, 7, 7]])
    Vectors(["Café", "bright_idea", "café"], matrix).to_word2vec(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    theirs.save_word2vec_format(str(tmp_path / f"gensim-{name}"), binary="bin" in name)
    again = Vectors.from_word2vec(tmp_path / f"gensim-{name}")
    assert again.keys == ["café", "bright_idea"]
    np.testing.assert_array_equal(again.matrix, matrix[:2])


def test_from_an_own_corpus_to_verdicts(folder):
    (folder / "a.conllu").write_text(CONLLU * 50)
    assert "lower --min-count" in run("pairs", "train", "a.conllu", "--space", "s").stderr
    train = ("pairs", "train", "a.conllu", "--space", "s", "--min-count", 5, "--dimensions", 8)
    assert "6 words and 3 phrases" in run(*train).stderr
    assert run(*train).returncode == 2  # vectors are never replaced

    (folder / "labels.txt").write_text("hungry dog amod 1\nhungry ball amod 0\n")
    assert run("pairs", "fit", "labels.txt", "--space", "s").returncode == 0
    [row] = records(run("pairs", "score", "hungry dogs", "--space", "s", "--format", "jsonl").stdout)
    assert (row["method"], row["used"]) == ("mixlate", "wordcos")
    assert row["is_metaphor"] is (row["score"] < row["threshold"])

    run("pairs", "export", "--space", "s", "-o", "v.bin")
    run("pairs", "import", "v.bin", "--space", "t", "--visual")
    np.testing.assert_array_equal(
        Space.load(folder / "t").visual.matrix, Space.load(folder / "s").linguistic.matrix
    )

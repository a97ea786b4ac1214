import itertools
import json
import shutil
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from conftest import EXAMPLE
from hypothesis import given, settings
from hypothesis import strategies as st

import tropelens
from tropelens.detect.trees import untangle
from tropelens.detect.windows import WINDOW, Windower
from tropelens.encoders.pieces import Pieces


def scores(result):
    return [token.score for token in result.tokens]


def test_a_token_has_its_whole_analysis(detector):
    doc = detector.scan("The heavy debts strangled small firms.")
    assert [(t.text, t.lemma, t.pos, t.head, t.dep) for t in doc.tokens] == [
        ("The", "the", "DET", 2, "det"),
        ("heavy", "heavy", "ADJ", 2, "amod"),
        ("debts", "debt", "NOUN", 3, "nsubj"),
        ("strangled", "strangle", "VERB", None, "root"),
        ("small", "small", "ADJ", 5, "amod"),
        ("firms", "firm", "NOUN", 3, "obj"),
        (".", ".", "PUNCT", 3, "punct"),
    ]
    assert [token.visibility for token in doc.tokens[:3]] == [0, 1, -1]
    assert "strangled" in [token.text for token in doc.metaphors]


def test_metaphors_are_content_words_only(detector):
    doc = detector.scan("She was in deep trouble.")
    assert [token.text for token in doc.tokens if token.is_metaphor] == ["in", "deep"]
    assert [token.text for token in doc.metaphors] == ["deep"]


@settings(max_examples=60)
@given(st.text(st.characters(exclude_categories=())))
def test_offsets_hold_on_any_text(detector, text):
    doc = detector.scan(text)
    assert doc.text == text
    for sentence in doc.sentences:
        assert text[sentence.start : sentence.end] == sentence.text
        for token in sentence.tokens:
            assert text[token.start : token.end] == token.text
            assert 0 <= token.score <= 1
            assert token.head is None or 0 <= token.head < len(sentence.tokens)


@settings(max_examples=40)
@given(st.lists(st.lists(st.text(max_size=6), max_size=8), max_size=4))
def test_any_tokens_give_one_result_each(detector, sentences):
    assert [[t.text for t in sentence.tokens] for sentence in detector.scan_tokens(sentences)] == sentences


def test_the_callers_tokens_are_kept(detector):
    [sentence] = detector.scan_tokens([["We", "ca", "n't", "swallow", "that"]])
    assert scores(sentence) == scores(detector.scan("We can't swallow that"))
    assert len(sentence.tokens) == 5


def test_scores_do_not_depend_on_the_company(detector):
    together = detector.scan(EXAMPLE.read_text("utf-8")).sentences
    alone = [tropelens.Detector(detector.model, threads=1).scan(sentence.text) for sentence in together]
    backwards = list(detector.scan_many(sentence.text for sentence in reversed(together)))
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(detector.scan, [sentence.text for sentence in together]))
    for other in (alone, backwards[::-1], shared):
        assert list(map(scores, other)) == list(map(scores, together))


def test_weights_leave_no_room_for_saturation(detector):
    """Without VNNI, two products of a byte and a weight are added up in 16 bits."""
    graph = onnx.load(detector.model.folder / "network.onnx").graph
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    used = [weights[node.input[1]] for node in graph.node if node.op_type == "MatMulInteger"]
    assert used
    assert 2 * 255 * max(np.abs(matrix.astype(int)).max() for matrix in used) < 2**15


@pytest.mark.parametrize(
    "variant",
    [
        "“We can’t swallow that well-worn excuse,” she said — twice… or more.",
        "‘We can’t swallow that well-worn excuse,’ she said – twice… or more.",
        '"WE CAN\'T SWALLOW THAT WELL-WORN EXCUSE," SHE SAID -- TWICE... OR MORE.',
        '"We can\'t swal\u00adlow\u00a0that well-\r\nworn excuse,"\tshe said -- twice... or more.',
    ],
)
def test_typography_and_capitals_change_no_score(detector, variant):
    plain = '"We can\'t swallow that well-worn excuse," she said -- twice... or more.'
    assert scores(detector.scan(variant)) == scores(detector.scan(plain))


def test_invisible_characters_change_nothing_else(detector):
    marked = detector.scan("\ufeffDebt \u200eis strangling us\u200b.").tokens
    plain = detector.scan("Debt is strangling us.").tokens
    shown = [token for token in marked if token.text.isprintable()]
    assert [(t.text, t.score, t.dep) for t in shown] == [(t.text, t.score, t.dep) for t in plain]
    assert marked[shown[0].head].text == "strangling"


def test_hard_wrapping_changes_no_score(detector):
    text = EXAMPLE.read_text("utf-8")
    wrapped = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in text.split("\n\n"))
    assert scores(detector.scan(wrapped)) == scores(detector.scan(text))


def test_the_end_of_an_endless_sentence_is_scored(detector):
    doc = detector.scan("the farmers went to the market and " * 430 + "then prices exploded")
    [sentence] = doc.sentences
    assert len(sentence.tokens) == 3013
    assert doc.metaphors[-1].text == "exploded"
    assert sentence.tokens[-2].head == 3012


@pytest.fixture(scope="module")
def windower(detector):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(detector.model.folder / "tokenizer.json"))
    return Windower(Pieces(tokenizer), detector.model.lexicon)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["a", "doomscrolling", "x-" * 90]), st.integers(1, 90)), max_size=6)
)
def test_windows_keep_every_word_once(windower, runs):
    words = [word for word, count in runs for _ in range(count)]
    windows = windower.windows(words)
    assert [index for window in windows for index in window.kept] == list(range(len(words)))
    assert all(window.inputs["ids"].size <= WINDOW + 2 for window in windows)


def test_special_tokens_are_ordinary_characters(windower):
    pieces = windower.pieces
    assert pieces.of("[SEP]") == pieces.of("[") + pieces.of("sep") + pieces.of("]")


def test_the_network_reads_visibility(detector, tmp_path):
    folder = shutil.copytree(detector.model.folder, tmp_path / "blind")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"has_lexicon": False}))
    text = EXAMPLE.read_text("utf-8")
    assert scores(tropelens.load(folder).scan(text)) != scores(detector.scan(text))


@given(st.integers(1, 12).flatmap(lambda n: st.lists(st.integers(0, n - 1), min_size=n, max_size=n)))
def test_following_heads_always_ends(heads):
    result, root = untangle(heads, [1 / (1 + word) for word in range(len(heads))])
    assert all(new in (old, None) for old, new in zip(heads, result, strict=True))
    assert root is None or heads[root] == root
    for word in range(len(heads)):
        for _ in heads:
            word = None if word is None else result[word]
        assert word is None


def test_scan_many_is_lazy_and_ordered(detector):
    numbers = itertools.count()
    docs = detector.scan_many("" if number % 3 == 0 else f"Day {number}. It rained." for number in numbers)
    assert [len(doc.sentences) for doc in itertools.islice(docs, 4)] == [0, 2, 2, 0]
    assert next(numbers) < 10 * detector.threads + 10


def test_results_before_a_bad_item_are_not_lost(detector):
    docs = detector.scan_many(["One.", "Two.", None])
    assert [next(docs).text, next(docs).text] == ["One.", "Two."]
    with pytest.raises(TypeError, match="NoneType"):
        next(docs)


def test_easy_mistakes_are_named(detector):
    with pytest.raises(TypeError, match="call scan"):
        detector.scan_many("one text")
    with pytest.raises(TypeError, match="list of words"):
        detector.scan_tokens(["one", "sentence"])
    with pytest.raises(ValueError, match="between 0 and 1"):
        tropelens.load(threshold=50)
    with pytest.raises(tropelens.TropelensError, match="no model 'huge'"):
        tropelens.load("huge")


def test_the_threshold_decides(detector):
    doc = tropelens.Detector(detector.model, threshold=0.02).scan(EXAMPLE.read_text("utf-8"))
    assert all(token.is_metaphor == (token.score >= 0.02) for token in doc.tokens)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("manifest.json", '{"format": 99}', "Upgrade tropelens"),
        ("manifest.json", "[]", "damaged"),
        ("lexicon.json", "", "damaged"),
        ("network.onnx", "text", "damaged"),
    ],
)
def test_a_bad_model_folder_is_explained(detector, tmp_path, name, content, message):
    folder = shutil.copytree(detector.model.folder, tmp_path / "model")
    (folder / name).write_text(content)
    with pytest.raises(tropelens.TropelensError, match=message):
        tropelens.load(folder)


def test_notebook_display_marks_and_escapes(detector):
    html = detector.scan("Debt is strangling us. <script>alert(1)</script>")._repr_html_()
    assert ">strangling</mark>" in html
    assert "<script" not in html


def test_to_pandas(detector):
    doc = detector.scan("Hope faded. Fear grew.")
    frame = doc.to_pandas()
    assert list(frame["sentence"]) == [0, 0, 0, 1, 1, 1]
    assert list(frame["score"]) == scores(doc)
    assert frame["head"].isna().sum() == 2


def test_scanning_loads_nothing_heavy_and_leaves_nothing_behind(tmp_path):
    """onnxruntime would create a telemetry store in the home folder."""
    script = (
        "import sys, tropelens.cli; tropelens.load().scan('Hope faded.'); "
        "assert not {'torch', 'transformers', 'spacy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env={"HOME": str(tmp_path)})
    assert not list(tmp_path.iterdir())

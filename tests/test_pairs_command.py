"""`tropelens pairs score`, `scan --method` and `reproduce 2016`, on the embedded space."""

import csv
import io
import subprocess
import sys

import openpyxl
import pytest
from conftest import needs_data, records, run
from pairs_labels import development_pairs, split_moh

from tropelens import TropelensError
from tropelens.data.pairs import read_tsv_test
from tropelens.metrics import precision_recall_f1
from tropelens.pairs import METHODS, PairDetector, Scorer
from tropelens.pairs.best import Stack
from tropelens.pairs.queries import read_queries
from tropelens.pairs.space import EMBEDDED
from tropelens.readers.base import File, ReadOptions


@pytest.fixture(scope="module")
def best():
    return Scorer()


def read(name, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return list(read_queries(File(name, io.BytesIO(data), ReadOptions()), **options))


def test_the_embedded_space_is_small_and_complete(best):
    assert sum(file.stat().st_size for file in EMBEDDED.iterdir()) <= 15_000_000
    assert all(set(best.thresholds[method]) == {"verb", "adjective"} for method in METHODS)


def test_best_was_fitted_on_this_detector(detector):
    assert Stack.load().detector == detector.model.fingerprint, "run: python recipes/pairs_best.py"


def test_best_tells_plain_cases_apart_with_no_relation_given(best):
    verdicts = list(
        best.score(
            ["sour mood", "wooden table", "devours novels", "eats bread", "hopes evaporated", "dogs barked"]
        )
    )
    assert [v.is_metaphor for v in verdicts] == [True, False] * 3
    assert [v.relation for v in verdicts[::2]] == ["adjective-noun", "verb-object", "verb-subject"]
    assert (verdicts[4].word1, verdicts[4].predicate, verdicts[4].noun) == ("hopes", "evaporate", "hope")


def test_best_says_when_the_detector_stood_in(best):
    known, unknown, three = best.score(["bright idea", "bright quuxle", "very bright idea"])
    assert (known.used, known.missing) == ("best", ())
    assert (unknown.used, unknown.missing) == ("detector", ("linguistic noun",))
    assert (three.score, three.is_metaphor, three.missing) == (None, None, ("two single words",))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "naïve idea\n\nbreak\tnews\n"),
        ("a.txt", "word1 word2\r\n naïve  idea \r\nbreak news".encode("utf-16")),
        ("<stdin>", "naïve idea\nbreak news\n"),
        ("a.csv", '"naïve";"idea"\r\n"break";"news"\r\n'.encode("cp1252")),
        ("a.csv", "My pairs,,\nid,Word 2,Word 1\n1,idea,naïve\n,,\n2,news,break\n".encode("utf-8-sig")),
        ("a.csv", "Phrase\nnaïve idea\nbreak news\n"),
        ("a.tsv", "verb\tadjective\tnoun\n\tnaïve\tidea\nbreak\t\tnews\n"),
        ("a.jsonl", '{"word1": "naïve", "word2": "idea"}\n{"pair": "break news"}\n'),
    ],
)
def test_a_file_as_people_save_it(name, content):
    assert read(name, content) == [("naïve", "idea", None, None), ("break", "news", None, None)]


def test_relations_and_labels_come_from_a_list_or_a_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["verb", "noun", "Relation", "label"],
        ["absorb", "cost", "obj", True],
        ["fly", "bird", "SV", 0],
    ):
        book.active.append(row)
    book.save(saved)
    expected = [("absorb", "cost", "verb-object", True), ("fly", "bird", "verb-subject", False)]
    assert read("a.xlsx", saved.getvalue(), labelled=True) == expected
    assert read("a.txt", "absorb cost 1 VO\nfly bird nsubj literal", labelled=True) == expected


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", "\n", "holds no pairs"),
        ("a.csv", "word1,word2\n", "holds no pairs"),
        ("a.csv", "word1,word2,relation\nbig,idea,cousin\n", "in pair 1, the relation 'cousin'"),
        ("a.jsonl", '{"left": "big"}', "needs the columns word1 and word2"),
        ("a.xlsx", "big idea", "damaged"),
    ],
)
def test_a_bad_file_is_explained(name, content, reason):
    with pytest.raises(TropelensError, match=f"{name}: .*{reason}"):
        read(name, content)


def test_a_row_comes_out_for_each_that_goes_in(folder):
    (folder / "a.txt").write_text("=SUM(1) idea\nlonely\nbright idea\nbright idea\n")
    result = run(
        "pairs", "score", "a.txt", "black dog", "--method", "MixLate", "--relation", "amod", "-o", "a.csv"
    )
    assert result.returncode == 1 and "pair 2 is not two words: 'lonely'" in result.stderr
    rows = list(csv.DictReader(io.StringIO((folder / "a.csv").read_text("utf-8-sig"))))
    assert [row["word1"] for row in rows] == ["'=SUM(1)", "lonely", "bright", "bright", "black"]
    assert [bool(row["is_metaphor"]) for row in rows] == [False, False, True, True, True]
    assert rows[4]["used"] == "mixlate" and "visual-phrascos1=" in rows[4]["evidence"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.txt", "-o", "a.txt"],
        ["my pairs.txt"],
        ["a.txt", "--method", "guess"],
        ["a.txt", "--relation", "cousin"],
    ],
)
def test_wrong_usage(folder, arguments):
    (folder / "a.txt").write_text("bright idea\n")
    assert run("pairs", "score", *arguments).returncode == 2
    assert (folder / "a.txt").read_text() == "bright idea\n"


def test_scoring_needs_no_extra():
    extras = "{'torch', 'numba', 'PIL', 'matplotlib', 'sklearn', 'scipy', 'onnx', 'gensim'}"
    code = f"import sys, tropelens.cli, tropelens.pairs as p; [*p.Scorer().score(['a b'])]; print({extras} & {{*sys.modules}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("method", ["mixlate", "best"])
def test_running_text_gets_the_verdicts_of_its_pairs(detector, method):
    scorer = Scorer(method)
    text = "She cooked the rice in a flash. They buried the painful question."
    pairs = [("cooked", "rice", "obj"), ("buried", "question", "obj"), ("painful", "question", "amod")]
    document = PairDetector(detector, scorer).scan(text)
    assert [t.text for t in document.metaphors] == [v.word1 for v in scorer.score(pairs) if v.is_metaphor]
    assert [t.text for t in document.tokens if t.score] == [pair[0] for pair in pairs]
    assert "buried" in [t.text for t in document.metaphors]


def test_scan_counts_the_pairs_that_it_could_not_judge():
    result = run("scan", "--text", "They buried the quuxle.", "--method", "mixlate", "--format", "jsonl")
    assert records(result.stdout)[0]["model"] == "base+mixlate"
    assert "and 1 not at all" in result.stderr


@needs_data
def test_best_is_accurate_on_pairs_that_it_was_not_fitted_on(best):
    fitted = {pair[:2] for pair in development_pairs()}
    for pairs, floor in ((read_tsv_test(), 85), (split_moh()[1], 78)):
        assert not fitted & {pair[:2] for pair in pairs}
        assert (
            precision_recall_f1([p.is_metaphor for p in pairs], [v.is_metaphor for v in best.score(pairs)]).f1
            > floor
        )


@needs_data
def test_reproducing_the_tables(folder):
    rows = records(run("reproduce", "2016", "--draws", 3, "--format", "jsonl", "--plot", "scores.svg").stdout)
    moh, tsv = ({r["method"]: r for r in rows if r["data"] == data} for data in ("MOH", "TSV-TEST"))
    assert (len(moh), len(tsv), moh["mixlate"]["pairs"], tsv["mixlate"]["pairs"]) == (10, 10, 567, 200)
    assert tsv["always metaphor"]["f1"] == pytest.approx(2 / 3)
    assert tsv["wordcos"]["auc"] > 0.7 and tsv["mixlate"]["coverage"] < tsv["wordlate"]["coverage"]
    assert sum(row["data"] == "stability" for row in rows) == 3
    assert "<svg" in (folder / "scores.svg").read_text()

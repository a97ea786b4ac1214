import csv
import json
from pathlib import Path

import pytest
from conftest import records, run
from sklearn.metrics import cohen_kappa_score

from tropelens.corpus.coders import align
from tropelens.data.labelled import read_documents

FIRST = "doc,sentence,start,text,pos,is_metaphor\n" + "".join(
    f"a,{sentence},{start},{word},{pos},{label}\n"
    for sentence, start, word, pos, label in [
        (1, 22, "in", "ADP", 1), (0, 5, "faded", "VERB", 1), (1, 25, "'@debt", "NOUN", 0), (0, 0, "Hope", "NOUN", 0),
        (0, 10, ".", "PUNCT", 0), (1, 12, "We", "PRON", 0), (1, 15, "drown", "VERB", 1),
    ]
)  # fmt: skip
SECOND = "We\tO\ndrown\tB-METAPHOR\nin\tO\n@debt\tB-METAPHOR\n\nHope\t\nfaded\tB-METAPHOR\n.\tO\n\nMore\tO\n"


@pytest.fixture
def files(folder):
    Path("a.csv").write_text(FIRST)
    Path("b.tsv").write_text(SECOND)
    return "a.csv", "b.tsv"


def test_words_are_matched_across_formats_and_orders(files):
    result = run("agree", *files, "--format", "jsonl", "-o", "differences.csv")
    cohen, fleiss, alpha, *differences = records(result.stdout)
    assert (cohen["measure"], cohen["words"], cohen["observed"]) == ("cohen_kappa", 5, 60)
    assert cohen["value"] == round(cohen_kappa_score([1, 0, 1, 1, 0], [1, 0, 1, 0, 1]), 4)
    assert (fleiss["measure"], alpha["measure"], alpha["value"]) == (
        "fleiss_kappa",
        "krippendorff_alpha",
        0.25,
    )
    assert [(d["text"], *d["labels"].values()) for d in differences] == [("in", 1, 0), ("@debt", 0, 1)]
    assert "2 words that only one coder labelled" in result.stderr
    rows = list(csv.DictReader(Path("differences.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["text"], row["b.tsv"]) for row in rows] == [("in", "0"), ("'@debt", "1")]


def test_the_table_for_content_words(files):
    output = run("agree", *files, "--content-words").stdout.decode()
    assert "Krippendorff's alpha" in output
    assert "1 disagreement\n" in output
    assert "[[@debt]]" in output


def test_one_export_of_three_people(folder):
    span = {"value": {"start": 5, "end": 10, "labels": ["Metaphor"]}}
    annotations = [{"completed_by": person, "result": [span] * (person < 3)} for person in (1, 2, 3)]
    Path("all.json").write_text(json.dumps([{"data": {"text": "Hope faded."}, "annotations": annotations}]))
    *measures, difference = records(run("agree", "all.json", "--format", "jsonl").stdout)
    assert [(m["coders"], m["value"]) for m in measures[:2]] == [(["1", "2"], 1), (["1", "3"], 0)]
    assert difference["labels"] == {"1": 1, "2": 1, "3": 0}


def test_a_repeated_sentence_counts_each_time_and_targets_may_come_in_any_order(folder):
    Path("a.csv").write_text("sentence,index,label\nHope faded,0,0\nHope faded,1,1\nHope faded,1,0\n")
    Path("b.csv").write_text("sentence,index,label\nHope faded,1,1\nHope faded,1,0\nHope faded,0,0\n")
    alignment = align({name: read_documents(Path(name)) for name in ("a.csv", "b.csv")})
    assert alignment.labels.tolist() == [[0, 0], [1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["a.csv"], 2, "two coders"),
        (["a.csv", "b.tsv", "-o", "a.csv"], 2, "also an input"),
        (["a.csv", "other.tsv"], 1, "No word has a label from two coders"),
    ],
)
def test_refusals(files, arguments, status, message):
    Path("other.tsv").write_text("Fear\t0\ngrew\t1\n")
    result = run("agree", *arguments)
    assert (result.returncode, message in result.stderr, Path("a.csv").read_text()) == (status, True, FIRST)

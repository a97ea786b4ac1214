import csv
import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from conftest import EXAMPLE, run
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from tropelens import Source, TropelensError, cli
from tropelens.explanation import explain
from tropelens.report.groups import periods
from tropelens.stats.frequency import log_likelihood

POSTS = [
    ("Ann", "2024-01-31", EXAMPLE.read_text("utf-8")),
    ("Bob", "2024-06-01T10:00:00", "Their argument crumbled. " * 12),
    ("Ann", "2024-06-30", "The cat sat on the mat."),
    ("", "", "We are in trouble, and drowning in debt."),
]


def parse(html):
    page = LexborHTMLParser(html)
    data = json.loads(page.css_first("#data").text())
    tables = {
        n: [dict(zip(t["columns"], r, strict=True)) for r in t["rows"]] for n, t in data["tables"].items()
    }
    return tables, page.css_first("#methods p").text()


def report(*arguments):
    """In this process, which saves loading the libraries again."""
    result = CliRunner().invoke(cli.app, ["report", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return parse(result.stdout)


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "posts.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("Speaker", "date", "text"), *POSTS])
    return path


@pytest.fixture(scope="module")
def scanned(posts):
    result = run("report", posts, "--by", "speaker", "-o", posts.with_suffix(".html"))
    assert (result.returncode, "1 document(s) have no date" in result.stderr) == (0, True)
    return parse(posts.with_suffix(".html").read_text("utf-8"))


def save(posts, path):
    assert CliRunner().invoke(cli.app, ["scan", str(posts), "-o", str(path)]).exit_code == 0
    return path


def test_the_figures_are_those_of_a_scan(scanned, detector):
    tables, methods = scanned
    docs = list(detector.scan_many(text for *_, text in POSTS))
    words = [sum(token.is_word for token in doc.tokens) for doc in docs]
    found = [len(doc.metaphors) for doc in docs]
    assert [(row["group"], row["words"], row["metaphors"]) for row in tables["density_by_group"]] == [
        ("Ann", words[0] + words[2], found[0] + found[2]),
        ("Bob", words[1], found[1]),
        ("(none)", words[3], found[3]),
    ]
    assert tables["density_by_group"][1]["per_1000"] == round(1000 * found[1] / words[1], 1)
    assert [(row["month"], row["words"]) for row in tables["density_by_date"]] == [
        ("2024-01", words[0]),
        ("2024-06", words[1] + words[2]),
    ]
    metaphors = [token for doc in docs for token in doc.metaphors]
    assert Counter({row["pos"]: row["metaphors"] for row in tables["density_by_pos"]}) == Counter(
        t.pos for t in metaphors
    )
    lemmas = Counter(token.lemma.lower() for token in metaphors)
    assert {row["lemma"]: row["metaphors"] for row in tables["top_metaphors"]} == lemmas
    key = next(row for row in tables["key_lemmas"] if (row["group"], row["lemma"]) == ("Bob", "crumble"))
    assert key["log_likelihood"] == round(
        log_likelihood(12, words[1], lemmas["crumble"] - 12, sum(words) - words[1]), 2
    )
    assert all(part in methods for part in ("“base”", f"threshold {detector.threshold}", "Only nouns, verbs"))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet"])
def test_saved_results_give_the_same_report(posts, scanned, tmp_path, format):
    assert report(save(posts, tmp_path / f"words.{format}"), "--by", "speaker") == scanned


def test_results_may_come_down_a_pipe(posts, scanned, tmp_path):
    saved = save(posts, tmp_path / "words.jsonl").read_bytes()
    assert parse(run("report", "-", "--by", "speaker", stdin=saved).stdout) == scanned


def test_corrections_count_and_outlast_a_new_threshold(posts, scanned, tmp_path):
    book = openpyxl.load_workbook(save(posts, tmp_path / "words.xlsx"))
    header, *rows = book.active.rows
    word, label = ([cell.value for cell in header].index(name) for name in ("text", "is_metaphor"))
    for row in rows:
        row[label].value = {"cat": 1, "crumbled": None}.get(row[word].value, row[label].value)
    book.create_sheet("Pivot", 0).append(["Count"])
    book.save(tmp_path / "words.xlsx")
    tables, methods = report(tmp_path / "words.xlsx")
    lemmas = {row["lemma"] for row in tables["top_metaphors"]}
    assert lemmas == {row["lemma"] for row in scanned[0]["top_metaphors"]} - {"crumble"} | {"cat"}
    assert tables["density_by_document"][1]["words"] == 24
    assert "corrected for 1 of" in methods
    tables, methods = report(tmp_path / "words.xlsx", "--threshold", 1)
    assert ([row["lemma"] for row in tables["top_metaphors"]], "threshold 1" in methods) == (["cat"], True)


def test_function_words_count_on_request():
    tables, methods = report("--text", "We are in trouble.", "--all-words")
    assert "in" in {row["lemma"] for row in tables["top_metaphors"]}
    assert "every part of speech" in methods


@pytest.mark.parametrize(
    "content",
    [
        "text,label\nTheir argument crumbled,1\n\nIt rained again,0\nWe went home,0\n",
        "sentence,index,label\nTheir argument crumbled,2,1\nIt rained again,1,0\nWe went home,1,0\n",
    ],
)
def test_texts_that_have_a_label_each_are_scanned(folder, content):
    Path("posts.csv").write_text(content)
    tables, methods = report("posts.csv")
    assert (len(tables["density_by_document"]), "“base”" in methods) == (3, True)


def test_labels_in_another_language_are_not_scanned(folder):
    words = "la vida es un sueño y los sueños de la noche se van con el viento por una calle".split()
    Path("es.tsv").write_text(
        "".join(f"{w}\t{'B-METAPHOR' if w == 'sueño' else 'O'}\n" for w in words), "utf-8"
    )
    tables, methods = report("es.tsv")
    assert [row["lemma"] for row in tables["top_metaphors"]] == ["sueño"]
    assert "labels that were supplied" in methods
    assert tables["source_domains"] == []


def test_domains_are_counted_from_the_users_inventory(folder, detector):
    Path("mine.csv").write_text("domain,words\nRUIN,crumble collapse\nSEA,drown wave\n")
    text = "Their argument crumbled. The plan collapsed. We are drowning in debt."
    tables, methods = report("--text", text, "--domains", "mine.csv")
    found = [e for e in explain(detector.scan(text), domains="mine.csv") if e.source_domain]
    sources = {row["source_domain"]: row["metaphors"] for row in tables["source_domains"]}
    assert sources == Counter(e.source_domain for e in found)
    assert sources["RUIN"] >= 2
    mappings = {(row["target_domain"], row["source_domain"]) for row in tables["mappings"]}
    assert mappings == {(e.target_domain, e.source_domain) for e in found if e.target_domain}
    assert "custom inventory" in methods


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (
            ["2024-01-31", "2024/2/1 10:00", "20240203", "soon"],
            ["2024-01-31", "2024-02-01", "2024-02-03", None],
        ),
        (["2024-01-31", "2024-02"], ["2024-01", "2024-02"]),
        (["1990-01-31", "2024-02-01", 1961], ["1990", "2024", "1961"]),
        (["01/02/2024", "2024-02-01", "3 May 2023"], ["2024", "2024", "2023"]),
    ],
)
def test_dates_fall_into_periods_without_guessing(dates, expected):
    _, found = periods([Source("", "", {"date": date}) for date in dates], "date")
    assert [period and period.label for period in found] == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--by", "party", "-o", "out.html"], "no column 'party', only 'Speaker', 'date'"),
        (["-o", "words.xlsx"], "end words.xlsx in .html"),
        (["page.html", "-o", "page.html"], "also an input"),
    ],
)
def test_wrong_usage_writes_nothing(folder, posts, arguments, message):
    Path("page.html").write_text("<p>Hope faded.")
    result = CliRunner().invoke(cli.app, ["report", str(posts), *arguments])
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"page.html": "<p>Hope faded."}


def test_a_bad_input_is_named_and_the_rest_reported(folder):
    result = run("report", "missing.txt", "--text", "Their argument crumbled.")
    assert (result.returncode, "missing.txt" in result.stderr) == (1, True)
    assert parse(result.stdout)[0]["density_by_document"][0]["words"] == 3


def test_too_much_text_is_refused(posts, monkeypatch):
    monkeypatch.setattr(cli.report, "MOST_CHARACTERS", 100)
    with pytest.raises(TropelensError, match="up to 100 characters"):
        report(posts)

"""Each format is read back with its own ecosystem's library."""

import csv
import io
import json
import zipfile
from dataclasses import asdict

import cassis
import conllu
import openpyxl
import pyarrow.parquet
import pytest
from conftest import records
from label_studio_sdk.label_interface import LabelInterface

import tropelens
from tropelens import Source, TropelensError
from tropelens.writers import inception, label_studio, writer, xlsx
from tropelens.writers.base import WriteOptions

SOURCES = [
    Source("one", "🔥 Debt is strangling us.\r\nHope can’t fade.", {"id": "007", "score": "=1+1"}),
    Source(
        "two",
        "=HYPERLINK(1) @you \x1b[2J\x9b\u202e well-\nworn \ud83d",
        {"tags": ["<r>", 1], "x": "<r>&</r>"},
    ),
]
TREEBANK = """\
# sent_id = a
# text = We can't go.
1\tWe\twe\tPRON\tPRP\tCase=Nom\t4\tnsubj\t_\tMine=1
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\tMD\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tgo on\tgo\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No
4.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t4:conj\t_
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

"""


@pytest.fixture(scope="module")
def written(detector):
    def written(format, sources=SOURCES, **options):
        file = io.BytesIO()
        writer(format)(detector.stream(sources), file, WriteOptions("base", detector.threshold, **options))
        return file.getvalue()

    return written


@pytest.fixture(scope="module")
def tokens(detector):
    return [token for doc in detector.scan_many(SOURCES) for token in doc.tokens]


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "conllu", "label-studio"])
def test_no_format_passes_on_terminal_commands(written, format):
    assert not set(written(format).decode()) & set("\x1b\x9b\u202e")


def test_text(written):
    assert written("text").decode().startswith("==> one <==\n🔥 Debt is [[strangling]] us.\nHope")
    assert "\x1b[1;4;35mstrangling\x1b[0m" in written("text", colour=True).decode()


def test_jsonl(written, tokens, detector):
    rows = records(written("jsonl"))
    assert [token for row in rows for token in row.pop("tokens")] == list(map(asdict, tokens))
    assert rows[1] == {
        "doc": "one",
        "start": 26,
        "end": 42,
        "text": "Hope can’t fade.",
        "metadata": SOURCES[0].metadata,
        "model": "base",
        "threshold": detector.threshold,
        "format_version": 1,
    }


def test_csv(written, tokens):
    output = written("csv")
    assert output.startswith("\ufeffdoc,".encode())
    rows = list(csv.DictReader(io.StringIO(output.decode("utf-8-sig"), newline="")))
    assert [(int(row["start"]), float(row["score"])) for row in rows] == [(t.start, t.score) for t in tokens]
    assert (rows[0]["id"], rows[0]["meta_score"], rows[0]["tags"], rows[0]["model"]) == (
        "007",
        "'=1+1",
        "",
        "base",
    )
    assert json.loads(rows[-1]["tags"]) == ["<r>", 1]
    assert {"=", "'@you"} <= {row["text"] for row in rows}


def test_parquet(written, tokens):
    rows = pyarrow.parquet.read_table(io.BytesIO(written("parquet"))).to_pylist()
    assert [{key: row[key] for key in asdict(tokens[0])} for row in rows[:-1]] == list(
        map(asdict, tokens[:-1])
    )
    assert (rows[0]["id"], rows[-1]["id"], rows[0]["model"]) == ("007", None, "base")


def test_xlsx_holds_no_formula_and_drops_no_row(written, tokens, detector, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 10)
    output = written("xlsx")
    assert output == written("xlsx")
    *sheets, about = openpyxl.load_workbook(io.BytesIO(output))
    rows = [dict(zip(next(s.values), row, strict=True)) for s in sheets for row in list(s.values)[1:]]
    assert len(sheets) > 2
    assert [row["score"] for row in rows] == [token.score for token in tokens]
    expected = {
        "left": "🔥 Debt is",
        "text": "strangling",
        "right": "us.",
        "is_metaphor": 1,
        "meta_score": "=1+1",
    }
    assert expected.items() <= rows[3].items()
    assert rows[-1]["x"] == "<r>&</r>"
    assert (sheets[0]["E3"].alignment.horizontal, sheets[0]["F2"].font.bold) == ("right", True)
    assert openpyxl.load_workbook(io.BytesIO(output), read_only=True).active.max_row == 11
    assert all(cell.data_type != "f" for sheet in sheets for row in sheet for cell in row)
    assert dict(about.values)["threshold"] == detector.threshold


def test_conllu(written, tokens):
    sentences = conllu.parse(written("conllu").decode())
    words = [word for sentence in sentences for word in sentence]
    assert [word["misc"]["Metaphor"] == "Yes" for word in words] == [token.is_metaphor for token in tokens]
    for sentence in sentences:
        spaced = "".join(word["form"] + " " * ("SpaceAfter" not in word["misc"]) for word in sentence)
        assert spaced.strip() == sentence.metadata["text"]
        assert [word["head"] for word in sentence].count(0) == 1
        assert sentence.metadata["tropelens_model"] == "base"


def test_conllu_input_keeps_its_words_and_comes_back_whole(written, detector, folder):
    (folder / "a.conllu").write_text(TREEBANK)
    [source] = tropelens.read("a.conllu")
    assert source.text == "We can't go on.\n"
    assert [token.text for token in detector.scan(source).tokens] == ["We", "ca", "n't", "go on", "."]
    output = written("conllu", [source])
    [before], [after] = conllu.parse(TREEBANK), conllu.parse(output.decode())
    for old, new in zip(before, after, strict=True):
        misc = new["misc"] or {}
        assert ("MetaphorScore" in misc) == isinstance(new["id"], int)
        assert new | {"misc": {k: v for k, v in misc.items() if not k.startswith("Metaphor")} or None} == old
    (folder / "b.conllu").write_bytes(output)
    assert written("conllu", tropelens.read("b.conllu")) == output


def test_label_studio(written, detector):
    tasks = json.loads(written("label-studio"))
    assert [task["data"]["text"] for task in tasks] == [source.text for source in SOURCES]
    interface = LabelInterface(label_studio.LABELLING_CONFIG)
    assert all(interface.validate_task({"data": task["data"]}) for task in tasks)
    assert interface.validate_prediction(tasks[0]["predictions"][0], return_errors=True) == []
    regions = tasks[0]["predictions"][0]["result"]
    assert [region["value"]["start"] for region in regions] == [
        t.start for t in detector.scan(SOURCES[0]).metaphors
    ]
    assert regions[0]["value"] == {"start": 10, "end": 20, "text": "strangling", "labels": ["Metaphor"]}


def test_inception_counts_utf16_units(written, detector):
    output = written("inception", SOURCES[:1]).decode()
    first = next(s for s in json.loads(output)["%FEATURE_STRUCTURES"] if s["%TYPE"] == inception.METAPHOR)
    assert (first["begin"], first["end"]) == (11, 21)
    cas, doc = cassis.load_cas_from_json(output), detector.scan(SOURCES[0])
    for kind, expected in {inception.METAPHOR: doc.metaphors, inception.TOKEN: doc.tokens}.items():
        assert [span.get_covered_text() for span in cas.select(kind)] == [token.text for token in expected]
    assert cas.select(inception.SCAN)[0].model == "base"


def test_inception_needs_a_zip_for_several_documents(written):
    with pytest.raises(TropelensError, match=r"\.zip"):
        written("inception")
    archive = zipfile.ZipFile(io.BytesIO(written("inception", as_zip=True)))
    assert archive.namelist() == ["00001-one.json", "00002-two.json"]

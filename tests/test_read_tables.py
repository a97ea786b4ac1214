import datetime

import openpyxl
import pyarrow.parquet
import pytest
from conftest import texts

import tropelens
from tropelens import TropelensError

EXPECTED = [
    ("The café’s plan collapsed, sadly.", {"id": "007", "who": "José"}),
    ('She said "hope faded"; twice.', {"id": "8", "who": ""}),
]
CLEAN = 'id,text,who\n007,"The café’s plan collapsed, sadly.",José\n8,"She said ""hope faded""; twice.",\n'
SEMICOLONS = (
    'id;text;who\r\n007;The café’s plan collapsed, sadly.;José\r\n8;"She said ""hope faded""; twice.";\r\n'
)


def rows(path, **options):
    return [(source.text, source.metadata) for source in tropelens.read(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        SEMICOLONS.encode("cp1252"),
        f"sep=;\n{SEMICOLONS}".encode(),
        f"Our posts, 2024;;\n;;\nExported:;Monday;\n{SEMICOLONS};;\n\n".encode(),
        CLEAN.replace("text", " TEXT ").encode(),
        CLEAN.replace("text", "answer").encode(),
        CLEAN.replace("\n", ",,\n").encode(),
        'id, text, who\n007, "The café’s plan collapsed, sadly.", José\n8, She said "hope faded"; twice.\n'.encode(),
        'id\ttext\twho\n007\tThe café’s plan collapsed, sadly.\tJosé\n8\tShe said "hope faded"; twice.\t\n'.encode(
            "utf-16"
        ),
    ],
    ids=range(11),
)
def test_csv_as_people_save_it(folder, content):
    (folder / "a.csv").write_bytes(content)
    assert rows("a.csv") == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "Exported:,Monday\nid,text\n1,Hope faded.\n2,Fear grew.\n",
        "text,sentence\nA1E,Hope faded.\nA1F,Fear grew.\n",
        "kind,answer\npost,Hope faded.\ncomment,Fear grew.\n",
    ],
)
def test_misleading_titles_and_names(folder, content):
    (folder / "a.csv").write_text(content.replace(".", " for all of us."))
    assert texts("a.csv") == ["Hope faded for all of us.", "Fear grew for all of us."]


def test_one_column_with_unquoted_commas(folder):
    (folder / "a.csv").write_text("text\nHope faded, sadly.\nFear grew, and grew.\n")
    assert texts("a.csv") == ["Hope faded, sadly.", "Fear grew, and grew."]


def test_tsv_without_quoting(folder):
    (folder / "a.tsv").write_text('id\ttext\n1\t"Hope faded," she said.\n2\t"Fear grew\n3\tIt did.\n')
    assert texts("a.tsv") == ['"Hope faded," she said.', '"Fear grew', "It did."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("question,answer\nHow was the long trip?,It was a real nightmare.\n", "--text-column"),
        ("1,Hope faded in the end.\n2,Fear grew in the end.\n", "--no-header"),
        ("Hope faded in the end.\nFear grew in the end.\n", "--no-header"),
        ("id,text\n1,Hope faded.\n2,Fear grew, and grew.\n", "#2: .*more cells"),
        ('id,text\n1,"Hope faded.\n2,Fear grew.\n', "line 2.*quotation mark"),
        ("id,text\n", "no text"),
    ],
)
def test_an_ambiguous_table_names_the_cause(folder, content, cause):
    (folder / "a.csv").write_text(content)
    with pytest.raises(TropelensError, match=cause):
        texts("a.csv")


def test_naming_the_column_and_doing_without_a_header(folder):
    (folder / "a.csv").write_text("Question,The Answer\nHow was the long trip?,It was a real nightmare.\n")
    assert texts("a.csv", text_column="the answer") == ["It was a real nightmare."]
    assert texts("a.csv", text_column="column_1", has_header=False) == ["Question", "How was the long trip?"]
    with pytest.raises(TropelensError, match="no column 'body', only 'Question', 'The Answer'"):
        texts("a.csv", text_column="body")


def test_workbook_with_titles_and_several_sheets(folder):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("Posts")
    for row in (
        ["Our posts"],
        [],
        ["ID", "Text", "n", "day"],
        ["007", "Hope faded.", 12, datetime.date(2024, 1, 31)],
    ):
        sheet.append([None, *row])
    book.save("a.xlsx")
    [source] = tropelens.read("a.xlsx")
    assert (source.name, source.text) == ("a.xlsx#Posts#1", "Hope faded.")
    assert source.metadata == {"ID": "007", "n": "12", "day": "2024-01-31"}


def test_a_bad_json_line_is_named_and_the_rest_is_read(folder):
    (folder / "a.jsonl").write_text(
        '{"Text": "One.", "n": NaN, "tags": [1]}\n\n{oops\n{"n": 2}\n{"Text": null}\n{"text": "Two.", "id": "007"}\n'
    )
    errors = []
    assert rows("a.jsonl", on_error=errors.append) == [
        ("One.", {"n": None, "tags": [1]}),
        ("Two.", {"id": "007"}),
    ]
    assert ["line 3" in str(errors[0]), "has no 'Text'" in str(errors[1]), len(errors)] == [True, True, 2]


def test_a_json_array(folder):
    (folder / "a.json").write_text('[\n {"text": "One."},\n "Two."\n]')
    assert texts("a.json") == ["One.", "Two."]


def test_parquet(folder):
    columns = {
        "id": ["007"],
        "text": ["Hope faded."],
        "day": [datetime.date(2024, 1, 31)],
        "x": [float("nan")],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), "a.parquet")
    assert rows("a.parquet") == [("Hope faded.", {"id": "007", "day": "2024-01-31", "x": None})]

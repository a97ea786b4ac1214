"""Labels in each format, written by `scan` or by that format's own library where there is one."""

import io
import json
import zipfile
from dataclasses import replace

import cassis
import pytest
from conftest import EXAMPLE
from label_studio_sdk.converter import Converter

from tropelens import Source, TropelensError
from tropelens.data.examples import Example
from tropelens.data.labelled import read_documents, read_labelled
from tropelens.writers import inception, label_studio, writer
from tropelens.writers.base import WriteOptions

SOURCES = [
    Source(
        "=one",
        "🔥 Debt is strangling us.  @you can’t be in trouble.",
        {"id": "007", "score": "=1+1", "label": "x"},
    ),
    Source("two", EXAMPLE.read_text("utf-8")[:400], {"position": "mayor"}),
]
HOPE = [Example(["Hope", "faded", "."], [0, 1, 0]), Example(['"', "Go", "#"], [0, None, 0])]


@pytest.fixture(scope="module")
def documents(detector):
    return list(detector.scan_many(SOURCES))


@pytest.fixture
def saved(folder, documents):
    def saved(format, name, count=2, **options):
        results = [(source, iter(doc.sentences)) for source, doc in zip(SOURCES, documents, strict=True)]
        with (folder / name).open("wb") as file:
            writer(format)(results[:count], file, WriteOptions("base", documents[0].threshold, **options))
        return folder / name

    return saved


@pytest.fixture
def labels(folder):
    def labels(content, name="labels.tsv", encoding="utf-8"):
        (folder / name).write_bytes(content.encode(encoding))
        return read_labelled(folder / name)

    return labels


def marked(examples):
    return [word for e in examples for word, label in zip(e.words, e.labels, strict=True) if label]


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet", "conllu"])
def test_saved_results_come_back(saved, documents, format):
    lost = {"visibility": 0} if format in ("xlsx", "conllu") else {}
    lost |= {"start": 0, "end": 0, "head": None, "dep": None} if format == "conllu" else {}
    for read, doc in zip(read_documents(saved(format, f"words.{format}")), documents, strict=True):
        assert (read.name, read.metadata, read.model) == (doc.name, doc.metadata, "base")
        assert read.threshold == doc.threshold
        tokens = read.as_document().tokens
        assert [replace(t, **lost) for t in tokens] == [replace(t, **lost) for t in doc.tokens]
        assert all(read.text[part.start : part.end] == part.text for part in (*tokens, *read.sentences))


def test_results_of_a_later_format_are_refused(saved):
    path = saved("jsonl", "words.jsonl")
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(TropelensError, match=r"words.jsonl: it has format 2"):
        read_labelled(path)


def test_deleted_rows_are_reported_and_leave_the_heads_right(labels, folder, caplog):
    labels("sentence,position,text,head,label\n0,3,old,4,0\n0,4,hope,5,0\n0,5,faded,9,1\n", "a.csv")
    [document] = read_documents(folder / "a.csv")
    assert [token.head for token in document.sentences[0].tokens] == [1, 2, None]
    assert "rows are missing from 1 sentence" in caplog.text


def test_a_huge_offset_takes_no_memory(labels, folder):
    labels("sentence,start,text,label\n0,0,Hope,0\n0,900000000000,faded,1\n", "a.csv")
    assert len(read_documents(folder / "a.csv")[0].text) < 300


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", 'Hope\tO\nfaded\tB-METAPHOR\n.\tO\n\n"\tO\nGo\t\n#\tO\n'),
        ("a.tsv", 'word\tlabel\r\nHope\t0\r\nfaded\t1\r\n.\t0\r\n\t\r\n""""\t0\r\nGo\t\r\n#\t0\r\n'),
        ("a.txt", '```tsv\nHope\tO\nfaded\t1\n.\tO\n\n"\tO\nGo\n#\tO\n```\n'),
        ("a.txt", '# sent_id = 1\nHope 0\nfaded 1\n. 0\n\n\n# the second one\n" 0\nGo _\n# 0'),
        ("a.conll", '-DOCSTART- -X- O\nHope -X- _ O\nfaded -X- _ I-Metaphor\n. -X- _ O\n\n" -X- _ O\nGo -X- _ _\n# -X- _ O\n'),
        ("a.bio", '1\tHope\tN\tO\n2\tfaded\tV\tMRW\n3\t.\t.\tO\n\n1\t"\t.\tO\n2\tGo\tV\t\n3\t#\t.\tO\n'),
        ("a.csv", 'Label;Word;Note\n0;Hope;\n1;faded;like a colour\n0;.;\n;;\n0;"""";\n;Go;\n0;#;\n'),
        ("a.jsonl", '{"tokens": ["Hope", "faded", "."], "labels": [0, 1, 0]}\n{"tokens": ["\\"", "Go", "#"], "labels": [0, null, 0]}'),
    ],
)  # fmt: skip
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_token_on_each_line(labels, name, content, encoding):
    assert labels(content, name, encoding) == HOPE


def test_a_span_of_targets(labels):
    content = 'text,span1,label\nWe gave up hope,"[1, 3]",Metaphor\nGo home,"[0, 1]",Non-metaphor\n'
    assert [example.labels for example in labels(content, "a.csv")] == [[None, 1, 1, None], [0, None]]


def conllu(*miscs):
    return "".join(f"{n}\tw{n}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for n, misc in enumerate(miscs, 1))


def test_conllu_without_a_verdict_is_literal_unless_the_file_says_no_elsewhere(labels):
    assert labels(conllu("_", "A=b|Metaphor=Yes"), "a.conllu")[0].labels == [0, 1]
    assert labels(conllu("_", "Metaphor=Yes", "Metaphor=No"), "a.conllu")[0].labels == [None, 1, 0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "a\tO\nb\tO\nc\tO\nd\tB-PER\n", "line 4: the label 'B-PER'"),
        ("a.tsv", "a\tO\nb\tO\nc\tO\nd 1\n", "line 4: 'd 1' is not a token and a label"),
        ("a.tsv", "My labels\na\tO\nb\tO\nc\tO\n", "line 1: 'My labels' is not a token"),
        ("a.txt", "Hope faded.\nFear grew.\n", "holds no labels"),
        ("a.conllu", conllu("_"), "holds no labels"),
        ("a.conllu", conllu("Metaphor=Perhaps"), "'w1'.*'Perhaps'"),
        ("a.csv", "sentence,start,text,label\n0,0,a,0\n0,0,b,1\n", "row 2 .*row 1 has the same"),
        ("a.csv", "sentence,start,text,label\n0,0,a,0\n0,,b,1\n", "row 2 .*start ''"),
        ("a.jsonl", '{"tokens": ["a", "b"], "labels": [0]}', "1 labels for 2 tokens"),
        ("a.jsonl", '{"tokens": ["a"], "labels": [0]}\n{"text": "b"}', "sentence 2"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Quote|\n", "no layer called Metaphor"),
        ("exportedproject.json", "{}", "whole INCEpTION project"),
        ("a.csv", "", "empty"),
    ],
)
def test_the_cause_of_a_refusal_is_named(labels, name, content, message):
    with pytest.raises(TropelensError, match=message):
        labels(content, name)


def task(text, *annotations, **more):
    def result(start, end, label="Metaphor", quoted=None):
        value = {"start": start, "end": end, "text": quoted or text[start:end], "labels": [label]}
        return {"from_name": "label", "to_name": "text", "type": "labels", "value": value}

    annotations = [
        {
            "id": n,
            "completed_by": n,
            "result": [result(*span) for span in spans],
            "was_cancelled": False,
            **more,
        }
        for n, spans in enumerate(annotations, 1)
    ]
    return {"id": len(text), "data": {"text": text}, "annotations": annotations}


def test_label_studio_accepted_as_it_is_agrees_with_the_model(saved, documents):
    path = saved("label-studio", "tasks.json")
    with pytest.raises(TropelensError, match="no task has been annotated"):
        read_labelled(path)
    path.write_text(json.dumps([t | {"annotations": t["predictions"]} for t in json.loads(path.read_text())]))
    found = [label for example in read_labelled(path) for label in example.labels]
    tokens = [token for doc in documents for token in doc.tokens]
    assert found == [None if t.is_metaphor and not t.is_marked() else t.is_metaphor for t in tokens]
    assert None in found


@pytest.mark.parametrize(("format", "name"), [("JSON", "result.json"), ("JSON_MIN", "result.json"), ("CSV", "result.csv"), ("CONLL2003", "result.conll")])  # fmt: skip
def test_label_studio_exports(folder, format, name):
    tasks = [task("It is a day", []), task("We gave up hope", [(3, 10)])]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    Converter(label_studio.LABELLING_CONFIG, ".").convert("tasks.json", "out", format, is_dir=False)
    assert [e.labels for e in read_labelled(folder / "out" / name)] == [[0, 0, 0, 0], [0, 1, 1, 0]]


def test_label_studio_with_several_people_skipped_tasks_and_other_labels(labels, caplog):
    tasks = [
        task("Hope faded fast", [(5, 10), (11, 15)], [(6, 9), (0, 4, "Topic")]),
        task("Skipped", [], was_cancelled=True),
        task("🔥🔥 Fear grew", [(10, 14, "Metaphor", "grew")]),
    ]
    assert [e.labels for e in labels(json.dumps(tasks), "a.json")] == [[0, 1, None], [0, 0, 0, 1]]
    assert "'Topic'" in caplog.text
    with pytest.raises(TropelensError, match="only 'Topic'"):
        labels(json.dumps([task("Hope", [(0, 4, "Topic")])]), "a.json")
    with pytest.raises(TropelensError, match="task 1: 'grew' is not at 0"):
        labels(json.dumps([task("Hope", [(0, 4, "Metaphor", "grew")])]), "a.json")


@pytest.mark.parametrize("name", ["a.json", "a.xmi"])
def test_inception_after_a_correction(saved, labels, documents, name):
    cas = cassis.load_cas_from_json(saved("inception", "scan.json", count=1).read_text())
    [strangling] = [
        span for span in cas.select(inception.METAPHOR) if span.get_covered_text() == "strangling"
    ]
    cas.remove(strangling)
    cas.add(cas.typesystem.get_type(inception.METAPHOR)(begin=2, end=6))
    examples = labels(cas.to_json(pretty_print=True) if name == "a.json" else cas.to_xmi(), name)
    assert [e.words for e in examples] == [[t.text for t in s.tokens] for s in documents[0].sentences]
    assert set(marked(examples)) == {t.text for t in documents[0].metaphors} - {"strangling"} | {"Debt"}


def test_an_archive_or_a_folder_of_documents(saved, folder, documents):
    path = saved("inception", "all.zip", as_zip=True, all_words=True)
    zipfile.ZipFile(io.BytesIO(path.read_bytes())).extractall("all")
    expected = [token.text for doc in documents for token in doc.tokens if token.is_metaphor]
    assert marked(read_labelled(path)) == marked(read_labelled(folder / "all")) == expected


@pytest.mark.parametrize(
    ("layer", "value"), [("webanno.custom.Metaphor|score", "*"), ("custom.Span|label", "Metaphor")]
)
def test_webanno_tsv(labels, layer, value):
    content = (
        f"#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Quote|\n#T_SP={layer}\n\n\n#Text=We gave up a\\_b\n"
        f"1-1\t0-2\tWe\t*\t_\t\n1-2\t3-7\tgave\t_\t{value}[1]\t\n1-3\t8-10\tup\t_\t{value}[1]\t\n1-4\t11-14\ta\\_b\t_\tliteral\t\n\n"
        f"#Text=ice-cold\n2-1\t15-23\tice-cold\t_\t_\t\n2-1.1\t19-23\tcold\t_\t{value}\t\n"
    )
    assert labels(content) == [Example(["We", "gave", "up", "a_b"], [0, 1, 1, 0]), Example(["ice-cold"], [1])]

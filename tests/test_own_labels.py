import openpyxl
import pytest
from conftest import EXAMPLE, records, run

from tropelens import TropelensError
from tropelens.data.examples import Example, hold_out
from tropelens.data.labelled import read_labelled


@pytest.fixture
def labels(tmp_path):
    def read(content):
        (tmp_path / "labels.csv").write_text(content)
        return read_labelled(tmp_path / "labels.csv")

    return read


def test_a_blank_gold_cell_is_unlabelled(labels):
    examples = labels("Sentence;Word;Label\n1;Hope;0\n1;faded;TRUE\n2;'@you;\n2;grew;yes\n")
    assert examples == [Example(["Hope", "faded"], [0, 1]), Example(["@you", "grew"], [None, 1])]


@pytest.mark.parametrize("one", ["1", "1.0"])
def test_only_the_target_of_a_sentence_is_labelled(labels, one):
    assert labels(f"sentence,verb_idx,label\n Hope faded .,{one},{one}\n") == [
        Example(["Hope", "faded", "."], [None, 1, None])
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,index,label\nHope faded,1,1\nFear grew,2,1\n", "row 2 .*index '2'.*2 words"),
        ("sentence,index,label\nHope faded,-1,1\n", "row 1 .*index '-1'"),
        ("sentence,text,label\n1,Hope,maybe\n", "row 1 .*'maybe'"),
        ("sentence,text,label\n1,Hope,\n", "no word has a label"),
        ("text,label\nHope,1\n", "needs the columns"),
    ],
)
def test_a_bad_row_is_named(labels, content, message):
    with pytest.raises(TropelensError, match=message):
        labels(content)


def test_a_corrected_and_sorted_workbook_can_be_evaluated(folder, detector):
    run("scan", EXAMPLE, "-o", "words.xlsx")
    header, *rows = map(list, openpyxl.load_workbook("words.xlsx").active.values)
    rows.sort(key=lambda row: -row[header.index("score")])
    rows[0][header.index("is_metaphor")] = 0
    rows[-1][header.index("is_metaphor")] = None
    book = openpyxl.Workbook()
    for row in (header, *rows):
        book.active.append(row)
    book.save("corrected.xlsx")
    [result] = records(run("evaluate", "corrected.xlsx", "--format", "jsonl").stdout)
    found = sum(token.is_metaphor for token in detector.scan(EXAMPLE.read_text("utf-8")).tokens)
    assert (result["items"], result["recall"]) == (len(rows) - 1, 100)
    assert result["precision"] == pytest.approx(100 * (found - 1) / found, abs=0.001)


def test_no_sentence_is_on_both_sides_of_a_split():
    examples = [Example([str(number % 20)], [1.0]) for number in range(60)]
    train, development = hold_out(examples, seed=0)
    assert (len(train), len(development)) == (54, 6)
    assert not {e.words[0] for e in train} & {e.words[0] for e in development}

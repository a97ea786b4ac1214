import csv
import os
import pty
import subprocess
import sys

import pytest
import spacy
from conftest import COMMAND, EXAMPLE, prose, records, run

SPANISH = "La economía del país se hundió y los precios subieron por las nubes."


def in_terminal(*arguments):
    controller, terminal = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "CI")}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen([*COMMAND, *arguments], **streams, env=environment | {"TERM": "xterm"})
    os.close(terminal)
    screen = b""
    with open(controller, "rb", buffering=0) as reader:  # noqa: PTH123
        try:
            while chunk := reader.read(4096):
                screen += chunk
        except OSError:  # how Linux ends a terminal's output
            pass
    return process.wait(), screen.decode()


def test_content_words_are_marked_and_counted():
    result = run("scan", "--text", "She was in deep trouble.")
    assert (result.returncode, result.stdout) == (0, b"She was in [[deep]] trouble.\n")
    assert result.stderr == "1 metaphor in 5 words (200 per 1,000)\n"
    assert b"[[in]] [[deep]]" in run("scan", "--text", "She was in deep trouble.", "--all-words").stdout
    assert b"[[" not in run("scan", "--text", "She was in deep trouble.", "--threshold", 1).stdout


def test_a_terminal_gets_colour_and_for_long_work_a_bar(folder):
    status, screen = in_terminal("scan", "--text", "Debt is strangling us.")
    assert (status, "\x1b[1;4;35mstrangling" in screen, "Scanning" in screen) == (0, True, False)
    (folder / "long.txt").write_text(prose(250) + "[/bold] 1999")
    status, screen = in_terminal("scan", "long.txt")
    assert (status, "Scanning" in screen, "250" in screen, "1999" in screen) == (0, True, True, True)
    assert in_terminal("scan")[0] == 2


def test_file_standard_input_and_api_agree(detector):
    expected = [token.score for token in detector.scan(EXAMPLE.read_text("utf-8")).tokens]
    for arguments in ([EXAMPLE], ["-"]):
        result = run(
            "scan", *arguments, "--format", "jsonl", stdin=EXAMPLE.read_text("utf-8").encode("utf-16")
        )
        assert [token["score"] for row in records(result.stdout) for token in row["tokens"]] == expected


def test_csv_has_a_byte_order_mark_in_a_file_but_not_in_a_pipe(folder):
    (folder / "a.txt").write_bytes("The café’s naïve plan collapsed.".encode("cp1252"))
    piped = run("scan", "a.txt", "--format", "csv").stdout
    assert run("scan", "a.txt", "-o", "OUT.CSV").returncode == 0
    assert (folder / "OUT.CSV").read_bytes() == "\ufeff".encode() + piped
    assert [row["text"] for row in csv.DictReader(piped.decode().splitlines())][1:4] == [
        "café",
        "’s",
        "naïve",
    ]
    assert sorted(path.name for path in folder.iterdir()) == ["OUT.CSV", "a.txt"]


def test_bad_inputs_are_named_and_the_rest_goes_on(folder):
    files = {
        "empty.txt": b"",
        "binary.txt": bytes(range(256)),
        "es.txt": SPANISH.encode(),
        "ok.txt": b"Hope faded.",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    result = run("scan", "missing\x1b.txt", *files, "--format", "jsonl")
    assert (result.returncode, [row["doc"] for row in records(result.stdout)]) == (1, ["ok.txt"])
    causes = [
        "missing�.txt: No such file",
        "empty.txt: it is empty",
        "binary file",
        "not English",
        "4 inputs skipped",
    ]
    assert all(cause in line for cause, line in zip(causes, result.stderr.splitlines(), strict=True))
    assert run("scan", "es.txt", "--language", "en").returncode == 0


def test_an_earlier_output_survives_a_run_that_reads_nothing(folder):
    (folder / "out.csv").write_text("earlier")
    assert run("scan", "missing.txt", "-o", "out.csv").returncode == 1
    assert [path.read_text() for path in folder.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    "arguments", [["a.txt", "-o", "a.txt"], ["a.txt", "-o", "link.txt"], [".", "-o", "a.txt"]]
)
def test_an_input_is_never_overwritten(folder, arguments):
    (folder / "a.txt").write_text("Hope faded.")
    (folder / "link.txt").symlink_to("a.txt")
    result = run("scan", *arguments)
    assert (result.returncode, "also an input" in result.stderr) == (2, True)
    assert (folder / "a.txt").read_text() == "Hope faded."


@pytest.mark.parametrize(
    "arguments",
    [
        ["--threshold", "nan"],
        ["--model", "huge"],
        ["--encoding", "klingon"],
        ["--name-pattern", "year"],
        ["-o", "out.what"],
        ["-o", "no/such/out.csv"],
    ],
    ids=" ".join,
)
def test_wrong_usage(folder, arguments):
    assert run("scan", "--text", "Hope faded.", *arguments).returncode == 2


def test_metadata_from_a_table_and_from_names(folder):
    (folder / "1961-Smith.txt").write_text("Hope faded.")
    (folder / "notes.txt").write_text("Fear grew.")
    (folder / "about.csv").write_text("party;File Name\n007;1961-smith\n")
    result = run(
        "scan", ".", "--metadata", "about.csv", "--name-pattern", "{year}-{speaker}", "--format", "jsonl"
    )
    assert [row["metadata"] for row in records(result.stdout)] == [
        {"party": "007", "year": "1961", "speaker": "Smith"},
        {},
    ]
    assert "notes.txt has no row in about.csv" in result.stderr


def test_a_table_on_standard_input():
    result = run("scan", "-", "--input-format", "csv", "--format", "csv", stdin=b"id,text\n007,Hope faded.\n")
    assert [row["id"] for row in csv.DictReader(result.stdout.decode().splitlines())] == ["007"] * 3


def test_label_studio_gets_its_interface_too(folder):
    assert run("scan", EXAMPLE, "-o", "tasks.json", "--format", "label-studio").returncode == 0
    assert '<Labels name="label" toName="text">' in (folder / "tasks.labelling.xml").read_text()


def test_a_closed_pipe_ends_quietly(folder):
    (folder / "long.txt").write_text(prose(400))
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "scan", "long.txt", "--format", "jsonl"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("library", "arguments", "extra"),
    [
        ("torch", ["train", "-o", "model"], "train"),
        ("pyarrow", ["scan", "--text", "a", "-o", "a.parquet"], "parquet"),
    ],
)
def test_a_missing_extra_is_one_line_with_the_command(folder, library, arguments, extra):
    script = f"import sys; sys.modules['{library}'] = None; from tropelens.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert line.endswith(f'pip install ".[{extra}]"')


def test_spacy_finds_the_component():
    nlp = spacy.blank("en")
    nlp.add_pipe("tropelens")
    text = "🔥 Debt is  strangling us."
    for doc in (nlp(text), *nlp.pipe([text])):
        assert [span.text for span in doc.spans["metaphors"]] == ["strangling"]
        assert [token.text for token in doc if token._.is_metaphor] == ["strangling"]

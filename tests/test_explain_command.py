import json
import shutil
import subprocess
import sys

import pytest
import torch
from conftest import EXAMPLE, records, run
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from tropelens import Token, TropelensError
from tropelens.explanation import Paraphraser, explain
from tropelens.explanation.paraphrases import choose, shortlist

TEXT = "Debt is strangling the economy."


def test_a_card():
    result = run("explain", "--text", f"{TEXT[:-1]} \x1b[2J.")
    card = result.stdout.decode()
    assert result.returncode == 0
    assert all(part in card for part in ("[[strangling]]", "applied to   Debt", "VIOLENCE", "fresh"))
    assert "\x1b" not in card


def test_rows_are_those_of_the_api_and_a_bad_input_is_skipped(detector, folder):
    (folder / "posts.csv").write_text(f"speaker,text\nAnn,{TEXT}\n")
    result = run("explain", "posts.csv", "missing.txt", "-o", "out.jsonl")
    assert result.returncode == 1 and "missing.txt" in result.stderr
    rows = records((folder / "out.jsonl").read_bytes())
    assert [(row["text"], row["source_domain"], row["novelty"]) for row in rows] == [
        (e.text, e.source_domain, e.novelty) for e in explain(detector.scan(TEXT))
    ]
    assert (rows[0]["metadata"], rows[0]["format_version"]) == ({"speaker": "Ann"}, 1)


def test_top_lists_the_freshest():
    rows = records(run("scan", EXAMPLE, "--top", 4, "--format", "jsonl").stdout)
    novelties = [row["novelty"] for row in rows]
    assert len(rows) == 4 and novelties == sorted(novelties, reverse=True)
    assert not {row["lemma"] for row in rows} & {"take", "put", "turn"}
    lines = run("scan", EXAMPLE, "--top", 4).stdout.decode().splitlines()
    assert all(f"[[{row['text']}]]" in line for row, line in zip(rows, lines, strict=True))


def test_own_domains_are_used_and_never_overwritten(folder):
    inventory = "domain,words\nMURDER,strangle\n"
    (folder / "own.txt").write_text(inventory)
    assert b"MURDER" in run("explain", "--domains", "own.txt", stdin=TEXT.encode()).stdout
    assert run("explain", "--text", TEXT, "--domains", "own.txt", "-o", "own.txt").returncode == 2
    assert (folder / "own.txt").read_text() == inventory


@pytest.mark.parametrize(
    "arguments", [("explain", "-o", "out.xlsx"), ("scan", "--top", 3, "--format", "conllu")]
)
def test_other_formats_are_refused(folder, arguments):
    result = run(*arguments, "--text", TEXT)
    assert result.returncode == 2 and "jsonl" in result.stderr
    assert not list(folder.iterdir())


def test_a_model_for_another_language_is_refused(detector, folder):
    manifest = shutil.copytree(detector.model.folder, folder / "es") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"language": "es"}))
    result = run("explain", "--text", TEXT, "--model", "es")
    assert result.returncode == 2 and "for English" in result.stderr


def test_only_paraphrases_need_the_extra():
    program = "import sys; sys.modules['torch'] = None; from tropelens.cli import main; main()"
    command = [sys.executable, "-c", program, "explain", "--text", TEXT]
    assert subprocess.run(command, capture_output=True).returncode == 0
    result = subprocess.run([*command, "--paraphrase"], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.endswith('pip install ".[paraphrase]"\n')


@pytest.fixture(scope="module")
def language_model(tmp_path_factory):
    """A real network, too small to know anything, to which every word is equally likely."""
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] strangling strangled choke choking harming banana ##ing".split()
    folder = tmp_path_factory.mktemp("language-model")
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folder)
    network = BertForMaskedLM(
        BertConfig(vocab_size=len(words), hidden_size=4, num_hidden_layers=1, num_attention_heads=1)
    )
    torch.nn.init.zeros_(network.get_output_embeddings().weight)
    network.save_pretrained(folder)
    return folder


def test_paraphrases_fit_the_place(detector, language_model):
    paraphraser = Paraphraser(detector, language_model)
    found = paraphraser(explain(detector.scan(f"It rained. {TEXT}"))[-1])
    assert set(found.paraphrases[:2]) == {"choking", "harming"}
    assert not {"strangling", "strangled"} & set(found.paraphrases)
    assert paraphraser.paraphrase("[MASK] " * 1000, "Strangling", " debt" * 1000)[0].istitle()


def test_paraphrases_through_the_command(language_model):
    result = run("explain", "--text", TEXT, "--language-model", language_model, "--format", "jsonl")
    assert "harming" in records(result.stdout)[0]["paraphrases"]
    assert len(result.stderr.splitlines()) == 1


def test_a_folder_without_a_language_model_is_named(detector, folder):
    with pytest.raises(TropelensError, match="Could not load the language model"):
        Paraphraser(detector, folder)


def test_likeness_literalness_and_inflection_decide():
    assert list(shortlist("soared", {"banana": -1, "rose": -1, "climbed": -1, "soar": 0, "xqz": 0}))[::2] == [
        "climbed",
        "banana",
    ]

    def verb(text, lemma, score):
        return Token(text, 0, 0, lemma, "VERB", None, None, 0, score, score > 0.5)

    judged = [
        *(verb("climbed", "climb", 1), verb("increased", "increase", 0)),
        *(verb("fell", "fall", 0), verb("increasing", "increase", 0), verb("risen", "rise", 0)),
    ]
    best = choose(verb("rose", "rise", 1), judged, {token.text: 0 for token in judged})
    assert [token.text for token in best] == ["increased", "climbed"]

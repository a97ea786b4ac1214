"""Real runs with tiny encoders, whose random weights need no download."""

import json
import random
import shutil
import threading
from contextlib import nullcontext
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest
import torch
import transformers
from conftest import EXAMPLE, records, run
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import RobertaProcessing

import tropelens
from tropelens.data.examples import Example, Parse
from tropelens.encoders.runtime import OnnxNetwork
from tropelens.encoders.tagger import Tagger
from tropelens.training import descent, loop
from tropelens.training.export import export
from tropelens.training.run import train
from tropelens.training.settings import Settings
from tropelens.training.teachers import unlabelled, with_scores

torch.set_num_threads(1)  # threads only slow down a network this small

SIZE = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


@pytest.fixture(scope="module")
def bert(tmp_path_factory, detector):
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(**SIZE)).save_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(detector.model.folder / "tokenizer.json"))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def roberta(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roberta")
    torch.manual_seed(0)
    learner = ByteLevelBPETokenizer()
    learner.train([str(EXAMPLE)], 400, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
    tokenizer = Tokenizer.from_str(learner.to_str())
    tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    transformers.RobertaModel(transformers.RobertaConfig(vocab_size=400, **SIZE)).save_pretrained(folder)
    return str(folder)


def toy_examples(count):
    """`devoured` is a metaphor, `ate` is not, and nobody has judged the objects."""
    chooser = random.Random(count)
    for _ in range(count):
        subject, verb, noun = map(chooser.choice, (["cats", "debts"], ["devoured", "ate"], ["fish", "time"]))
        lemmas = [subject[:-1], {"devoured": "devour", "ate": "eat"}[verb], noun]
        parse = Parse(lemmas, ["NOUN", "VERB", "NOUN"], [1, 1, 1], ["nsubj", "root", "obj"])
        yield Example([subject, verb, noun], [0.0, float(verb == "devoured"), None], parse)


def train_toy(encoder, folder, seed=0, rank=None, rate=3e-3, start=None):
    settings = Settings(encoder, epochs=8, learning_rate=rate, batch_pieces=40, seed=seed, rank=rank)
    examples, development = list(toy_examples(80)), list(toy_examples(20))
    return train(
        examples,
        development,
        folder / "model",
        settings,
        checkpoints=folder,
        sources=["toy"],
        as_difference=bool(rank),
        start=start,
    )


def test_a_trained_folder_loads_and_has_learned(bert, tmp_path):
    manifest = train_toy(bert, tmp_path)
    assert (manifest.scores["f1"], manifest.scores["items"]) == (100, 40)
    detector = tropelens.load(tmp_path / "model")
    assert [
        (t.lemma, t.pos, t.head, t.dep, t.is_metaphor)
        for t in detector.scan("debts devoured time").tokens[:2]
    ] == [
        ("debt", "NOUN", 1, "nsubj", False),
        ("devour", "VERB", None, "root", True),
    ]
    assert len(detector.scan("cats ate fish " * 200).tokens) == 600
    assert len(detector.scan("cats").tokens) == 1
    assert b"site-packages" not in (tmp_path / "model/network.onnx").read_bytes()
    with pytest.raises(tropelens.TropelensError, match="already exists"):
        train_toy(bert, tmp_path)


@pytest.fixture(scope="module")
def difference(bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("difference")
    train_toy(bert, folder, rank=4)
    return folder / "model"


def test_a_difference_holds_only_what_changed_and_gives_the_same_alone_as_in_a_batch(difference):
    assert not [name for name in load_file(difference / "difference.safetensors") if "frozen" in name]
    detector = tropelens.load(difference, threads=1)
    sentences = [["debts", "devoured", "time"], [], ["cats", "ate", "fish"] * 70, ["cats"]]
    together = detector.scan_tokens(sentences)
    assert [(t.head, t.is_metaphor) for t in together[0].tokens[:2]] == [(1, False), (None, True)]
    for words, sentence in zip(sentences, together, strict=True):
        [alone] = detector.scan_tokens([words])
        assert [t.score for t in alone.tokens] == pytest.approx([t.score for t in sentence.tokens], abs=2e-4)
        assert [(t.pos, t.head) for t in alone.tokens] == [(t.pos, t.head) for t in sentence.tokens]


def test_whoever_may_read_the_manifest_may_read_the_weights(difference):
    assert len({path.stat().st_mode for path in difference.iterdir()}) == 1


def test_training_goes_on_from_a_folder(bert, difference, tmp_path):
    train_toy(bert, tmp_path, seed=1, rank=4, rate=1e-9, start=difference)
    before, after = (load_file(path / "difference.safetensors") for path in (difference, tmp_path / "model"))
    adapters = [name for name in before if ".up." in name]
    assert adapters and all(before[n].any() and abs(before[n] - after[n]).max() < 1e-4 for n in adapters)


def test_a_difference_teaches_each_sentence_its_own_scores(difference, tmp_path):
    sentences = [["cats", "ate", "fish"] * 3, ["debts", "devoured", "time"], ["cats"], ["cats", "ate"]]
    taught = with_scores([Example(words, [None] * len(words)) for words in sentences], [difference], tmp_path)
    for example, sentence in zip(taught, tropelens.load(difference).scan_tokens(sentences), strict=True):
        assert example.labels == pytest.approx([token.score for token in sentence.tokens], abs=0.05)


def test_the_public_encoder_is_downloaded_once_and_checked(bert, difference, folder, monkeypatch):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            path = Path(bert, self.path.rpartition("/")[2])
            self.send_response(200 if path.is_file() else 404)
            self.content = path.read_bytes() if path.is_file() else b""
            for header in {
                "X-Repo-Commit": "a" * 40,
                "ETag": path.stem,
                "Content-Length": len(self.content),
            }.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.content)

    shutil.copytree(difference, "mine")
    manifest = Path("mine/manifest.json")
    manifest.write_text(manifest.read_text().replace(bert, "someone/tiny"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(folder / "hub"))
        first = run("scan", "--text", "debts devoured time", "--model", "mine")
        assert (first.returncode, "Downloading someone/tiny" in first.stderr) == (0, True), first.stderr
        asked.clear()
        with (folder / "hub/models--someone--tiny/blobs/model").open("ab") as weights:
            weights.write(b" ")
        assert "checksum differs" in run("scan", "--text", "time", "--model", "mine").stderr
        assert not asked
        server.shutdown()


def test_an_interrupted_run_ends_with_the_same_weights(bert, tmp_path, monkeypatch):
    class Stop(Exception):
        pass

    def stop(*arguments):
        raise Stop

    def weights(folder, seed=0):
        with pytest.raises(Stop):
            train_toy(bert, folder, seed)
        [checkpoint] = folder.glob("*.safetensors")
        return {name: tensor.tolist() for name, tensor in load_file(checkpoint).items()}

    monkeypatch.setattr("tropelens.training.run.calibrate", stop)  # the weights are final by then
    with monkeypatch.context() as patch:
        patch.setattr(descent, "CHECKPOINT_SECONDS", -1)
        patch.setattr(loop, "progress", lambda *_: nullcontext(stop))
        assert weights(tmp_path / "resumed")["step"] == 1
    undisturbed = weights(tmp_path / "undisturbed")
    assert weights(tmp_path / "resumed") == undisturbed
    assert weights(tmp_path / "reseeded", seed=1) != undisturbed


def test_a_teachers_scores_fill_gaps_and_soften_labels(detector, tmp_path):
    [example] = unlabelled("Hope faded")
    [hope, faded] = detector.scan("Hope faded").tokens
    for _ in ("computed", "read back"):
        [taught] = with_scores([replace(example, labels=[None, 1.0])], [detector.model.folder], tmp_path)
        assert taught.labels == [hope.score, (1 + faded.score) / 2]


def test_the_command_distils_into_another_kind_of_encoder(roberta, folder):
    run("scan", EXAMPLE, "-o", "labels.xlsx")
    arguments = [
        "--data",
        "labels.xlsx",
        "--epochs",
        1,
        "--teacher",
        "base",
        "--prose",
        EXAMPLE,
        "--no-syntax",
    ]
    result = run("train", "-o", "mine", "--encoder", roberta, "--seed", 7, *arguments)
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["labels.xlsx", "mine"]
    assert json.loads((folder / "mine/manifest.json").read_text())["training"]["seed"] == 7
    [token] = tropelens.load("mine").scan_tokens([["</s>"]])[0].tokens
    assert (token.pos, token.head) == (None, None)
    assert run("scan", EXAMPLE, "--model", "mine", "--format", "conllu").returncode == 0


def test_a_corrected_workbook_adapts_the_embedded_model(folder):
    """A team that does not count `collapsed` as a metaphor teaches the model so."""
    things = "plan deal market economy theory alliance campaign strategy system currency".split()
    ends = ["in March", "last year", "without warning"]
    Path("news.txt").write_text(" ".join(f"The {thing} collapsed {end}." for thing in things for end in ends))
    assert run("scan", "news.txt", "-o", "labels.xlsx").returncode == 0
    workbook = openpyxl.load_workbook("labels.xlsx")
    sheet = next(sheet for sheet in workbook if "is_metaphor" in [cell.value for cell in sheet[1]])
    column = {cell.value: cell.column - 1 for cell in sheet[1]}
    for row in sheet.iter_rows(min_row=2):
        if row[column["text"]].value == "collapsed":
            row[column["is_metaphor"]].value = 0
    workbook.save("labels.xlsx")

    result = run("train", "--from", "base", "--data", "labels.xlsx", "-o", "mine")
    assert "Adapting helped." in result.stderr, result.stderr
    text = "The empire collapsed. Debt is strangling the town."
    marks = {}
    for model in ("base", "mine"):
        rows = records(run("scan", "--text", text, "--model", model, "--format", "jsonl").stdout)
        marks[model] = [(t["lemma"], t["pos"]) for row in rows for t in row["tokens"] if t["is_metaphor"]]
    assert marks == {"base": [("collapse", "VERB"), ("strangle", "VERB")], "mine": [("strangle", "VERB")]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "needs the labels"), (["--data", EXAMPLE, "--layers", 2], "--layers cannot")],
)
def test_adapting_refuses_what_it_cannot_use(folder, arguments, cause):
    result = run("train", "--from", "base", "-o", "mine", *arguments)
    assert (result.returncode, cause in result.stderr) == (2, True)


@pytest.mark.parametrize("kind", ["roberta", "distilbert"])
def test_the_fused_graph_gives_the_scores_of_the_network(kind, tmp_path):
    torch.manual_seed(0)
    sizes = SIZE | {"num_hidden_layers": 2, "vocab_size": 50, "initializer_range": 0.2}
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes)).save_pretrained(
        tmp_path
    )
    model = Tagger(str(tmp_path), 0, 0).eval()
    export(model, tmp_path / "network.onnx")
    assert (tmp_path / "network.onnx").read_bytes().count(b"MultiHeadAttention") == 2
    words, zeros = torch.arange(20)[None], torch.zeros(1, 20, dtype=torch.int64)
    inputs = {"ids": words + 3, "visibility": zeros, "first": words, "last": words, "casing": zeros}
    scores = OnnxNetwork(tmp_path / "network.onnx")({name: values.numpy() for name, values in inputs.items()})
    assert scores["score"].tolist() == pytest.approx(model.decide(**inputs)["score"][0].tolist(), abs=0.02)

"""Real runs with tiny encoders, whose random weights need no download."""

import json
import random
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
import transformers
from conftest import EXAMPLE, run
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import RobertaProcessing

import tropelens
from tropelens.data.examples import Example, Parse
from tropelens.training import descent, loop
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


def train_toy(encoder, folder, seed=0):
    settings = Settings(encoder, epochs=8, learning_rate=3e-3, batch_pieces=40, seed=seed)
    examples, development = list(toy_examples(80)), list(toy_examples(20))
    return train(examples, development, folder / "model", settings, checkpoints=folder, sources=["toy"])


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
    with pytest.raises(tropelens.TropelensError, match="already exists"):
        train_toy(bert, tmp_path)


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

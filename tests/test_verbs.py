import json
import logging
import random
from dataclasses import replace

import h5py
import numpy as np
import pytest
import torch
import transformers
from conftest import needs_data, records, run
from tokenizers import Tokenizer
from typer import BadParameter
from typer.main import get_command

from tropelens import verbs
from tropelens.cli import app
from tropelens.data.catalogue import fetch
from tropelens.errors import TropelensError
from tropelens.verbs.context import Context
from tropelens.verbs.elmo import Elmo
from tropelens.verbs.fitting import fit, predict
from tropelens.verbs.inputs import Inputs, sentences_of
from tropelens.verbs.sets import Split, own_verbs
from tropelens.verbs.settings import authors_settings, settings_for
from tropelens.verbs.targets import Target
from tropelens.verbs.vectors import rating_vectors, static_vectors, visibility_vectors
from tropelens.visibility import Lexicon
from tropelens.word_vectors import write_vectors

SEEN, UNSEEN = ["dog", "ball", "tree", "cake"], ["debt", "fear", "hope", "policy"]
LEXICON = Lexicon(dict.fromkeys(SEEN, 1), dict.fromkeys(UNSEEN, 1))
QUICK = replace(settings_for(0), hidden=16, learning_rate=0.02, epochs=12, patience=12, dropouts=(0, 0, 0))


def command(*arguments):
    """In this process, since importing torch takes longer than these commands do."""
    get_command(app).main(list(map(str, arguments)), standalone_mode=False)


def tiny_bert(folder, detector, seed):
    torch.manual_seed(seed)
    tokenizer = Tokenizer.from_file(str(detector.model.folder / "tokenizer.json"))
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=tokenizer.get_vocab_size(), **size)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory, detector):
    return tiny_bert(tmp_path_factory.mktemp("encoder"), detector, 0)


@pytest.fixture
def table(folder):
    """Each sentence has a literal and a metaphorical verb: the one whose object cannot be seen."""
    chooser, rows = random.Random(0), ["sentence,index,label"]
    for number in range(100):
        first, second = chooser.sample([chooser.choice(SEEN), chooser.choice(UNSEEN)], 2)
        sentence = f"ate {first} and ate {second} {number}"
        rows += [f"{sentence},0,{int(first in UNSEEN)}", f"{sentence},3,{int(second in UNSEEN)}"]
    (folder / "verbs.csv").write_text("\n".join(rows))
    random_vectors = np.random.default_rng(0).normal(size=(9, 8))
    write_vectors(
        folder / "static.txt", dict(zip([*SEEN, *UNSEEN, "untrained"], random_vectors, strict=True))
    )
    return folder / "verbs.csv"


@pytest.mark.parametrize("source", ["context", "static", "visibility", "ratings"])
def test_each_input_is_enough_to_learn_from(table, encoder, source):
    items, split = own_verbs(table, 0)
    features = Context(encoder).features(sentences_of(items)) if source == "context" else None
    vectors = {
        "static": static_vectors(table.with_name("static.txt"), items),
        "visibility": visibility_vectors(LEXICON),
        "ratings": rating_vectors(dict.fromkeys(SEEN, 4.5) | dict.fromkeys(UNSEEN, 1.5)),
    }
    inputs = Inputs.of(items, features, {name: vectors[name] for name in vectors if name == source})
    assert fit(inputs, split, QUICK).scores.f1 > 90


def test_without_the_verb_index_two_verbs_of_a_sentence_score_alike(table):
    items, split = own_verbs(table, 0)
    inputs = Inputs.of(items, None, {"visibility": visibility_vectors(LEXICON)})
    fitted = fit(inputs, split, replace(QUICK, verb_index=False, epochs=1))
    first, second, other = predict(fitted.network, fitted.inputs, [0, 1, 2])
    assert first == pytest.approx(second, abs=1e-7) and first != other


def test_a_run_is_seeded_and_blind_to_other_labels(table):
    items, _ = own_verbs(table, 0)
    flipped = items[:150] + [item._replace(is_metaphor=not item.is_metaphor) for item in items[150:]]

    def scores(items, seed):
        inputs = Inputs.of(items, None, {"visibility": visibility_vectors(LEXICON)})
        settings = replace(authors_settings(0, seed), hidden=4, epochs=1)
        fitted = fit(inputs, Split(list(range(130)), list(range(130, 150))), settings)
        assert not torch.equal(fitted.inputs.matrices[0], inputs.matrices[0])  # the next fold starts afresh
        return predict(fitted.network, fitted.inputs, range(150, 200)).tolist()

    assert scores(items, 0) == scores(flipped, 0) != scores(items, 1)


def test_training_stops_early_and_keeps_the_best_epoch(table, caplog):
    items, split = own_verbs(table, 0)
    for number in split.development:  # so that all learning makes things worse
        items[number] = items[number]._replace(is_metaphor=not items[number].is_metaphor)
    inputs = Inputs.of(items, None, {"visibility": visibility_vectors(LEXICON)})
    with caplog.at_level(logging.INFO, "tropelens"):
        fitted = fit(inputs, split, replace(QUICK, epochs=40, patience=6))
    assert len(caplog.records) == fitted.epoch + 6 < 40
    assert abs(predict(fitted.network, fitted.inputs, split.development) - 0.5).max() < 0.1


def test_train_then_classify_from_python_and_the_command(table, encoder, detector, capsys):
    inputs = ["--encoder", encoder, "--vectors", "static.txt", "--cache", "cache"]
    command(
        "train",
        "--system",
        2020,
        "--data",
        table,
        *inputs,
        "--epochs",
        10,
        "--learning-rate",
        0.003,
        "-o",
        "model",
    )
    classifier = verbs.load("model")
    assert (
        classifier.manifest.vectors == ["static", "visibility"]
        and "untrained" in classifier.vectors["static"]
    )
    sentence = "ate dog and ate debt 7"
    literal, metaphor = classifier.classify_many([(sentence, 0), (sentence.split(), 3)])
    assert (literal.is_metaphor, metaphor.is_metaphor) == (False, True)
    assert classifier.classify(sentence, 3).score == pytest.approx(metaphor.score, abs=2e-4)

    capsys.readouterr()
    command("verbs", "model", table, "--format", "jsonl")
    rows = records(capsys.readouterr().out.encode())
    labels = [line.endswith("1") for line in table.read_text().splitlines()[1:]]
    assert np.mean([row["is_metaphor"] == label for row, label in zip(rows, labels, strict=True)]) > 0.9
    command("verbs", "model", "--text", "We ate \x1b[2Jdebt.", "--verb", "Ate")
    assert capsys.readouterr().out.split()[2:4] == ["ate:", "We"]

    with pytest.raises(TropelensError, match="not the encoder"):
        verbs.load("model", tiny_bert(table.with_name("other"), detector, 1))
    with pytest.raises(TropelensError, match="already exists"):
        command("train", "--system", 2020, "--data", table, "-o", "model")
    (table.parent / "model/network.safetensors").write_text("")
    with pytest.raises(TropelensError, match="damaged"):
        verbs.load("model")


def test_inputs_are_switched_from_the_command(table):
    table.with_name("ratings.csv").write_text("word,concreteness\ndog,5\ndebt,1\n")
    switches = ["--no-context", "--no-verb-index", "--ratings", "ratings.csv", "--authors-settings"]
    command("train", "--system", 2020, "--data", table, *switches, "--epochs", 1, "-o", "model")
    manifest = verbs.load("model").manifest
    assert (manifest.encoder, manifest.vectors) == (None, ["ratings"])
    assert (manifest.settings["verb_index"], manifest.settings["optimiser"]) == (False, "sgd")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train -o model --system 2020 --layers 2", "--layers is only for --system tagger"),
        ("train -o model --ratings 40k", "--ratings is only for --system 2020"),
        ("train -o model --system 2020 --no-context --no-visibility", "no input is left"),
        ("train -o model --system 2020 --no-context --encoder elmo", "only read with the context"),
        ("verbs model --text word", "one of --verb and --index"),
        ("verbs model --text word --index 1", "has 1 words"),
        ("reproduce 2020 vau", "no table 'vau'"),
        ("reproduce 2020 --row context+static", "needs --vectors"),
    ],
)
def test_wrong_usage(folder, arguments, cause):
    with pytest.raises(BadParameter, match=cause):
        command(*arguments.split())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            "It flew by .,1,1\nIt flew off .,4,0",
            "row 2 below the header: the index '4' is not that of a word",
        ),
        ("It flew by .,-1,1", "row 1 below the header: the index '-1'"),
        ("It flew by .,3,1", "row 1 below the header: the index 3 is that of '.'"),
        ("It flew by .,1,1\nIt flew off .,1,maybe", "row 2 below the header: the label 'maybe'"),
        ("It flew by .,1,1\nIt flew off .,1,1\nIt flew .,1,", "only one class"),
        ("It flew by .,1,1\nIt flew off .,1,0", "too few sentences"),
        ("It flew by .,1,", "no verb has a label"),
    ],
)
def test_a_bad_table_is_refused_with_its_row_or_cause(folder, rows, cause):
    (folder / "bad.csv").write_text(f"sentence,verb_idx,label\n{rows}\n")
    with pytest.raises(TropelensError, match=cause):
        command("train", "--system", 2020, "--data", "bad.csv", "-o", "model")
    assert not (folder / "model").exists()


def test_a_missing_model_is_one_line(folder):
    result = run("verbs", "nowhere", "--text", "Time flew.", "--verb", "flew")
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "classifier.json" in result.stderr


def test_a_verb_is_found_in_text_as_people_write_it():
    by_index, by_name = (
        Target.of("He didn't  “soar”, sadly.", 2),
        Target.of("He didn't “soar”, sadly.", "Soar"),
    )
    assert by_index == by_name and by_index.tokens[by_index.token] == "soar"
    assert by_index.tokens[:3] == ("He", "did", "n't")
    for verb, cause in [("fly", "no word 'fly'"), ("flew", "index: 1 or 3"), (-1, "index -1")]:
        with pytest.raises(TropelensError, match=cause):
            Target.of("It flew and flew.", verb)
    with pytest.raises(TropelensError, match="The most is 1,000"):
        Target.of("word " * 1001, 0)


def test_ratings_keep_their_size_and_meet_visibility_at_the_ends():
    vectors = rating_vectors({"dog": 5, "wind": 4, "hope": 1})
    means = [vectors[word].mean() * 50**0.5 for word in ("dog", "wind", "<unk>", "hope")]
    assert means == pytest.approx([1, 0.5, 0, -1], abs=0.02)


def test_features_do_not_depend_on_the_batch_and_are_cached(folder, encoder):
    context, sentences = Context(encoder), [("a", "dog"), ("unbelievably",) * 700, ("a", "cat")]
    features = context.cached_features(sentences, folder)
    alone = torch.cat([context.features([sentence]) for sentence in sentences])
    assert features.shape == (704, 16) and torch.allclose(features, alone, atol=5e-3)
    [file] = folder.iterdir()
    written = file.stat().st_ino
    assert torch.equal(context.cached_features(sentences, folder), features) and file.stat().st_ino == written
    file.write_text("damaged")
    assert torch.equal(context.cached_features(sentences, folder), features)


@pytest.fixture
def elmo_folder():
    fetch("elmo-fixture/options.json")
    return fetch("elmo-fixture/lm_weights.hdf5").parent


@needs_data
def test_elmo_matches_the_reference(elmo_folder):
    elmo = Elmo(elmo_folder)
    for number, stream in enumerate(json.loads(fetch("elmo-fixture/sentences.json").read_bytes())):
        with h5py.File(fetch(f"elmo-fixture/lm_embeddings_{number}.hdf5")) as file:
            expected = [file[str(place)][...] for place in range(len(stream))]
        top = elmo.layers([stream[0].split()])[-1, 0]
        assert abs(top.numpy() - np.concatenate(expected[0], -1)).max() < 1e-4
        # The reference carries its state from one sentence to the next, as if they were one.
        tokens = [elmo.tokens([sentence.split()]) for sentence in stream]
        lengths = [part.shape[1] for part in tokens]
        forward = elmo.recur(torch.cat(tokens, 1), 0)[-1, 0].split(lengths)
        backward = elmo.recur(torch.cat([part.flip(1) for part in tokens], 1), 1)[-1, 0].split(lengths)
        for left, right, both in zip(forward, backward, expected, strict=True):
            assert abs(torch.stack([left, right.flip(0)])[:, 1:-1].numpy() - both).max() < 1e-4


@needs_data
def test_a_classifier_reads_elmo(table, elmo_folder):
    command(
        "train",
        "--system",
        2020,
        "--data",
        table,
        "--encoder",
        elmo_folder,
        "--epochs",
        1,
        "--cache",
        ".",
        "-o",
        "model",
    )
    classifier = verbs.load("model")
    assert classifier.context.width == 32
    assert 0 < classifier.classify("ate " + "naïveté" * 20, 0).score < 1


def test_a_damaged_elmo_is_refused(folder):
    (folder / "weights.hdf5").write_text("not HDF5")
    with pytest.raises(TropelensError, match=r"holds one \*options.json"):
        Context(".")
    (folder / "options.json").write_text('{"char_cnn": {}, "lstm": {}}')
    with pytest.raises(TropelensError, match="damaged"):
        Context(".")

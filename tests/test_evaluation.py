import numpy as np
import pytest
from conftest import needs_data, records, run
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from tropelens.data.vua import read_vua
from tropelens.evaluation.benchmarks import BENCHMARKS
from tropelens.metrics import calibration_error, f1_interval, fit_threshold, precision_recall_f1


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_scores_match_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    expected = precision_recall_fscore_support(gold, predicted, average="binary", zero_division=0)[:3]
    assert precision_recall_f1(gold, predicted) == pytest.approx([100 * value for value in expected])


def test_the_interval_resamples_whole_groups():
    random = np.random.default_rng(0)
    gold = random.random(200) < 0.4
    predicted = gold ^ (random.random(200) < 0.2)
    low, high = f1_interval(gold, predicted, range(200))
    assert low < precision_recall_f1(gold, predicted).f1 < high < low + 20
    # Ten copies of each item in its own group are no more evidence than one.
    assert f1_interval(gold.repeat(10), predicted.repeat(10), np.arange(200).repeat(10)) == (low, high)


def test_threshold_and_calibration_error():
    assert 0.22 < fit_threshold([0, 0, 1, 1], [0.1, 0.22, 0.32, 0.9]) <= 0.32
    assert calibration_error([0, 0, 0, 1], [0.25] * 4) == 0
    assert calibration_error([0, 0, 1, 1], [0.0, 0.0, 0.6, 0.6]) == pytest.approx(0.2)


@needs_data
def test_benchmarks_have_their_published_sizes():
    sizes = {name: len(list(benchmark.read())) for name, benchmark in BENCHMARKS.items()}
    assert sizes == {
        "vua18": 50_175,
        "vua20": 22_196,
        "vua-verb": 5_873,
        "mohx": 647,
        "trofi": 3_737,
        "tsv": 200,
        "moh-pairs": 647,
    }


@needs_data
def test_training_data_is_repaired_masked_and_apart_from_the_test_texts():
    train, development = read_vua()
    assert {"‘", "’", "—"} <= {word for example in train for word in example.words}
    assert 15_000 < sum(label is None for example in train for label in example.labels) < 22_000
    long_ones = [{tuple(e.words) for e in split if len(e.words) > 12} for split in (train, development)]
    assert not long_ones[0] & long_ones[1]
    assert not set.union(*long_ones) & {item.words for item in BENCHMARKS["vua20"].read()}


@needs_data
def test_the_embedded_model_keeps_its_accuracy():
    rows = records(run("evaluate", "VUA-18", "ud-ewt", "--format", "jsonl").stdout)
    figures = {row.get("subset") or row["measure"]: row for row in rows}
    assert figures["all"]["items"] == 50_175
    assert figures["all"]["f1_low"] < figures["all"]["f1"] < figures["all"]["f1_high"]
    assert figures["all"]["f1"] >= 79.5
    assert {"pos: VERB", "genre: news"} <= figures.keys()
    assert figures["POS accuracy"]["score"] >= 93
    assert figures["all pairs F1"]["score"] >= 80


@needs_data
def test_the_table_shows_the_baseline_and_published_figures():
    table = run("evaluate", "mohx").stdout.decode()
    assert all(figure in table for figure in ("647", "65.5", "MelBERT 79.2"))


def test_an_unknown_benchmark_is_wrong_usage():
    result = run("evaluate", "vua99")
    assert (result.returncode, "vua18" in result.stderr) == (2, True)

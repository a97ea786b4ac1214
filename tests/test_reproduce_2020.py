import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import needs_data, records, run

from tropelens.data.catalogue import fetch
from tropelens.metrics import f1_gain_interval, precision_recall_f1
from tropelens.reproduce.protocol_2020 import verb_set
from tropelens.reproduce.runs_2020 import Runs
from tropelens.reproduce.tables_2020 import gains, lines
from tropelens.verbs.context import Context
from tropelens.verbs.settings import settings_for
from tropelens.word_vectors import write_vectors


def test_the_gains_interval_is_paired_and_counts_the_seeds():
    random = np.random.default_rng(0)
    gold, groups = random.random(600) < 0.5, np.arange(600) // 2
    poor, good = (gold ^ (random.random(600) < errors) for errors in (0.3, 0.1))
    assert f1_gain_interval(gold, [poor, good], [poor, good], groups) == (0, 0)
    low, high = f1_gain_interval(gold, [poor] * 3, [good] * 3, groups)
    assert 10 < low < precision_recall_f1(gold, good).f1 - precision_recall_f1(gold, poor).f1 < high < 30
    low, high = f1_gain_interval(gold, [poor, good, poor], [good, poor, good], groups)
    assert low < 0 < high


@needs_data
@pytest.mark.parametrize("name", ["mohx", "mohx-shuffled", "vua", "trofi"])
def test_each_item_is_tested_once_and_never_seen(name):
    data = verb_set(name)
    folds = data.folds(1)
    assert sorted(number for fold in folds for number in fold.test) == list(range(len(data.rows)))
    for (train, development), test in folds:
        assert (
            len({*train, *development, *test}) == len(train) + len(development) + len(test) == len(data.items)
        )
        if name != "vua":  # whose texts are apart, but share sentences such as "I know ."
            a, b, c = ({data.items[number].words for number in part} for part in (train, development, test))
            assert not (a & b or a & c or b & c)
    assert (folds[0].test == data.folds(2)[0].test) == (name in {"mohx", "vua"})


@needs_data
def test_levels_and_baselines_stand_beside_the_papers():
    rows = records(run("reproduce", 2020, "--row", "baseline", "--format", "jsonl").stdout)
    levels = [row for row in rows if row["table"] == "levels"]
    assert len(levels) == 8 and all(abs(row["level"] - row["paper"]) < 2 for row in levels)
    baselines = {row["table"]: row for row in rows if "row" in row}
    assert {name: round(baselines["vua"][name], 1) for name in ("precision", "recall", "f1")} == baselines[
        "vua"
    ]["paper"]
    assert baselines["mohx"]["f1"] < baselines["mohx-shuffled"]["f1"]
    assert b"Table 3: VUA verbs (5,873 items)" in run("reproduce", 2020, "VUA", "--row", "baseline").stdout


@needs_data
def test_a_finished_run_is_kept_until_its_inputs_change(folder):
    fetch("elmo-fixture/options.json")
    context = Context(str(fetch("elmo-fixture/lm_weights.hdf5").parent))
    write_vectors(folder / "v.txt", {"he": np.ones(2)})

    def quick(items, seed):
        return replace(settings_for(items, seed), hidden=2, epochs=1, batch=600)

    data, runs = verb_set("mohx-shuffled"), Runs(context, folder / "v.txt", folder / "cache", quick)
    plain, seen = "context+static", "context+static+visibility"
    predictions = {row: {0: runs.predictions(data, row, 0)} for row in (plain, seen)}
    first, second = lines(data, predictions)
    [gain] = gains(data, predictions)
    assert (gain.row, gain.over) == (seen, plain) and second.paper.f1 == 80.02
    assert (
        gain.low <= gain.gain == pytest.approx(second.scores.f1 - first.scores.f1) and gain.gain <= gain.high
    )

    path = runs.path(data, plain, 0)
    path.write_text(json.dumps({"format": 1, "predicted": data.gold.tolist()}))
    assert (runs.predictions(data, plain, 0) == data.gold).all()
    assert (
        replace(runs, settings=settings_for).path(data, plain, 0)
        != path
        == replace(runs).path(data, plain, 0)
    )
    write_vectors(folder / "v.txt", {"he": np.zeros(2)})
    assert replace(runs).path(data, plain, 0) != path

"""The formulas and thresholds, on values that were worked out on paper."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from tropelens import TropelensError
from tropelens.metrics import area_under_curve, best_cut
from tropelens.pairs import Scorer, Space, Vectors


def vectors(**rows):
    return Vectors(list(rows), np.array(list(rows.values()), np.float32))


SPACE = Space(
    vectors(bright=[3, 4], idea=[4, 3], bright_idea=[8, 16], lamp=[6, 8], mind=[0, 1], star=[1, 0]),
    vectors(bright=[2, 0], idea=[0, 5], bright_idea=[6, 3], lamp=[1, 1], star=[0, 1], bright_star=[2, 0]),
    {
        "wordcos": {"adjective": 0.9, "verb": 0.5},
        "wordlate": {"adjective": 0.7},
        "mixlate": {"adjective": 0.8},
    },
)


def judge(method, pair, relation="adjective-noun"):
    [verdict] = Scorer(method, SPACE).score([(*pair.split(), relation)])
    return verdict


# PhrasMid: with unit vectors, w1 = (3/5, 4/5, 1, 0), w2 = (4/5, 3/5, 0, 1) and p = (1, 2, 2, 1) / √5.
# So p·w2 = 3/√5, w1·w2 = 24/25, p·w1 = 21/(5√5), and each has the squared length 2.
PHRAS_MID = (3 / 5**0.5 - 24 / 25) / math.sqrt((4 - 42 / 5**1.5) * 2)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("wordcos", 24 / 25),
        ("phrascos1", 56 / 65),  # (5, 12) and (4, 3)
        ("phrascos2", 64 / (5 * 185**0.5)),  # (4, 13) and (3, 4)
        ("phrascos3", 3 / 10**0.5),  # (8, 16) and (7, 7)
        ("visual-wordcos", 0),
        ("visual-phrascos1", 3 / 5),  # (4, 3) and (0, 5)
        ("visual-phrascos2", 3 / 10**0.5),  # (6, -2) and (2, 0)
        ("visual-phrascos3", 9 / 145**0.5),  # (6, 3) and (2, 5)
        ("wordmid", 12 / 25),
        ("phrasmid", PHRAS_MID),
        ("wordlate", 12 / 25),
        ("phraslate", 95 / 130),
        ("mixlate", 39 / 50),
    ],
)
def test_formula(method, expected):
    assert Scorer(method, SPACE).measure([("bright", "idea", "amod")])[0][method] == pytest.approx([expected])


def test_a_verdict_shows_its_evidence():
    verdict = judge("mixlate", "Brighter ideas")
    assert (verdict.word1, verdict.predicate, verdict.noun) == ("Brighter", "bright", "idea")
    assert (verdict.used, verdict.missing, verdict.is_metaphor) == ("mixlate", (), True)
    assert verdict.evidence == {"wordcos": 0.96, "visual-phrascos1": 0.6}


@pytest.mark.parametrize(
    ("pair", "used", "missing", "threshold", "is_metaphor"),
    [
        ("bright lamp", "wordlate", ("visual phrase",), 0.7, False),
        ("bright mind", "wordcos", ("visual noun", "visual phrase"), 0.9, True),
        ("bright star", "wordlate", ("a direction: the vectors cancel out",), 0.7, True),
        ("bright quux", None, ("linguistic noun", "visual noun", "visual phrase"), None, None),
    ],
)
def test_a_missing_vector_is_named_and_the_stand_in_has_its_own_threshold(
    pair, used, missing, threshold, is_metaphor
):
    verdict = judge("mixlate", pair)
    assert (verdict.used, verdict.missing, verdict.threshold) == (used, missing, threshold)
    assert verdict.is_metaphor is is_metaphor
    assert (verdict.score is None) == (used is None)


def test_the_relation_picks_the_threshold_and_the_order():
    assert judge("wordcos", "bright mind").is_metaphor
    assert judge("wordcos", "bright mind", "verb-object").is_metaphor is False
    assert judge("wordcos", "mind bright", "subject-verb")[2:] == judge("wordcos", "bright mind", "nsubj")[2:]


def test_a_score_without_a_threshold_is_no_verdict():
    verdict = judge("visual-wordcos", "bright idea")
    assert (verdict.score, verdict.is_metaphor, verdict.missing) == (0, None, ("a threshold",))


def test_fitting_leaves_out_what_has_no_label_or_vector():
    labels = {"star": True, "mind": True, "idea": False, "lamp": None, "quux": True}
    pairs = [("bright", noun, "amod", label) for noun, label in labels.items()]
    assert Scorer("wordcos", SPACE).fit(pairs) == {"wordcos": {"adjective": 0.88}}
    with pytest.raises(TropelensError, match="both metaphorical and literal"):
        Scorer("wordcos", SPACE).fit(pairs[:2])


def test_a_stand_in_is_fitted_on_the_pairs_that_fall_to_it():
    pairs = [
        ("bright", "idea", "amod", False),
        ("bright", "star", "amod", False),
        ("bright", "mind", "amod", True),
    ]
    scorer = Scorer("wordlate", SPACE)
    scorer.thresholds = scorer.fit(pairs)
    assert scorer.thresholds["wordcos for wordlate"] == {"adjective": 0.8001}
    assert [verdict.is_metaphor for verdict in scorer.score(pairs)] == [False, False, True]


LABELLED = st.lists(st.tuples(st.integers(-5, 5), st.booleans()), min_size=1, max_size=20)


@given(LABELLED, st.sampled_from(["accuracy", "f1"]))
def test_no_cut_beats_the_fitted_one(items, by):
    scores, gold = map(np.array, zip(*items, strict=True))

    def merit(cut):
        hits, marked = (gold & (scores < cut)).sum(), (scores < cut).sum()
        return ((scores < cut) == gold).mean() if by == "accuracy" else 2 * hits / max(1, marked + gold.sum())

    assert merit(best_cut(scores, gold, by)) == max(map(merit, range(-6, 7)))


def test_the_criteria_can_disagree():
    scores, gold = np.arange(6.0), np.array([0, 0, 0, 1, 0, 1], bool)
    assert accuracy_score(gold, scores < best_cut(scores, gold, "accuracy")) == 4 / 6
    assert f1_score(gold, scores < best_cut(scores, gold, "f1")) == 1 / 2


def test_area_under_curve_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    gold, scores = random.random(200) < 0.4, random.integers(9, size=200)
    assert area_under_curve(gold, scores + gold) == pytest.approx(roc_auc_score(gold, scores + gold))


def test_a_space_survives_saving_and_quantising(tmp_path):
    Space(SPACE.linguistic.quantised(), SPACE.visual, SPACE.thresholds).save(tmp_path)
    space = Space.load(tmp_path)
    assert space.thresholds == SPACE.thresholds
    assert space.linguistic["idea"] == pytest.approx([4, 3], abs=0.02)
    (tmp_path / "visual.npy").write_bytes((tmp_path / "visual.npy").read_bytes()[:-8])
    with pytest.raises(TropelensError, match=r"visual\.npy is missing or damaged"):
        Space.load(tmp_path)

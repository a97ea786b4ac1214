"""Each statistic against another implementation, or a published worked example."""

import krippendorff
import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import power_divergence
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater
from statsmodels.stats.proportion import proportion_confint

from tropelens.stats.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha
from tropelens.stats.frequency import Density, log_likelihood, log_ratio, p_value


@pytest.fixture(params=range(3))
def labels(request):
    """Four coders of different strictness, who each leave some words blank."""
    random = np.random.default_rng(request.param)
    labels = (random.normal(size=(400, 1)) + random.normal(0, 0.6, (400, 4)) > [0.5, 1, 1.2, 0.8]).astype(
        float
    )
    labels[random.random(labels.shape) < 0.2] = np.nan
    return labels


def complete(labels):
    return labels[np.isfinite(labels).all(1)].astype(int)


def test_cohen_kappa(labels):
    both = complete(labels[:, :2])
    found = cohen_kappa(labels[:, :2], np.arange(400))
    assert (found.words, found.value) == (len(both), pytest.approx(cohen_kappa_score(*both.T)))
    assert found.observed == pytest.approx(100 * np.mean(both[:, 0] == both[:, 1]))
    # With a word to a sentence, the bootstrap should come close to the large-sample interval.
    expected = inter_rater.cohens_kappa(inter_rater.to_table(both)[0])
    assert (found.low, found.high) == pytest.approx((expected.kappa_low, expected.kappa_upp), abs=0.02)


def test_fleiss_kappa(labels):
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(complete(labels))[0])
    assert fleiss_kappa(labels, np.arange(400) // 10).value == pytest.approx(expected)


def test_krippendorff_alpha(labels):
    expected = krippendorff.alpha(labels.T, level_of_measurement="nominal")
    assert krippendorff_alpha(labels, np.arange(400) // 10).value == pytest.approx(expected)


@pytest.mark.parametrize("measure", [cohen_kappa, fleiss_kappa, krippendorff_alpha])
def test_agreement_is_undefined_with_one_label_or_none(measure):
    assert measure(np.zeros((5, 2)), np.arange(5)) == (5, 100, None, None, None)
    assert measure(np.array([[1, np.nan]]), np.arange(1)) == (0, None, None, None, None)


def density(words, metaphors):
    total = Density()
    for sentence in zip(words, metaphors, strict=True):
        one = Density()
        one.add_sentence(*map(int, sentence))
        total.add(one)
    return total


@pytest.mark.parametrize(
    ("words", "metaphors"), [([20], [3]), ([10, 30], [0, 0]), ([10, 10], [2, 2]), ([3], [3])]
)
def test_without_clustering_the_interval_is_wilsons(words, metaphors):
    expected = proportion_confint(sum(metaphors), sum(words), method="wilson")
    assert density(words, metaphors).interval == pytest.approx(1000 * np.array(expected), abs=1e-9)


def test_clustering_widens_the_interval_as_a_robust_regression_does():
    random = np.random.default_rng(0)
    words = random.integers(5, 40, 200)
    sentence = np.repeat(np.arange(200), words)
    marked = (random.random(len(sentence)) < random.beta(1, 6, 200)[sentence]).astype(float)
    fit = sm.OLS(marked, np.ones(len(marked))).fit(cov_type="cluster", cov_kwds={"groups": sentence})
    size = marked.var() / fit.bse[0] ** 2
    assert size < len(marked) / 2
    expected = proportion_confint(marked.mean() * size, size, method="wilson")
    assert density(words, np.bincount(sentence, marked)).interval == pytest.approx(1000 * np.array(expected))


@pytest.mark.parametrize("cells", [(30, 10_000, 12, 25_000), (0, 500, 40, 9_000), (7, 100, 0, 100)])
def test_log_likelihood(cells):
    counts, sizes = np.array(cells[::2]), np.array(cells[1::2])
    expected = power_divergence(counts, sizes * counts.sum() / sizes.sum(), lambda_="log-likelihood")
    assert (log_likelihood(*cells), p_value(log_likelihood(*cells))) == pytest.approx(tuple(expected))


def test_each_point_of_log_ratio_is_a_doubling():
    assert (log_ratio(8, 1000, 2, 2000), log_ratio(0, 1000, 2, 1000)) == pytest.approx((3, -2))

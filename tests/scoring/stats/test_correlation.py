import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from scoring.stats import correlation, metric_correlation
from scoring.stats.metric_correlation import LEVELS, correlate
from tests.scoring.stats import seeded

SCIPY = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
each_coefficient = pytest.mark.parametrize("name", SCIPY)


def judged_metrics(peers, topics, gaps=0.15):
    """Ratings with ties, a good metric and a poor one."""
    manual = seeded.scores(peers, topics, gaps).round()
    good = manual + seeded.scores(peers, topics, seed=1, spread=0.3)
    return manual, good, manual + 2 * seeded.scores(peers, topics, seed=2, spread=0.3)


def scipy_correlate(metric, manual, level, name):
    if level == "system":
        return SCIPY[name](np.nanmean(metric, 1), np.nanmean(manual, 1).round(9))[0]
    topics = zip(metric.T, manual.T, strict=True)
    return np.mean([SCIPY[name](x[~np.isnan(x)], y[~np.isnan(y)])[0] for x, y in topics])


@each_coefficient
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3))
def test_coefficients_equal_scipy_with_ties(name, points):
    x, y = np.array(points).T / 10
    assume(np.ptp(x) and np.ptp(y))
    assert correlation.COEFFICIENTS[name](x, y) == pytest.approx(SCIPY[name](x, y)[0])


@pytest.mark.parametrize("peers", [127, 128, 300])
def test_kendall_does_not_overflow_its_small_integers(peers):
    x, y = seeded.scores(2, peers)
    assert correlation.kendall(x, x) == pytest.approx(1)
    assert correlation.kendall(x, y) == pytest.approx(stats.kendalltau(x, y)[0])


@each_coefficient
def test_a_constant_has_no_correlation_despite_rounding(name):
    constant = np.array([0.1 + 0.2, 0.3, 0.3])
    assert np.isnan(correlation.COEFFICIENTS[name](constant, np.arange(3.0)))


def test_p_values_and_fisher_intervals_equal_scipy():
    x, y = seeded.scores(2, 15)
    expected, ranked = stats.pearsonr(x, y), stats.spearmanr(x, y)
    assert correlation.p_value(expected[0], 15) == pytest.approx(expected.pvalue)
    assert correlation.p_value(ranked[0], 15) == pytest.approx(ranked.pvalue)
    interval = correlation.fisher_interval("pearson", expected[0], 15)
    assert interval == pytest.approx(expected.confidence_interval())


def test_fishers_method_gives_the_tac_papers_interval_and_verdict():
    assert correlation.fisher_interval("pearson", 0.95, 58) == pytest.approx(
        (0.916, 0.97), abs=1e-3
    )
    z = (np.arctanh(0.946) - np.arctanh(0.928)) / (2 / 55) ** 0.5
    assert correlation.fisher_test("pearson", 0.946, 0.928, 58) == pytest.approx(
        2 * stats.norm.sf(z)
    )


def test_williams_test_holds_its_error_rate_for_equally_good_metrics():
    manual, shared, first, second = np.random.default_rng(0).normal(size=(4, 4000, 30))
    first, second = manual + shared + first / 2, manual + shared + second / 2
    pairs = [(first, manual), (second, manual), (first, second)]
    found = np.transpose([correlation.pearson(*pair) for pair in pairs])
    alarms = [correlation.williams_test(*rs, 30) < 0.05 for rs in found]
    assert np.mean(alarms) == pytest.approx(0.05, abs=0.01)


@each_coefficient
@pytest.mark.parametrize("level", LEVELS)
def test_both_levels_equal_scipy_with_gaps(level, name):
    manual, metric, _ = judged_metrics(12, 9)
    expected = scipy_correlate(metric, manual, level, name)
    assert correlate(metric, manual, level, name) == pytest.approx(expected)


@each_coefficient
@pytest.mark.parametrize("level", LEVELS)
def test_the_bootstrap_equals_a_plain_loop_over_the_same_draws(level, name):
    manual, metric, _ = judged_metrics(12, 9)
    random = np.random.default_rng(metric_correlation.SEED)
    draws = zip(random.integers(12, size=(99, 12)), random.integers(9, size=(99, 9)), strict=True)
    found = [correlate(metric[np.ix_(*d)], manual[np.ix_(*d)], level, name) for d in draws]
    interval = metric_correlation.bootstrap_interval(metric, manual, level, name, draws=99)
    assert interval == pytest.approx(np.quantile(found, [0.025, 0.975]), abs=1e-5)


@each_coefficient
@pytest.mark.parametrize("level", LEVELS)
def test_the_permutation_test_equals_a_plain_loop(level, name):
    manual, *metrics = judged_metrics(10, 8)
    first, second = ((x - np.nanmean(x)) / np.nanstd(x) for x in metrics)

    def gap(swap):
        a, b = np.where(swap, second, first), np.where(swap, first, second)
        return abs(correlate(a, manual, level, name) - correlate(b, manual, level, name))

    random = np.random.default_rng(5)
    swaps = random.random((400, 1, 8)) < 0.5
    if level == "system":
        swaps = swaps ^ (random.random((400, 10, 1)) < 0.5)
    observed = gap(False)
    expected = np.mean([gap(swap) >= observed - 1e-9 for swap in swaps])
    found = metric_correlation.permutation_test(*metrics, manual, level, name)
    assert found == pytest.approx(expected, abs=3 * (found * (1 - found) / 400) ** 0.5 + 0.005)

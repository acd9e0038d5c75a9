import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower, TTestPower

from scoring.stats import comparisons, power
from scoring.stats.intervals import bootstrap, plain_spread, student
from tests.scoring.stats import seeded


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_intervals_of_means_and_ranks_equal_scipys_bootstrap(gaps):
    scores = seeded.scores(8, 40, gaps)

    def means_and_ranks(topics, axis):
        means = np.nanmean(scores[:, topics], axis=axis)
        return np.concatenate([means, stats.rankdata(-means, axis=0)])

    low, high = stats.bootstrap(
        [np.arange(40)], means_and_ranks, method="percentile", random_state=1
    ).confidence_interval
    found = bootstrap(scores, draws=9999)
    assert [*found.low, *found.high] == pytest.approx([*low[:8], *high[:8]], abs=0.03)
    assert abs(np.r_[found.best_rank - low[8:], found.worst_rank - high[8:]]).sum() <= 1


def test_without_skew_the_interval_of_a_plain_mean_is_students():
    half = seeded.scores(3, 8)
    scores = np.hstack([half, 4 - half])
    expected = stats.ttest_1samp(scores, 0, axis=1).confidence_interval()
    assert np.array(student(scores.mean(1), plain_spread(scores), scores)) == pytest.approx(
        np.array(expected)
    )


def test_a_peer_that_never_scored_gets_the_exact_bound_of_a_share():
    scores = np.array([[0.0] * 12, [0.0, 1.0] * 6])
    _, high = student(scores.mean(1), plain_spread(scores), scores)
    assert high[0] == pytest.approx(stats.binomtest(0, 12).proportion_ci().high)


def test_one_topic_gives_no_interval():
    assert np.isnan(bootstrap(np.array([[1.0], [2.0]]))).all()


@pytest.mark.parametrize(
    ("design", "reference", "deviation"),
    [(power.blocked(2, 2), TTestPower(), 2), (power.one_way(4, 2), TTestIndPower(), 2)],
)
def test_power_for_one_pair_equals_statsmodels(design, reference, deviation):
    effect = power.detectable_difference(design, 30) / deviation
    assert reference.power(effect, 30, 0.05) == pytest.approx(0.8, abs=1e-4)
    for difference in (0.2, 0.9, 1.7):
        needed = reference.solve_power(difference / deviation, alpha=0.05, power=0.8)
        assert power.topics_needed(design, difference) == math.ceil(needed)
    assert power.topics_needed(design, 1e-9) is None


@pytest.mark.parametrize(
    ("design", "method"), [(power.one_way, comparisons.tukey), (power.blocked, comparisons.blocked)]
)
def test_the_detectable_difference_is_found_four_times_in_five(design, method):
    campaigns = np.random.default_rng(3).normal(size=(500, 6, 15))
    campaigns[:, 0] += power.detectable_difference(design(1, 6), 15)
    found = [method(scores).verdicts[0, 1] == 1 for scores in campaigns]
    assert np.mean(found) == pytest.approx(0.8, abs=0.045)

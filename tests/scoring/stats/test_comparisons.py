from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests

from scoring.stats import anova, comparisons, paired, studentized_range
from scoring.stats.arrays import midranks
from tests.scoring.stats import seeded


def common(first, second):
    both = ~np.isnan(first - second)
    return first[both], second[both]


@pytest.mark.parametrize("df", [1, 3, 20, 2910, np.inf])
@pytest.mark.parametrize("peers", [2, 5, 80, 700])
def test_the_studentized_range_equals_scipy(peers, df):
    q = np.array([0, 0.7, 3.3, 5.8, 7.1, 30])
    expected = stats.studentized_range.sf(q, peers, df)
    assert studentized_range.survival(q, peers, df) == pytest.approx(expected, abs=1e-8)


def test_the_critical_values_are_those_of_tac_2008():
    assert studentized_range.critical_value(66, 2910) == pytest.approx(5.8324, abs=5e-5)
    assert studentized_range.critical_value(66, np.inf) == pytest.approx(5.8254, abs=5e-5)


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_tukey_equals_scipy(gaps):
    scores = seeded.scores(4, 15, gaps)
    expected = stats.tukey_hsd(*(row[~np.isnan(row)] for row in scores)).pvalue
    np.fill_diagonal(expected, np.nan)
    assert comparisons.tukey(scores).p == pytest.approx(expected, abs=1e-8, nan_ok=True)


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_blocked_equals_statsmodels(gaps):
    scores = seeded.scores(4, 12, gaps)
    peer, topic = np.indices(scores.shape).reshape(2, -1)
    frame = pd.DataFrame({"peer": peer, "topic": topic, "value": scores.ravel()})
    fit = ols("value ~ 0 + C(peer) + C(topic)", frame).fit()
    result = comparisons.blocked(scores)
    assert result.means == pytest.approx(fit.predict(frame).groupby(peer).mean().to_numpy())
    for first, second in combinations(range(4), 2):
        t = fit.t_test(f"C(peer)[{first}] = C(peer)[{second}]").tvalue.item()
        expected = stats.studentized_range.sf(abs(t) * 2**0.5, 4, fit.df_resid)
        assert result.p[first, second] == pytest.approx(expected, abs=1e-8)
    table = sm.stats.anova_lm(ols("value ~ C(peer) + C(topic)", frame).fit(), typ=2)
    effect = anova.blocked(scores).effect
    assert [effect.f, effect.p] == pytest.approx(table.loc["C(peer)", ["F", "PR(>F)"]].tolist())


def test_blocked_tests_only_peers_that_topics_link():
    scores = seeded.scores(4, 10)
    scores[:2, 5:] = scores[2:, :5] = np.nan
    result = comparisons.blocked(scores)
    assert np.isnan(result.p[:2, 2:]).all()
    assert not np.isnan(result.p[[0, 2], [1, 3]]).any()
    assert result.means == pytest.approx(np.nanmean(scores, axis=1))


@pytest.mark.parametrize(("topics", "digits"), [(8, 9), (25, 9), (29, 9), (8, 0), (70, 0)])
def test_wilcoxon_and_holm_equal_scipy_and_statsmodels(topics, digits):
    scores = seeded.scores(8, topics, gaps=0.1).round(digits)
    expected = []
    for first, second in combinations(scores, 2):
        differences = np.subtract(*common(first, second))
        differences = differences[differences != 0]
        exact = len(differences) <= 25
        method = "exact" if exact else "approx"
        if exact and len(set(abs(differences))) < len(differences):
            method = stats.PermutationMethod(np.inf)
        expected.append(stats.wilcoxon(differences, method=method).pvalue)
    pairs = np.triu_indices(8, 1)
    assert comparisons.signed_rank(scores).p[pairs] == pytest.approx(expected)
    adjusted = multipletests(expected, method="holm")[1]
    assert comparisons.wilcoxon(scores).p[pairs] == pytest.approx(adjusted)


def test_wilcoxon_is_exact_on_four_topics_that_are_each_one_point_apart():
    assert comparisons.wilcoxon(np.array([[2.0, 3, 4, 5], [1, 2, 3, 4]])).p[0, 1] == 0.125


@given(st.integers(0, 10_000))
def test_wilcoxon_is_the_same_in_tenths_and_times_ten(seed):
    whole = np.random.default_rng(seed).integers(0, 11, (6, 20)).astype(float)
    tenths, tens = comparisons.signed_rank(whole / 10), comparisons.signed_rank(whole)
    np.testing.assert_array_equal(tenths.p, tens.p)
    np.testing.assert_array_equal(tenths.lead, tens.lead)


@given(st.lists(st.integers(-5, 5), min_size=1))
def test_midranks_equal_scipy(values):
    assert midranks(np.array(values, dtype=float)).tolist() == stats.rankdata(values).tolist()


def test_the_permutation_test_of_two_peers_equals_scipys_exact_one():
    scores = seeded.scores(2, 13, gaps=0.2)
    expected = stats.permutation_test(
        common(*scores), lambda a, b, axis: (a - b).mean(axis), permutation_type="samples"
    )
    assert comparisons.permutation(scores).p[0, 1] == pytest.approx(expected.pvalue)


def test_max_t_equals_scipys_distribution_of_the_largest_t():
    scores = seeded.scores(4, 9)
    differences = np.array([first - second for first, second in combinations(scores, 2)])

    def largest_t(signs, axis):
        return abs(stats.ttest_1samp(signs[..., None, :] * differences, 0, axis=axis)[0]).max(-1)

    null = stats.permutation_test([np.ones(9)], largest_t, permutation_type="samples")
    observed = abs(stats.ttest_1samp(differences, 0, axis=1)[0])
    expected = [(null.null_distribution >= t - 1e-9).mean() for t in observed]
    assert comparisons.permutation(scores).p[np.triu_indices(4, 1)] == pytest.approx(expected)


def test_stepping_down_holds_each_pair_to_those_that_are_no_stronger():
    scores = seeded.scores(4, 9)
    differences = np.array([first - second for first, second in combinations(scores, 2)])
    signs = np.array(list(product((1, -1), repeat=9)))
    t = abs(stats.ttest_1samp(signs[:, None] * differences, 0, axis=-1)[0])
    raw = np.array([(t[:, t[0] <= own].max(1) >= own - 1e-9).mean() for own in t[0]])
    found = comparisons.permutation(scores, step_down=True).p[np.triu_indices(4, 1)]
    assert found == pytest.approx([raw[t[0] >= own].max() for own in t[0]])


def test_the_paired_t_test_equals_scipy():
    scores = seeded.scores(2, 30, gaps=0.2)
    expected = stats.ttest_rel(*common(*scores))
    assert paired.paired_t(*scores) == pytest.approx((*expected, expected.df + 1))


def false_alarms(method, peers, topics, runs, gaps=0.0, ratings=False):
    """The share of campaigns of equal peers in which any pair is said to differ."""
    random, alarms = np.random.default_rng(7), 0
    for _ in range(runs):
        scores = random.normal(size=(peers, topics))
        if ratings:
            scores = (2 + scores + random.normal(size=topics)).round().clip(1, 5)
        scores[1:, 1:][random.random((peers - 1, topics - 1)) < gaps] = np.nan
        options = {"draws": 199} if method == "permutation" else {}
        alarms += getattr(comparisons, method)(scores, **options).differ.any()
    return alarms / runs


def margin(runs):
    return 2.58 * (0.05 * 0.95 / runs) ** 0.5


@pytest.mark.parametrize("method", ["tukey", "blocked", "wilcoxon", "permutation"])
def test_each_method_holds_its_error_rate_under_the_null(method):
    assert false_alarms(method, 5, 20, 600) == pytest.approx(0.05, abs=margin(600))
    assert false_alarms(method, 6, 14, 400, gaps=0.2, ratings=True) < 0.05 + margin(400)


def test_tac2008_holds_its_error_rate_only_at_tac_size():
    assert false_alarms("tac2008", 66, 48, 600) == pytest.approx(0.05, abs=margin(600))
    assert false_alarms("tac2008", 4, 3, 600) > 0.05 + margin(600)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols

from benchmarks import designs
from benchmarks.error_rates import rates
from scoring.stats import anova, comparisons, paired
from scoring.stats.adjustment import Adjustment
from scoring.stats.judgments import UNKNOWN, Judgments
from scoring.stats.study import Study
from tests.scoring.stats import seeded

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SEEDS = st.integers(0, 10_000).map(np.random.default_rng)
few = settings(max_examples=15, derandomize=True, deadline=None)


def study(scores):
    return Study(Judgments.of(np.array(scores, dtype=float)))


@few
@given(SEEDS, st.integers(1, 7))
def test_on_complete_data_the_means_are_the_plain_ones(random, assessors):
    for draw in (
        designs.panel(random, 4, 9, assessors, 1),
        designs.by_topic(random, 4, 9, assessors),
    ):
        assert study(draw).compare().means == pytest.approx(np.nanmean(draw, (1, 2)), abs=1e-12)


@few
@given(SEEDS)
def test_with_gaps_the_means_are_least_squares_means(random):
    scores = designs.gaps(random, 6, 20, 0.3)
    scores = scores[:, ~np.isnan(scores).all(0)]
    assert study(scores).compare().means == pytest.approx(anova.blocked(scores).means, abs=1e-9)


def test_a_few_assessors_are_adjusted_for_as_statsmodels_does():
    judgments = Judgments.of(designs.lopsided(np.random.default_rng(1)))
    frame = pd.DataFrame(judgments._asdict())
    fit = ols("value ~ C(peer) + C(topic) + C(assessor)", frame).fit()
    expected = [fit.predict(frame.assign(peer=peer)).mean() for peer in range(3)]
    assert Adjustment(judgments).means == pytest.approx(expected)


@few
@given(SEEDS, st.integers(2, 8))
def test_without_noise_topics_and_leniency_are_taken_out_exactly(random, assessors):
    quality = np.array([0.0, 0.0, 1.0, 3.0])
    cube = quality[:, None, None] + random.normal(size=(30, 1)) + random.normal(size=assessors)
    cube[np.isnan(designs.queue(random, 4, 30, assessors))] = cube[3, :12] = np.nan
    found = study(cube).compare()
    assert found.means - found.means[0] == pytest.approx(quality, abs=1e-6)
    assert not found.differ[0, 1]


@few
@given(SEEDS, st.floats(0.01, 100), st.floats(-50, 50))
def test_verdicts_do_not_depend_on_the_scale_or_the_order_of_peers(random, factor, shift):
    cube = designs.queue(random, 4, 12, 6) + np.arange(4)[:, None, None]
    p = study(cube).compare().p
    assert study(factor * cube[::-1] + shift).compare().p[::-1, ::-1] == pytest.approx(
        p, abs=1e-3, nan_ok=True
    )


def test_the_jackknife_over_topics_gives_the_usual_errors_on_complete_data():
    scores = seeded.scores(3, 15)
    found = study(scores)
    assert found.mean_spread().variance == pytest.approx(stats.sem(scores, axis=1) ** 2)
    variance, df = found.difference_spread()
    assert (variance[0, 1], df[0, 1]) == pytest.approx((stats.sem(scores[0] - scores[1]) ** 2, 14))


def test_the_variance_over_topics_and_assessors_is_the_two_way_clustered_one():
    cube = designs.panel(np.random.default_rng(3), 2, 12, 6, taste=1)
    leads = cube[0] - cube[1]
    topics, assessors, cells = (
        stats.sem(x) ** 2 for x in (leads.mean(1), leads.mean(0), leads.ravel())
    )
    assert study(cube).difference_spread().variance[0, 1] == pytest.approx(
        topics + assessors - cells
    )


@pytest.mark.parametrize(("topics", "p"), [(3, 1 / 4), (4, 1 / 8), (6, 1 / 32), (10, 1 / 512)])
def test_small_samples_get_the_exact_p(topics, p):
    assert study([np.arange(topics) + 1, np.arange(topics)]).compare().p[0, 1] == p


def test_peers_that_only_a_third_links_get_no_verdict():
    scores = seeded.scores(3, 30) + np.array([[9], [0], [-9]])
    scores[0, 15:] = scores[2, :15] = np.nan
    found = study(scores).compare()
    assert np.isnan(found.p[0, 2])
    assert found.differ[0, 1] and found.differ[1, 2]


@pytest.mark.parametrize("peers", [2, 6])
def test_peers_that_each_had_an_assessor_of_their_own_get_no_verdict(peers):
    cube = designs.panel(np.random.default_rng(1), peers, 30, peers, taste=0) + 5 * np.arange(peers)
    cube[np.broadcast_to(~np.eye(peers, dtype=bool)[:, None], cube.shape)] = np.nan
    assert np.isnan(study(cube).compare().p).all()


def test_a_crowd_that_judges_once_each_still_tells_peers_apart():
    judgments = Judgments.of(seeded.scores(2, 40) + np.array([[3], [0]]))
    assert Study(judgments._replace(assessor=np.arange(80))).compare().verdicts[0, 1] == 1


def test_a_score_that_no_assessor_gave_is_not_put_down_to_harshness():
    judgments = Judgments.of(designs.lopsided(np.random.default_rng(1)) + 9)
    empty = (judgments.peer == 0) & (judgments.topic < 10)
    judgments.assessor[empty], judgments.value[empty] = UNKNOWN, 0
    means = Adjustment(judgments).means
    assert means[0] < means[1:].min() - 1.5


def test_many_assessors_who_agree_tell_peers_apart():
    cube = designs.queue(np.random.default_rng(1), 3, 60, 12, each=2) + np.c_[[2, 1, 0]][..., None]
    assert study(cube).compare().verdicts[np.triu_indices(3, 1)].tolist() == [1, 1, 1]


@pytest.mark.parametrize("name", ["Coin flips as two scores, 12", "Coherence", "3 assessors"])
def test_the_default_holds_its_error_rate_where_tukeys_test_does_not(data, name):
    """A small run of `benchmarks.error_rates`; the bounds allow for its 200 studies."""
    (design,) = (design for title, design in designs.DESIGNS.items() if title.startswith(name))
    (false, held, ranks), (tukeys, *_) = rates(design, ["paired", "nist"], 200)
    assert false <= 0.08 < tukeys
    assert min(held, ranks) >= 0.93


def test_a_lead_that_a_few_heavy_losses_nearly_undo_gets_no_verdict():
    margins = np.r_[np.linspace(0.5, 1.0, 15), -0.2, -0.4, -0.8, -1.2, -1.4]
    scores = np.array([margins, np.zeros(20)])
    assert comparisons.permutation(scores).differ[0, 1]
    assert not study(scores).compare().differ[0, 1]
    mirrored = np.array([2 * margins.mean() - margins, np.zeros(20)])
    assert study(mirrored).compare().differ[0, 1]


@few
@given(SEEDS)
def test_the_check_for_skew_inverts_the_cornish_fisher_quantile(random):
    margins = 1.6 - random.gamma(0.5, 2, size=60)
    (p,) = paired.skewed_t(margins[None], np.zeros((1, 60)))
    quantile = stats.t.isf(p / 2, 59)
    moved = quantile - stats.skew(margins) * (2 * quantile**2 + 1) / (6 * np.sqrt(60))
    assert moved == pytest.approx(stats.ttest_1samp(margins, 0).statistic)


def test_wins_losses_and_ties_keep_the_sign_tests_p():
    wins = np.r_[np.ones(10), np.zeros(2), 0.5]
    assert study([wins, 1 - wins]).compare().p[0, 1] == stats.binomtest(10, 12).pvalue


def test_a_peer_that_is_far_ahead_on_every_topic_wins_however_skewed_its_margins():
    assert study([[3, 3, 3, 3, 2, 1], [0] * 6]).compare().p[0, 1] == 1 / 32


def test_intervals_hold_for_exponential_scores_on_five_topics():
    ((_, held, _),) = rates(designs.DESIGNS["Exponential, 4 peers, 5 topics"], ["paired"], 500)
    assert held >= 0.93


def test_a_crowd_is_adjusted_for_alike_with_sparse_and_dense_tables(monkeypatch):
    cube = designs.queue(np.random.default_rng(1), 3, 200, 150)
    sparse = study(cube)
    found = sparse.adjustment.means, sparse.mean_spread().variance
    assert sparse.adjustment.unknowns > 100
    monkeypatch.setattr("scoring.stats.adjustment.SPARSE", 10**9)
    assert study(cube).adjustment.means == pytest.approx(found[0])
    assert study(cube).mean_spread().variance == pytest.approx(found[1])

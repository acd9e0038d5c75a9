import numpy as np
import pytest
from scipy import stats

from scoring.reports import Dataset, run
from scoring.scores import Score


def test_two_systems_are_enough_to_correlate_single_summaries_as_scipy_does():
    random = np.random.default_rng(1)
    rated = random.normal(size=(2, 40)) + random.normal(size=40)
    judged = rated + random.normal(size=rated.shape)
    scores = [
        Score(f"t{topic}", "", None, f"p{peer}", "system", metric, value)
        for metric, values in (("fluency", rated), ("judge", judged))
        for (peer, topic), value in np.ndenumerate(values)
    ]
    scores.append(Score("unrated", "", None, "p0", "system", "judge", 99.0))
    [table] = run("single-summaries", Dataset(scores, asked=["fluency"]), {})
    [(metric, n, pearson, low, high, spearman, *_)] = table.rows
    assert (metric, n) == ("judge", 80)
    assert pearson == pytest.approx(stats.pearsonr(rated.ravel(), judged.ravel()).statistic)
    assert spearman == pytest.approx(stats.spearmanr(rated.ravel(), judged.ravel()).statistic)
    draws = random.integers(40, size=(4000, 40))
    drawn = [np.corrcoef(rated[:, d].ravel(), judged[:, d].ravel())[0, 1] for d in draws]
    assert (low, high) == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.015)


def test_holding_the_peer_constant_undoes_a_reversal_and_equals_a_partial_correlation():
    random = np.random.default_rng(2)
    luck = random.normal(size=(2, 40))
    rated, judged = luck + np.array([[0], [8]]), luck + random.normal(size=(2, 40)) - [[0], [8]]
    scores = [
        Score(f"t{topic}", "", None, f"p{peer}", "system", metric, value)
        for metric, values in (("fluency", rated), ("judge", judged))
        for (peer, topic), value in np.ndenumerate(values)
    ]
    [table] = run("single-summaries", Dataset(scores, asked=["fluency"]), {})
    [row] = table.records()

    def partial(x, y):
        return np.corrcoef(*((each.T - each.mean(1)).ravel() for each in (x, y)))[0, 1]

    assert row["pearson"] < 0 < row["within-low"]
    assert row["within-pearson"] == pytest.approx(partial(rated, judged))
    ranks = (stats.rankdata(each).reshape(2, 40) for each in (rated, judged))
    assert row["within-spearman"] == pytest.approx(partial(*ranks))
    drawn = [partial(rated[:, d], judged[:, d]) for d in random.integers(40, size=(2000, 40))]
    bounds = row["within-low"], row["within-high"]
    assert bounds == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.02)
    assert "reverses the sign for judge" in table.sentence

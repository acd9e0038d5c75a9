import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.formula.api import ols

from scoring.formats.files import File
from scoring.formats.score_table import read_scores
from scoring.reports import Dataset, run
from tests.scoring.reports import campaigns

ROWS = campaigns.tac()
DATA, FRAME = Dataset(ROWS), campaigns.frame(ROWS).rename(columns={"pyramid-jk": "pyramid"})
SYSTEMS = FRAME[FRAME.kind != "human"]


def only(name, data=DATA, **query):
    (table,) = run(name, data, query)
    return table


def row_of(table, **wanted):
    (row,) = [row for row in table.records() if wanted.items() <= row.items()]
    return row


def test_table_7_of_the_paper_is_reproduced(data):
    scores = Dataset(read_scores(File.read(data / "tac2008" / "scores.csv")))
    table = only("macro-averages", scores, metric=["responsiveness", "pyramid-jk"])
    found = [row["mean A"] for row in table.records()]
    assert found == pytest.approx([4.620, 2.324, 0.663, 0.260], abs=0.0006)


def test_means_carry_what_a_page_needs_to_draw_them():
    table = only("means", metric="pyramid-jk", set="B", method="tukey")
    rows, expected = table.records(), FRAME[FRAME.set == "B"].groupby("peer").pyramid
    assert {row["peer"]: row["mean"] for row in rows} == pytest.approx(dict(expected.mean()))
    assert [row["rank"] for row in rows] == list(range(1, 15))
    for place, row in enumerate(rows):
        assert row["low"] < row["mean"] < row["high"]
        assert row["best-rank"] <= row["rank"] <= row["worst-rank"]
        assert row["letters"] == "".join(g.letter for g in table.groups if place in g.members)
    assert table.n == expected.count().sum()
    assert "judged on different topics" in table.caption
    assert "different topics" not in only("means", metric="blind", set="B", peers="systems").caption


def test_the_sets_stand_side_by_side_each_in_its_own_order():
    table = only("side-by-side", metric="responsiveness")
    assert table.headings == [("Set A", 4), ("Set B", 4)]
    for label in "AB":
        alone = only("means", metric="responsiveness", set=label).records()
        beside = [(row[f"peer {label}"], row[f"letters {label}"]) for row in table.records()]
        assert beside == [(row["peer"], row["letters"]) for row in alone]


def test_the_tests_between_sets_equal_scipy_and_statsmodels():
    table = only("macro-averages")
    row = row_of(table, metric="pyramid-jk", peers="systems")
    topics = SYSTEMS.groupby(["set", "topic"]).pyramid.mean()
    assert [row["t A-B"], row["t-p A-B"]] == pytest.approx(
        stats.ttest_rel(topics["A"], topics["B"])
    )
    peers = SYSTEMS.groupby(["set", "peer"]).pyramid.mean().reset_index()
    expected = sm.stats.anova_lm(ols("pyramid ~ set + peer", peers).fit(), typ=2).loc["set"]
    assert [row["f A-B"], row["f-p A-B"]] == pytest.approx([expected.F, expected["PR(>F)"]])
    assert "systems on pyramid-jk" in table.sentence


@pytest.mark.parametrize("side", ["humans", "systems"])
def test_correlations_of_humans_and_systems_equal_scipy(side):
    chosen = FRAME[(FRAME.kind == "human") == (side == "humans")]
    means = chosen.groupby("peer")[["rouge-su4", "pyramid"]].mean().to_numpy().T
    row = row_of(only("correlations", against="pyramid-jk"), metric="rouge-su4", peers=side)
    pearson = stats.pearsonr(*means)
    assert [row[f"pearson-{key}"] for key in ("r", "p", "low", "high")] == pytest.approx(
        [*pearson, *pearson.confidence_interval()]
    )
    assert [row["spearman-r"], row["spearman-p"]] == pytest.approx(stats.spearmanr(*means))


def test_a_scatter_plot_has_a_point_for_each_peer():
    table = only("scatter", against="responsiveness")
    means = FRAME.groupby("peer")[["rouge-su4", "responsiveness"]].mean()
    assert np.array([row[3:] for row in table.rows]) == pytest.approx(means.to_numpy())


def test_a_good_metric_is_told_from_a_blind_one():
    judged = only("judge-metric", set="A")
    good = row_of(judged, metric="rouge-su4", level="summary")
    blind = row_of(judged, metric="blind", level="summary")
    assert blind["kendall-low"] < 0 < blind["kendall-high"] < good["kendall-low"]
    assert (
        "rouge-su4 is significantly better than blind"
        in only("metric-against-metric", set="A").sentence
    )
    difference = row_of(only("correlation-differences", against="pyramid-jk"), peers="systems")
    assert difference["pearson-difference"] < 0
    assert max(difference["pearson-fisher"], difference["pearson-williams"]) < 0.05
    assert "is missed by blind." in only("telling-sets-apart").sentence


def test_discriminative_power_counts_the_verdicts_of_the_two_matrices():
    table = only("discriminative-power", set="A", method="tukey")
    verdicts = [
        {
            (pair.peer, pair.rival): pair.verdict if pair.verdict in "LU" else ""
            for row in only("pairs", metric=metric, set="A", method="tukey").pairs.rows()
            for pair in row
            if pair.peer < pair.rival
        }
        for metric in ("pyramid-jk", "rouge-su4")
    ]
    same = np.mean([verdicts[0][pair] == verdicts[1][pair] for pair in verdicts[0]])
    assert row_of(table, metric="rouge-su4", between="all peers")["same-verdict"] == same < 1
    assert row_of(table, metric="rouge-su4", between="humans and systems")["both"] == 40
    assert row_of(table, metric="blind", between="humans and systems")["assessors-only"] == 40


def test_head_to_head_uses_the_common_topics_and_shows_their_number():
    data = Dataset(campaigns.rows_of({"x": [5, 4, 3, 2, None], "y": [None, 1, 3, 3, 1]}))
    table = only("head-to-head", data, peer="x", rival="y")
    assert table.rows[:2] == [("t0", 5, None, None), ("t1", 4, 1, 3)]
    assert "Of 3 common topics, x wins 1 and y wins 1; x's mean lead is 0.6667" in table.sentence
    assert "leaves out 2 topics" in table.caption
    assert only("pair-tests", data, method="wilcoxon").records()[0]["topics"] == 3
    assert "common topics (3)" in only("means", data, method="permutation").caption


@pytest.mark.parametrize(("method", "row"), [("tukey", 0), ("blocked", 1), ("paired", 3)])
def test_the_detectable_difference_needs_the_topics_that_there_are(method, row):
    chosen = {"metric": "pyramid-jk", "set": "A", "method": method}
    smallest = only("power", **chosen).records()[row]["detectable"]
    table = only("power", **chosen, difference=str(smallest * 1.001))
    assert table.records()[row]["needed"] == 14
    assert table.sentence.endswith("needs 14 topics.")


@pytest.mark.parametrize("metric", ["pyramid", "pyramid-jk"])
def test_the_default_tells_340_pairs_of_tacs_systems_apart_and_keeps_their_means(data, metric):
    scores = Dataset(read_scores(File.read(data / "tac2008" / "scores.csv")))
    pairs = only("pair-tests", scores, metric=metric).records()
    systems = [row for row in pairs if row["peer"].isdigit() and row["rival"].isdigit()]
    assert len(systems) == 58 * 57 / 2
    assert sum(row["differ"] for row in systems) >= 340
    adjusted, plain = (
        {row["peer"]: row["mean"] for row in table.records() if row["kind"] != "human"}
        for table in (only("means", scores, metric=metric, method=m) for m in ("paired", "tukey"))
    )
    assert adjusted == pytest.approx(plain, abs=1e-12)

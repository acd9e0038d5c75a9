import numpy as np
import pytest
from scipy import stats
from statsmodels.formula.api import ols

from scoring.reports import FORMATS, Dataset, run
from tests.scoring.reports import campaigns

ROWS = campaigns.duc()
DATA, FRAME = Dataset(ROWS), campaigns.frame(ROWS)
SYSTEMS = FRAME[FRAME.kind == "system"]


def only(name, data=DATA, **query):
    (table,) = run(name, data, query)
    return table


def column(table, key):
    return {row["peer"]: row[key] for row in table.records() if row[key] is not None}


@pytest.mark.parametrize("words", ["", "200"])
def test_macro_and_micro_averages_and_ranks_equal_a_direct_count(words):
    frame = FRAME[FRAME.words == int(words)] if words else FRAME
    table, peers = only("match-and-precision", words=words), frame.groupby("peer")
    assert column(table, "n") == dict(peers.size())
    assert table.n == (len(frame) if words else 1832)
    for metric, units in (("precision", "peer-units"), ("degree-of-match", "model-units")):
        micro = (frame[metric] * frame[units]).groupby(frame.peer).sum() / peers[units].sum()
        assert column(table, f"{metric} macro") == pytest.approx(dict(peers[metric].mean()))
        assert column(table, f"{metric} micro") == pytest.approx(dict(micro))
        ranks = micro[SYSTEMS.peer.unique()].round(9).rank(ascending=False, method="min")
        assert column(table, f"{metric} micro rank") == dict(ranks)


def test_fewer_bad_excess_units_rank_higher_everywhere():
    best = SYSTEMS.groupby("peer")["excess-bad"].mean().idxmin()
    assert column(only("excess"), "excess-bad mean rank")[best] == 1
    rows = only("means", metric="excess-bad", words="50").records()
    assert rows[0]["low"] < rows[0]["mean"] < min(rows[0]["high"], rows[-1]["mean"])


def scipy_verdict(first, second):
    differences = (first - second).dropna().round(9)
    if differences.empty:
        return "x"
    differences = differences[differences != 0]
    lead = np.dot(np.sign(differences), stats.rankdata(abs(differences)))
    if not lead:
        return "="
    exact = abs(differences).is_unique and len(differences) <= 25
    p = stats.wilcoxon(differences, method="exact" if exact else "approx").pvalue
    return ("lu" if p >= 0.05 else "LU")[int(lead < 0)]


def test_the_wilcoxon_matrix_equals_scipy_in_the_papers_notation():
    scores = FRAME[FRAME.words == 100].pivot(index="topic", columns="peer", values="precision")
    peers = "12ABCDEFGHIKLMNOPRSTUWYZ"
    expected = [
        f"{a} " + "".join("." if a == b else scipy_verdict(scores[a], scores[b]) for b in peers)
        for a in peers
    ]
    tables = run("wilcoxon-matrix", DATA, {"metric": "precision", "words": "100"})
    lines = FORMATS["notation"].write(tables).decode().splitlines()
    assert lines[2:27] == [f"  {peers}", *expected]
    assert set("".join(line[2:] for line in expected)) == set("luLU=x.")


def test_wins_add_up_the_matrices_of_all_sizes():
    matrices = run("wilcoxon-matrix", DATA, {"metric": "recall-3"})
    assert len(matrices) == 4
    pairs = [pair for table in matrices for row in table.pairs.rows() for pair in row]
    for row in only("wins", metric="recall-3").records():
        own = [pair for pair in pairs if pair.peer == row["peer"]]
        for rivals, chosen in (("all", own), ("systems", [p for p in own if p.rival >= "L"])):
            assert row[f"won-{rivals}"] == sum(pair.verdict in "lL" for pair in chosen)
            assert row[f"significant-{rivals}"] == sum(pair.verdict == "L" for pair in chosen)


def test_quality_scores_are_correlated_over_the_best_systems():
    means = SYSTEMS.groupby("peer")[["grammaticality", "cohesion", "organization"]].mean()
    best = means.rank(ascending=False, method="min").sum(axis=1).nsmallest(8).index
    for top, chosen in (("", means), ("8", means.loc[best])):
        found = [row[1:] for row in only("correlation-matrix", top=top).rows]
        assert np.array(found) == pytest.approx(chosen.corr().to_numpy())


def test_a_peer_is_ranked_among_the_systems_on_chosen_sets():
    table = only("ranks-by-topic", peer="L", topic=["d4", "d13"])
    ranks = SYSTEMS.groupby(["topic", "words"])["degree-of-match"].rank(
        method="min", ascending=False
    )
    own = SYSTEMS.assign(place=ranks).query("peer == 'L' and topic in ['d4', 'd13']")
    assert [row[0] for row in table.rows] == ["d4", "d13"]
    rows = {row["topic"]: row for row in table.records()}
    assert [rows[t][f"rank {w} words"] for t, w in zip(own.topic, own.words, strict=True)] == list(
        own.place
    )


@pytest.mark.parametrize(("peers", "frame"), [("all", FRAME), ("systems", SYSTEMS)])
def test_each_factors_anova_equals_statsmodels(peers, frame):
    factors = {"Document set": "topic", "Modeler": "model", "Summary size": "words"}
    factors |= {"Peer class": "kind"} if peers == "all" else {}
    factors |= {"Peer": "peer"}
    *rows, constant = only("anova", metric="precision", peers=peers).rows
    squares = only("sums-of-squares", peers=peers).records()
    for row, summary, (name, factor) in zip(rows, squares, factors.items(), strict=True):
        fit = ols(f"precision ~ C({factor})", frame).fit()
        expected = (fit.df_model, fit.ess, fit.mse_model, fit.mse_resid, fit.fvalue, fit.f_pvalue)
        assert row == pytest.approx((name, *expected))
        assert summary["squares precision"] == row[2]
    assert constant[1:4] == pytest.approx((len(frame) - 1, fit.centered_tss, fit.mse_total))

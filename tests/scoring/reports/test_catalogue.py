import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.reports import CATALOGUE, FORMATS, Dataset, run, run_all
from scoring.reports.options import Options
from scoring.scores import Score
from scoring.stats.methods import METHODS
from tests.scoring.reports import campaigns
from tests.scoring.reports.campaigns import rows_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DEGENERATE = {
    "identical peers": ({"x": [0.1, 0.5, 0.3], "y": [0.1, 0.5, 0.3]}, "All peers are level"),
    "no variance": ({p: [0.1] * 7 for p in "wxyz"}, "All peers are level"),
    "one topic": ({"x": [1], "y": [2], "z": [4]}, "only one topic"),
    "one peer": ({"x": [1, 2, 3]}, "the only peer"),
    "no common topic": ({"x": [1, None], "y": [None, 2]}, "No test is possible"),
    "nothing": ({}, "no such scores"),
}


def assert_everything_is_stated_plainly(data, query):
    tables = [table for name in CATALOGUE for table in run(name, data, query)]
    assert all(table.sentence.endswith(".") and table.signature for table in tables)
    for name in ("text", "csv", "latex"):
        assert not re.search(r"\b(nan|inf)\b", FORMATS[name].write(tables).decode(), re.I)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_scores_get_a_plain_statement(case, method):
    scores, statement = DEGENERATE[case]
    metrics = ("precision", "cohesion", "judge")
    data = Dataset(row for m in metrics for label in "AB" for row in rows_of(scores, m, label))
    assert statement in run("means", data, {"method": method})[0].sentence
    assert_everything_is_stated_plainly(data, {"method": method, "difference": "0.5"})


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from("pqr"),
            st.sampled_from([("A", 50), ("A", 50), ("B", 50), ("", None)]),
            st.sampled_from([*zip("1234", ["system"] * 4, strict=True), ("H", "human")]),
            st.dictionaries(
                st.sampled_from(["pyramid", "precision", "peer-units", "excess-bad", "judge"]),
                st.sampled_from([0, 0.1, 0.3, 7]),
            ),
            st.sampled_from(["", *"abcdef"]),
        ),
        max_size=40,
    ),
    st.sampled_from(list(METHODS)),
    st.sampled_from(["", "humans", "all"]),
)
def test_any_ragged_table_can_be_analysed(summaries, method, peers):
    data = Dataset(
        Score(topic, *part, *peer, *score, assessor=assessor)
        for topic, part, peer, scores, assessor in summaries
        for score in scores.items()
    )
    assert_everything_is_stated_plainly(data, {"method": method, "peers": peers, "top": "3"})


def test_results_do_not_depend_on_the_order_of_rows():
    rows = campaigns.tac(systems=5, topics=6)
    texts = [FORMATS["csv"].write(run_all(Dataset(order))) for order in (rows, rows[::-1])]
    assert texts[0] == texts[1]


def test_the_signature_names_the_method_the_scorer_and_the_data():
    rows = rows_of({"x": [1, 2], "y": [2, 4]})
    data = Dataset(rows, signatures={"quality": "scale:5"})
    (table,) = run("means", data, {"method": "blocked"})
    assert "|means|metric:quality[scale:5]|peers:all|method:blocked|" in table.signature
    assert data.fingerprint in table.signature
    assert data.fingerprint != Dataset([*rows[1:], rows[0]._replace(value=1.5)]).fingerprint


def test_only_tables_of_unfinished_metrics_are_provisional():
    data = Dataset(campaigns.tac(), provisional=["responsiveness"])
    finished, unfinished = run("means", data, {"set": "A", "metric": ["blind", "responsiveness"]})
    assert (finished.provisional, unfinished.provisional) == (False, True)
    assert "Provisional" in unfinished.caption
    assert unfinished.signature.endswith("|provisional")


def test_repeated_scores_are_averaged_and_a_later_table_leaves_kinds_alone():
    first = Score("t", "", None, "x", "human", "quality", 1)
    data = Dataset([first, first._replace(value=4, kind="system")])
    (row,) = run("means", data)[0].records()
    assert (row["mean"], row["n"], row["kind"], data.repeated) == (2.5, 1, "human", 1)


def test_too_many_peers_are_refused():
    with pytest.raises(InputError, match="the limit is 2,000 peers"):
        Dataset(rows_of({str(peer): [1] for peer in range(2001)}))


@pytest.mark.parametrize(
    ("name", "query", "cause"),
    [
        ("medians", {}, "no analysis “medians”"),
        ("means", {"metric": "bleu"}, "metric cannot be “bleu”: there is quality"),
        ("means", {"words": "100"}, "the scores have none"),
        ("power", {"difference": "nan"}, "above zero"),
        ("correlation-matrix", {"top": "2.5"}, "above zero"),
    ],
)
def test_a_bad_choice_is_refused_with_the_good_ones(name, query, cause):
    with pytest.raises(InputError, match=cause):
        run(name, Dataset(rows_of({"x": [1]})), query)


def test_a_campaigns_own_questions_lead_and_other_metrics_are_held_to_them():
    metrics = ("be-hm", "judge", "fluency", "correctness")
    scores = [Score("t", "", None, "bart", "system", metric, 1) for metric in metrics]
    data = Dataset(scores, asked=["fluency", "correctness"])
    assert data.metrics == ["fluency", "correctness", "judge", "be-hm"]
    assert Options().references(data) == ["fluency"]
    assert Options().candidates(data, "fluency") == ["judge", "be-hm"]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.coverage import RECALLS, UnitMatch, coverage_metrics
from scoring.errors import InputError


def test_a_worked_case_gives_every_measure():
    matches = [UnitMatch(4, [1, 2]), UnitMatch(2, [2]), UnitMatch(0), UnitMatch(1, [5])]
    ratings = {"cohesion": 3, "excess-good": 1, "excess-bad": 3}
    assert coverage_metrics(5, matches, ratings) == {
        "precision": 3 / 5,
        "recall-1": 3 / 4,
        "recall-2": 2 / 4,
        "recall-3": 1 / 4,
        "recall-4": 1 / 4,
        "degree-of-match": 7 / 4,
        "cohesion": 3,
        "excess-good": 1,
        "excess-bad": 3,
        "excess-difference": -2,
        "model-units": 4,
        "peer-units": 5,
    }


def test_an_empty_peer_scores_zero_and_missing_ratings_stay_missing():
    metrics = coverage_metrics(0, [UnitMatch(0)], {"excess-good": 2})
    assert metrics["precision"] == metrics["recall-1"] == metrics["degree-of-match"] == 0
    assert "excess-difference" not in metrics


@given(st.lists(st.integers(0, 4), min_size=1))
def test_the_four_recalls_add_up_to_the_degree_of_match(grades):
    metrics = coverage_metrics(1, [UnitMatch(grade, [1] * bool(grade)) for grade in grades])
    assert sum(metrics[name] for name in RECALLS) == pytest.approx(metrics["degree-of-match"])


@pytest.mark.parametrize(
    ("matches", "ratings", "cause"),
    [
        ([], {}, "at least one model unit"),
        ([UnitMatch(3)], {}, "needs at least one matched"),
        ([UnitMatch(0, [1])], {}, "need a grade"),
        ([UnitMatch(5, [1])], {}, "from 0 to 4"),
        ([UnitMatch(1, [3])], {}, "no peer unit 3"),
        ([UnitMatch(0)], {"cohesion": 5}, "cohesion must be"),
        ([UnitMatch(0)], {"style": 1}, "style is not"),
    ],
)
def test_an_impossible_judgment_is_refused_with_its_cause(matches, ratings, cause):
    with pytest.raises(InputError, match=cause):
        coverage_metrics(2, matches, ratings)

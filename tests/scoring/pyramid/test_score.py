import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.pyramid.score import PyramidScorer

# Ten contributors in four models: the mean model holds 2.5 SCUs, which counts as 3.
SCUS = {7: [0, 1, 2, 3], 8: [0, 1, 2], 9: [0, 1], 4: [3]}


def test_the_scores_of_a_worked_case():
    scores = PyramidScorer(SCUS, 4).scores([7, 7, 4, 0])
    assert scores.modified == 5 / 9
    assert scores.original == 5 / 10
    assert scores.jackknifed == pytest.approx((4 / 5 + 4 / 5 + 4 / 7 + 3 / 8) / 4)
    assert (scores.scus, scores.repeats) == (2, 1)


def test_the_modified_score_is_not_capped():
    assert PyramidScorer(SCUS, 4).modified(SCUS) == 10 / 9


def test_a_model_is_scored_against_the_others():
    assert PyramidScorer(SCUS, 4).jackknifed_model(3) == 3 / 8


def test_an_empty_pyramid_or_peer_scores_zero():
    assert PyramidScorer({}, 4).scores([1]) == (0, 0, 0, 0, 0)
    assert PyramidScorer(SCUS, 4).scores([]) == (0, 0, 0, 0, 0)


def test_one_model_cannot_be_jackknifed():
    scorer = PyramidScorer({1: [0]}, 1)
    assert (scorer.jackknifed([1]), scorer.jackknifed_model(0)) == (None, None)


@given(
    st.dictionaries(st.integers(1, 20), st.lists(st.integers(0, 3), min_size=1, unique=True)),
    st.lists(st.integers(0, 20)),
)
def test_jackknifing_is_scoring_against_each_smaller_pyramid(scus, uids):
    smaller = [
        PyramidScorer({uid: [m - (m > out) for m in by if m != out] for uid, by in scus.items()}, 3)
        for out in range(4)
    ]
    scorer = PyramidScorer(scus, 4)
    assert scorer.jackknifed(uids) == pytest.approx(sum(s.modified(uids) for s in smaller) / 4)
    assert 0 <= scorer.original(uids) <= 1

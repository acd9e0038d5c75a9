import numpy as np
import pytest

from benchmarks.effort import Replay, Rule
from benchmarks.fit_suggestions import Examples, train
from scoring.suggestions import Matcher
from tests.scoring.suggestions.ferry import ARRESTED, PYRAMID, RESCUED, SANK, judged

TEXT = "The ferry sank near the harbour wall early on Monday. Officers took the skipper away."
FIRST = judged(TEXT, (SANK, "The ferry sank"), (RESCUED, "Officers"))


def test_without_help_each_part_is_a_drag_and_an_scu_out_of_view_a_search():
    peer = judged(TEXT, (SANK, "ferry", "sank"), (ARRESTED, "Officers"))
    actions = Replay(Matcher(PYRAMID), peer).without_help(Rule(in_view=2))
    assert actions == {"select": 3, "click": 1, "search": 4, "finish": 1}


def test_a_wrong_proposal_costs_its_rejection_the_right_answer_and_the_check():
    peer = judged(TEXT, (SANK, "ferry sank"), (ARRESTED, "Officers"))
    actions = Replay(Matcher(PYRAMID, [FIRST]), peer).with_help(Rule())
    assert actions == {"accept": 1, "reject": 1, "select": 1, "likely": 1, "check": 1, "finish": 1}


def test_a_proposal_with_too_different_a_span_is_rejected_and_drawn_again():
    peer = judged(TEXT, (SANK, "sank near the harbour wall"), (RESCUED, "Officers"))
    replay = Replay(Matcher(PYRAMID, [FIRST]), peer)
    assert +replay.with_help(Rule()) == dict.fromkeys(
        ["accept", "reject", "next", "select", "likely", "finish"], 1
    )
    assert +replay.with_help(Rule(least_overlap=0.2)) == {"accept": 2, "finish": 1}


def test_training_gives_true_probabilities_although_it_oversamples_the_positives():
    chance = np.random.default_rng(0)
    inputs = chance.normal(10, 2, (100_000, 1)).astype("f4")
    answers = chance.random(len(inputs)) < 1 / (1 + np.exp(15 - inputs[:, 0]))
    network = train(Examples(["x"], inputs, answers.astype("f4")), members=2)
    assert network({"x": [12, 14, 15]}) == pytest.approx([0.047, 0.269, 0.5], rel=0.15)

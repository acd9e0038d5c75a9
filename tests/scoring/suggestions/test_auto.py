import pytest

from scoring.suggestions import Matcher
from scoring.suggestions.auto import HeldOut, agreement, auto_score, cross_validate
from tests.scoring.suggestions.ferry import ARRESTED, PYRAMID, RESCUED, SANK, STORM, judged

RESCUE = "Local fishermen rescued forty passengers."
CUSTODY = "Officers took the skipper into custody."


def test_the_score_is_the_expected_weight_over_the_best_for_a_mean_model():
    matcher = Matcher(PYRAMID)
    p = matcher.predict(RESCUE).presence
    expected = (2 * p[SANK] + 2 * p[RESCUED] + p[ARRESTED] + p[STORM]) / (2 + 2 + 1)
    assert auto_score(matcher, RESCUE) == pytest.approx(expected)
    assert auto_score(matcher, "") == 0


def test_a_peer_is_scored_without_any_of_its_own_annotations():
    other = judged(RESCUE, (RESCUED, "rescued"))
    peers = [("1", judged(CUSTODY, (ARRESTED, "custody"))), ("2", other), ("1", judged(CUSTODY))]
    first, second = cross_validate(PYRAMID, peers)
    assert first == ("1", pytest.approx(0.1), auto_score(Matcher(PYRAMID, [other]), CUSTODY))
    assert second[:2] == ("2", pytest.approx(0.4))


def test_agreement_is_worked_out_within_sets_and_over_peers():
    rising = [HeldOut("a", 1, 2), HeldOut("b", 2, 3), HeldOut("c", 3, 4)]
    mixed = [HeldOut("a", 1, 1), HeldOut("b", 2, 3), HeldOut("c", 3, 2)]
    # The peers' means are 1.5, 3, 3 against 1, 2, 3.
    expected = (6, (1 + 0.5) / 2, 3**0.5 / 2, 2 / 6**0.5, 5 / 6, 3 / 6)
    assert agreement([rising, mixed]) == pytest.approx(expected)


def test_too_little_to_correlate_gives_none():
    assert agreement([]) == (0, None, None, None, None, None)
    flat = [HeldOut(peer, 0.0, auto) for peer, auto in zip("abc", (0.1, 0.2, 0.3), strict=True)]
    assert agreement([flat])[:4] == (3, None, None, None)

from hypothesis import given
from hypothesis import strategies as st

from scoring.suggestions import Matcher, check, propose
from tests.scoring.suggestions.ferry import ARRESTED, PYRAMID, RESCUED, SANK, judged, quoted

SINKING = "On Monday the old ferry, built in Gießen, sank near the harbour wall."
RESCUE = "Local fishermen rescued forty passengers from the water."
PRICES = "Ticket prices rose last year."
LESSON = judged(f"{PRICES}\n{SINKING}", (SANK, "the old ferry", "sank near the harbour"))


def proposed(peers, text):
    helps = propose(Matcher(PYRAMID, peers), text)
    return [[(p.uid, quoted(text, p.parts), p.earlier) for p in each.proposals] for each in helps]


def test_a_confident_guess_is_proposed_and_the_rest_are_candidates():
    nothing, rescue = propose(Matcher(PYRAMID), f"{PRICES} {RESCUE}")
    assert (nothing.earlier, nothing.proposals) == (None, [])
    assert [(p.uid, p.earlier) for p in rescue.proposals] == [(RESCUED, False)]
    assert rescue.candidates[0].uid == RESCUED
    assert len(rescue.candidates) == len(PYRAMID.scus)


@given(st.sampled_from([str.upper, str.lower, str]), st.sampled_from([" ", "  ", "\t", "\xa0"]))
def test_an_earlier_decision_moves_to_the_new_offsets_whatever_the_case_and_spacing(case, space):
    def respell(text):
        return case(text).replace(" ", space)

    parts = [respell("the old ferry"), respell("sank near the harbour")]
    assert proposed([LESSON], "😀 Sad news.\n\n" + respell(SINKING))[-1] == [(SANK, parts, True)]


def test_an_earlier_nothing_is_shown_and_silences_the_guess():
    [help_] = propose(Matcher(PYRAMID, [judged(f"{PRICES} {RESCUE}")]), RESCUE)
    assert (help_.earlier.peer, help_.earlier.credits, help_.proposals) == (0, (), [])
    assert quoted(f"{PRICES} {RESCUE}", [help_.earlier.sentence]) == [RESCUE]


def test_the_latest_decision_wins():
    revised = judged(SINKING, (ARRESTED, "On Monday"))
    assert proposed([LESSON, revised], SINKING) == [[(ARRESTED, ["On Monday"], True)]]


def test_of_two_copies_in_one_peer_the_marked_one_is_carried():
    twice = judged(f"{SINKING} {SINKING}", (SANK, "sank"))
    assert proposed([twice], SINKING) == [[(SANK, ["sank"], True)]]


def test_a_credit_for_a_deleted_scu_is_not_carried():
    assert proposed([judged(SINKING, (99, "On Monday"))], SINKING) == [[]]


def test_a_sentence_cut_by_the_word_limit_keeps_a_credit_only_if_most_of_it_is_left():
    most, little = SINKING.partition(" harbour")[0], SINKING.partition(" sank")[0]
    assert proposed([LESSON], most) == [[(SANK, ["the old ferry", "sank near the"], True)]]
    assert proposed([LESSON], little) == [[]]


def test_the_end_of_a_sentence_that_was_cut_before_is_still_to_be_judged():
    start = "The ferry sank near the harbour"
    text = f"{start}, but fishermen rescued forty passengers."
    [help_] = propose(Matcher(PYRAMID, [judged(start, (SANK, start))]), text)
    assert not help_.earlier.complete
    assert [(p.uid, p.earlier) for p in help_.proposals] == [(SANK, True), (RESCUED, False)]


def test_only_a_last_sentence_can_be_a_cut_one():
    text = f"On Monday the old ferry, built in Gießen.\n{RESCUE}"
    assert propose(Matcher(PYRAMID, [LESSON]), text)[0].earlier is None


def test_a_selection_that_slipped_into_the_next_sentence_counts_for_one():
    slipped = judged(f"{RESCUE} {PRICES}", (RESCUED, f"{RESCUE} Ti"))
    assert proposed([slipped], f"{PRICES} {RESCUE}") == [[], [(RESCUED, [RESCUE[:-1]], True)]]


def test_the_check_names_a_missed_scu_unless_it_was_turned_down():
    matcher = Matcher(PYRAMID)
    [guess] = check(matcher, judged(RESCUE)).missed
    assert guess.uid == RESCUED
    assert not any(check(matcher, judged(RESCUE), rejected=[RESCUED]))
    assert not any(check(matcher, judged(RESCUE, (RESCUED, "rescued"))))


def test_the_check_shows_both_places_of_a_sentence_judged_differently():
    missed, [difference] = check(Matcher(PYRAMID, [LESSON]), judged(SINKING, (ARRESTED, "Monday")))
    assert (difference.only_here, difference.only_there, missed) == ([ARRESTED], [SANK], [])
    assert quoted(LESSON.text, [difference.earlier.sentence]) == [SINKING]


def test_an_scu_marked_on_another_sentence_is_no_difference():
    elsewhere = judged(f"The boat went down. {SINKING}", (SANK, "The boat went down"))
    assert check(Matcher(PYRAMID, [LESSON]), elsewhere).differences == []
    assert check(Matcher(PYRAMID, [elsewhere]), LESSON).differences == []


def test_a_cut_sentence_may_be_judged_differently():
    cut = judged(SINKING.partition(" harbour")[0])
    assert check(Matcher(PYRAMID, [LESSON]), cut).differences == []

import json
import uuid

import pytest

from assessment.judging import saving
from assessment.judging.assignments import erase
from assessment.judging.models import Assignment, Purpose, Rejection, SuggestionTally
from tests.cast import (
    FILLER,
    assign,
    build_pyramid,
    client_of,
    contributor,
    edit,
    match_peer,
)


@pytest.fixture(autouse=True)
def pyramid(case, assessor):
    return build_pyramid(case, assessor)


def ask(assignment, person=None, **body):
    address = f"/api/assignments/{assignment.token}/suggestions/"
    return client_of(person or assignment.assessor).post(address, body, "application/json")


def set_protocol(campaign, **fields):
    campaign.protocol = campaign.protocol.changed(**fields)
    campaign.save()


def judge_oddly(case, assessor, peer):
    """Credits the sentence about the weather with SCU 4, which no matcher would guess."""
    match = assign("match", case, assessor, peer)
    marks = [contributor(match.summary.text, FILLER)]
    edit(match, {"match:4": {"contributors": marks}}, finish=True)
    return match


def on_the_weather(assignment):
    sentence = ask(assignment).json()["sentences"][-1]
    return [(proposal["uid"], proposal["source"]) for proposal in sentence["proposals"]]


def prefilled(assignment):
    return Assignment.objects.get(pk=assignment.pk).prefilled


def test_an_earlier_decision_is_proposed_and_counts_for_nothing_yet(case, assessor):
    match = assign("match", case, assessor, "2")
    assert on_the_weather(match) == []
    assert not prefilled(match)
    judge_oddly(case, assessor, "1")
    assert on_the_weather(match) == [(4, "earlier")]
    match.refresh_from_db()
    assert (match.prefilled, match.started, saving.entries_of(match)) == (True, False, {})


def test_a_second_look_at_finished_work_proposes_nothing(case, assessor):
    first = match_peer(case, assessor, "2")
    judge_oddly(case, assessor, "1")
    assert on_the_weather(first) == []
    assert not prefilled(first)


def test_a_colleague_on_the_same_set_teaches_only_if_no_peer_has_two_judges(
    case, assessor, second_assessor
):
    match = assign("match", case, assessor, "2")
    unaided = ask(match).json()
    colleagues = judge_oddly(case, second_assessor, "1")
    assert on_the_weather(match) == [(4, "proposed")]
    assert str(colleagues.token) not in ask(match).content.decode()
    assert not prefilled(match)
    assign("match", case, second_assessor, "3")
    assign("match", case, None, "3", slot=1)
    assert ask(match).json() == unaided


@pytest.mark.parametrize("plan", [{"overlap": 0.1}, {"judgments_per_item": 2}])
def test_nobody_shares_where_second_judgments_may_still_be_assigned(
    campaign, case, assessor, second_assessor, plan
):
    set_protocol(campaign, **plan)
    judge_oddly(case, second_assessor, "1")
    assert on_the_weather(assign("match", case, assessor, "2")) == []


def test_a_hidden_repeat_gets_the_very_help_that_its_original_got(case, assessor):
    original = assign("match", case, assessor, "1")
    selection = contributor(original.summary.text, FILLER)["parts"]
    before = [ask(original).json(), ask(original, selection=selection).json()]
    edit(original, {"match:4": {"contributors": [{"parts": selection}]}}, finish=True)
    repeat = assign("match", case, assessor, "1", purpose=Purpose.REPEAT)
    assert [ask(repeat).json(), ask(repeat, selection=selection).json()] == before
    assert not prefilled(repeat)


def test_suggestions_name_no_peer(campaign, case, assessor):
    judge_oddly(case, assessor, "1")
    match = assign("match", case, assessor, "2")
    before = ask(match).json()
    for peer in campaign.peers.all():
        campaign.peers.filter(pk=peer.pk).update(code=f"secret{peer.pk}", name="secret")
    assert ask(match).json() == before
    assert "peer" not in json.dumps(before)


def test_the_server_gives_no_help_once_it_is_turned_off(campaign, case, assessor, pyramid):
    match = assign("match", case, assessor, "2")
    assert [ask(each).status_code for each in (match, pyramid)] == [200, 200]
    set_protocol(campaign, suggestions=False)
    assert [ask(each).status_code for each in (match, pyramid)] == [403, 403]


@pytest.mark.parametrize(
    "selection", [[{"start": 5, "end": 9999}], [{"start": 0, "end": 3, "model": 9}], "words", [3]]
)
def test_a_selection_outside_the_text_is_refused(case, assessor, pyramid, selection):
    for assignment in (assign("match", case, assessor, "2"), pyramid):
        assert ask(assignment, selection=selection).status_code == 400


def test_queries_do_not_grow_with_the_judged_peers(case, assessor, django_assert_max_num_queries):
    match = assign("match", case, assessor, "2")
    client, address = client_of(assessor), f"/api/assignments/{match.token}/suggestions/"
    with django_assert_max_num_queries(20) as unaided:
        client.post(address)
    for peer in "13ABC":
        match_peer(case, assessor, peer)
    with django_assert_max_num_queries(len(unaided) + 1):
        assert client.post(address).status_code == 200


def send(match, shown, key=None):
    change = {"key": key or uuid.uuid4(), "base": match.revision, "shown": shown}
    change["entries"] = {"nothing": True}
    address = f"/api/assignments/{match.token}/changes/"
    return client_of(match.assessor).post(address, change, "application/json")


@pytest.mark.parametrize(
    "shown",
    [
        {"source": "rumour", "offered": [1], "taken": []},
        {"source": "likely", "offered": [1], "taken": [2]},
        {"source": "likely", "offered": [], "taken": []},
        {"source": "likely", "offered": ["1"], "taken": []},
        {},
    ],
)
def test_a_false_record_of_what_was_shown_changes_nothing(case, assessor, shown):
    match = assign("match", case, assessor, "2")
    answer = send(match, [shown])
    assert (answer.status_code, match.changes.count()) == (400, 0)
    assert "what was shown" in answer.json()["detail"]


def test_the_organizer_sees_rates_in_which_a_resent_change_counts_once(case, assessor, organizer):
    match, key = assign("match", case, assessor, "2"), uuid.uuid4()
    shown = [
        {"source": "proposed", "offered": [1, 2, 3, 4], "taken": [1, 2, 4]},
        {"source": "likely", "offered": [1, 2, 3], "taken": [2]},
        {"source": "likely", "offered": [1, 2, 3], "taken": []},
    ]
    assert [send(match, shown, key).status_code for _ in range(2)] == [200, 200]
    assert match.changes.get().shown == shown
    assert SuggestionTally.objects.count() == 2
    client = client_of(organizer)
    rows = client.get("/api/campaigns/bridge/suggestion-use/").json()["results"]
    assert [(row["name"], row["source"], row["offered"], row["rate"]) for row in rows] == [
        ("First assessor", "likely", 2, 0.5),
        ("First assessor", "proposed", 4, 0.75),
    ]
    assert "<strong>75%</strong>" in client.get("/c/bridge/suggestion-use/").content.decode()


def test_a_rejection_is_its_assessors_own_and_no_work(case, assessor, second_assessor):
    match = assign("match", case, assessor, "1")
    before = list(Assignment.objects.values())
    rejection = {"uid": 1, "sentence": 0, "source": "proposed", "rejected": True, "recorded": False}
    address = f"/api/assignments/{match.token}/rejections/"
    for _ in range(2):
        assert client_of(assessor).post(address, rejection, "application/json").status_code == 204
    assert ask(match).json()["rejections"] == [rejection]
    assert list(Assignment.objects.values()) == before and not match.changes.exists()
    Assignment.objects.filter(pk=match.pk).update(assessor=second_assessor)
    assert "rejections" not in ask(match, second_assessor).json()
    erase(Assignment.objects.filter(pk=match.pk))
    assert not Rejection.objects.exists()

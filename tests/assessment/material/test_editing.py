import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment.campaigns import jobs
from assessment.campaigns.models import Document, Peer, Summary, Topic
from assessment.judging import counted, saving
from assessment.judging.models import live_assignments
from assessment.kinds.coverage import units
from assessment.kinds.spans import check_units
from assessment.material import editing, piles, removal
from assessment.planning.planner import plan
from assessment.quality import adjudication
from scoring.errors import InputError
from tests import cast

LONG = " ".join(f"w{n}" for n in range(120))
RATINGS = {"answer:readability": 3, "answer:responsiveness": 4}


def summary_by(case, code):
    return case.summaries.get(peer__code=code)


def test_a_systems_text_is_cut_and_a_humans_never(case):
    texts = {
        kind: editing.add_summary(case, case.campaign.peers.create(code=kind, kind=kind), LONG)
        for kind in ("system", "human")
    }
    assert texts["system"].text.endswith("w99") and texts["system"].submitted_text == LONG
    assert texts["human"].text == LONG


def test_a_summary_added_to_an_assigned_topic_is_slotted_in(case, assessor):
    plan(case.campaign)
    added = editing.add_summary(case, case.campaign.peers.create(code="late"), "Late.")
    assert set(added.assignments.values_list("kind", "assessor")) == {
        ("match", assessor.pk),
        ("rate", assessor.pk),
    }


def test_text_under_a_started_judgment_never_changes(case, organizer, assessor):
    rating = cast.assign("rate", case, assessor, "1")
    editing.correct_summary(rating.summary, organizer, text="Corrected.")
    with pytest.raises(saving.Conflict):
        saving.save(rating, assessor, saving.Edit(0, {"answer:readability": 1}))
    cast.edit(rating, {"answer:readability": 3})
    with pytest.raises(InputError, match="Judging has begun"):
        editing.correct_summary(rating.summary, organizer, text="Corrected again.")
    assert summary_by(case, "1").text == "Corrected."


def test_a_model_under_a_pyramid_keeps_its_text_role_and_id(case, organizer, assessor):
    cast.build_pyramid(case, assessor)
    model = summary_by(case, "A")
    for change in ({"text": "Other."}, {"is_model": False}):
        with pytest.raises(InputError):
            editing.correct_summary(model, organizer, **change)
    for change in ({"code": "Z"}, {"kind": "system"}):
        with pytest.raises(InputError):
            editing.save_peer(Peer.objects.get(code="A"), **change)
    with pytest.raises(InputError, match="Judgments depend"):
        removal.remove(model)


def test_a_human_who_is_no_model_is_matched_instead(case, organizer, assessor):
    plan(case.campaign)
    model = summary_by(case, "A")
    for is_model, kinds in ((False, {"match", "rate"}), (True, {"rate"})):
        editing.correct_summary(model, organizer, is_model=is_model)
        assert set(model.assignments.values_list("kind", flat=True)) == kinds
    with pytest.raises(InputError, match="Only a human's"):
        editing.correct_summary(summary_by(case, "1"), organizer, is_model=True)


def test_an_id_is_used_once(campaign):
    with pytest.raises(InputError, match="a topic with the id “T1” already"):
        editing.save_topic(Topic(campaign=campaign), code="T1")


def test_a_pile_is_split_in_time_order(campaign):
    for code, day in {"e": 1, "d": 2, "c": 3, "b": 4, "a": 5}.items():
        editing.save_document(Document(campaign=campaign), code=code, date=f"2026-02-0{day}T00:00Z")
    topic = campaign.topics.get()
    piles.fill_sets(topic, piles.split_in_time_order(topic, list("abcde")))
    assert piles.members(topic) == {"A": ["e", "d", "c"], "B": ["b", "a"]}
    campaign.documents.filter(code="c").update(date=None)
    with pytest.raises(InputError, match="“c” has no date"):
        piles.split_in_time_order(topic, list("abcde"))


@given(st.lists(st.text("ab.😀é \n", min_size=1).filter(str.strip), min_size=1))
def test_any_split_of_a_text_gives_units_that_cover_it(pieces):
    text = "".join(pieces)
    spans = units.spans_of(pieces, text)
    check_units(spans, text)
    assert [text[start:end] for start, end in spans] == [piece.strip() for piece in pieces]


def test_a_split_is_corrected_until_grading_starts(case, assessor):
    peer, lines = summary_by(case, "2"), ["Ferries will", "carry commuters. The weather was mild."]
    with pytest.raises(InputError, match="only the line breaks"):
        units.correct_split(peer, ["Other words."])
    assert units.texts(units.correct_split(peer, lines), case.campaign) == lines
    cast.edit(cast.assign("segment", case, assessor, "A"), finish=True)
    cast.edit(cast.assign("grade", case, assessor, "2", "A"), {"answer:cohesion": 1})
    with pytest.raises(InputError, match="Judging has begun"):
        units.correct_split(peer, [" ".join(lines)])


def test_what_nobody_has_worked_on_is_deleted(campaign, assessor):
    plan(campaign)
    effect = removal.remove(campaign.peers.get(code="1"))
    assert (effect.archives, effect.summaries, effect.unstarted) == (False, 2, 4)
    removal.remove(campaign.topics.get())
    assert not Summary.objects.exists() and campaign.documents.count() == 4


def test_a_large_run_leaves_at_once_and_is_deleted_by_a_job(
    campaign, organizer, assessor, monkeypatch
):
    monkeypatch.setattr(removal, "SUMMARIES_WITHOUT_A_JOB", 1)
    monkeypatch.setattr(removal, "in_groups", lambda rows: ([row] for row in rows))
    plan(campaign)
    client, peer = cast.client_of(organizer), campaign.peers.get(code="1")
    others = set(live_assignments().exclude(summary__peer=peer))
    api, page = (
        f"/api/campaigns/{campaign.slug}/peers/{peer.pk}/",
        f"/c/{campaign.slug}/peers/{peer.pk}/",
    )
    assert [client.delete(api).status_code for _ in range(2)] == [202, 202]
    assert set(live_assignments()) == others and plan(campaign).added == {}
    assert client.post(f"{api}bring-back/").status_code == 400
    refused = client.post(f"{page}bring-back/", follow=True).text
    assert "Wait until it is gone" in refused and "Bring it back" not in refused
    (job,) = campaign.jobs.filter(subject=peer.pk, action__endswith="delete_peer")
    jobs.run_to_end(campaign)
    assert client.get(api).status_code == 404 and set(campaign.assignments.all()) == others
    jobs.enqueue(campaign, removal.delete_peer, {job.subject: 0})
    jobs.run_to_end(campaign)
    assert not campaign.jobs.exclude(status="done").exists()


def test_a_large_run_that_was_judged_is_only_archived(campaign, assessor, monkeypatch):
    monkeypatch.setattr(removal, "SUMMARIES_WITHOUT_A_JOB", 1)
    plan(campaign)
    peer = campaign.peers.get(code="1")
    cast.edit(live_assignments().filter(kind="rate", summary__peer=peer).first(), RATINGS)
    assert removal.remove(peer).archives
    jobs.run_to_end(campaign)
    removal.bring_back(peer)
    assert peer.summaries.count() == 2


@pytest.mark.parametrize("whole_peer", [True, False])
def test_a_pyramid_waits_again_when_one_of_its_models_is_removed(case, assessor, whole_peer):
    plan(case.campaign)
    building, model = live_assignments().filter(case=case, kind="pyramid"), summary_by(case, "A")
    assert building.get().status == "open"
    removal.remove(model.peer if whole_peer else model)
    assert building.get().status == "waiting"


def test_judged_work_is_archived_and_comes_back_as_it_was(campaign, organizer, assessor):
    plan(campaign)
    peer, topic = campaign.peers.get(code="1"), campaign.topics.get()
    rating = live_assignments().filter(kind="rate", summary__peer=peer).first()
    cast.edit(rating, RATINGS, finish=True)
    adjudication.withdraw_adjudication(adjudication.adjudicate(rating, organizer, finish=True)[0])
    before, revision = set(live_assignments()), campaign.cases.first().revision
    assert removal.remove(peer).archives and removal.remove(topic).archives
    assert not live_assignments().exists() and plan(campaign).added == {}
    assert campaign.cases.first().revision > revision
    removal.bring_back(topic)
    assert live_assignments().count() == 18 and not counted.finished().exists()
    removal.bring_back(peer)
    assert set(live_assignments()) == before


def test_removal_counts_an_assignment_once_however_it_shows_the_peer(case, assessor):
    cast.edit(cast.assign("rate", case, assessor, "A"), RATINGS, finish=True)
    for peer, model in ("1A", "AA", "AB", "1B"):
        cast.assign("grade", case, assessor, peer, model)
    found = removal.consequences(summary_by(case, "A").peer)
    assert (found.judgments, found.unstarted) == (1, 3)

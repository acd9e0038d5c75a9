"""A kind of task that Mastaba has never heard of gets all that the others have."""

from importlib import import_module

import pytest
from django.test import override_settings
from django.utils import timezone

from assessment.campaigns.models import Summary
from assessment.exchange.archive.reading import import_archive
from assessment.exchange.importing.actions import preview
from assessment.exchange.importing.changes import Options
from assessment.judging.assignments import another_of, item_of, shown_by, store
from assessment.judging.models import Assignment, Version
from assessment.results.scorers.overlap import BasicElements
from scoring.errors import InputError
from scoring.formats.files import File
from tests import cast
from tests.assessment.exchange import pieces
from tests.calling import Caller

BEGUN = "Judging has begun (“Pick the best”)"
NEW_TEXT = "topic,set,peer,text\nT1,A,{},Quite another text."


@pytest.fixture(autouse=True)
def _installed(settings, monkeypatch):
    monkeypatch.setattr(BasicElements, "signature", lambda self, campaign: "")
    # The API's choices are made on import, and must not keep the toy for later tests.
    import_module(settings.ROOT_URLCONF)
    with override_settings(INSTALLED_APPS=[*settings.INSTALLED_APPS, "tests.toy"]):
        yield


@pytest.fixture
def boss(organizer):
    """Of a campaign with one item for each of two sets: run 3 beside runs 1 and 2."""
    boss = Caller(organizer)
    boss.patch("protocol/", picking=True, pyramids=False, questions=[])
    return boss


@pytest.fixture
def ann(assessor):
    return Caller(assessor)


@pytest.fixture
def bob(second_assessor):
    return Caller(second_assessor)


def pick(judge, first, second):
    item = judge.post("next/")
    assert judge.save(item, {"unit:1": first, "unit:2": second}, finish=True)["status"] == "done"
    return item


def picked(slug="bridge"):
    scores = pieces.scores(slug).items()
    return {key[1]: value for key, value in scores if key[::2] == ("T1-A", "picked")}


def run(code):
    return Summary.objects.get(peer__code=code, case__document_set__label="A")


def test_it_is_planned_judged_compared_adjudicated_scored_exported_and_archived(boss, ann, bob):
    assert boss.patch("plan/", judgments_per_item=2)["unassigned"] == {"pick": 4}
    assert boss.post("plan/")["added"] == {"pick": 4}

    item = ann.post("next/")
    assert item["context"]["summaries"] == [run(code).text for code in "312"]
    assert "tells each document best" in ann.page(f"/a/{item['id']}/")
    assert "There is no document 3" in ann.refusal(ann.save, item, {"unit:3": 0})
    assert ann.save(item, {"unit:1": 1}, finish=True)["problems"] == ["Document 2 has no pick."]
    pick(ann, 1, 1)
    pick(bob, 1, 2)
    assert picked() == {"1": 0.75, "2": 0.25, "3": 0}
    assert "2 of 4 assignments done" in boss.page("overview/")

    assert [(a["measure"], a["answers"]) for a in boss.get("quality/")["agreement"]] == [
        ("Picks", 2)
    ]
    [apart] = boss.get("quality/disagreements/")["results"]
    assert apart["words"] == "Apart on 1 of 2 documents"
    assert "Summary 3" in boss.page(f"assignments/{item['id']}/")
    boss.post(f"assignments/{item['id']}/adjudication/")
    assert picked() == {"1": 1, "2": 0, "3": 0}
    assert "Pick the best" in boss.page("settings/protocol/")
    assert "tells best" in boss.get("results/")["metrics"]["picked"]

    rows = [{"shown": "3 1 2", "document": unit, "picked": "1"} for unit in "12"]
    assert pieces.table("picks", "bridge") == rows
    assert {(*one["rivals"], one["peer"]) for one in pieces.judgments("bridge")} == {(*"123",)}

    import_archive("copy", [File("a.mastaba", pieces.exported("archive", "bridge"))], Options())
    assert (pieces.table("picks", "copy"), picked("copy")) == (rows, picked())
    for one in pieces.named("copy").assignments.all():
        rivals = one.rivals.filter(summary__peer__campaign=one.campaign)
        assert sorted(rivals.values_list("summary", flat=True)) == shown_by(one.item)[1:]


@pytest.mark.parametrize("code", "123")
@pytest.mark.parametrize("common_queue", [False, True])
def test_a_conflict_of_interest_holds_for_each_summary(
    campaign, boss, ann, bob, code, common_queue
):
    team = campaign.teams.create(name="Friends")
    campaign.peers.filter(code=code).update(team=team)
    ann.person.memberships.get().conflicts.add(team)
    boss.post("plan/", common_queue=common_queue)
    assert ann.post("next/") is None
    assert boss.post("assignments/move/", to=ann.person.pk)["moved"] == 0
    assert bob.post("next/")["kind"] == "pick"
    bob.person.memberships.get().conflicts.add(team)
    assert boss.get("assignments/?only=conflicted")["count"] == (1 if common_queue else 2)


@pytest.mark.parametrize("code", "123")
def test_each_summary_is_guarded(boss, ann, code):
    boss.post("plan/")
    stale, address = ann.post("next/"), f"summaries/{run(code).pk}/"
    boss.patch(address, text="Corrected in time.")
    assert "Corrected in time." in ann.conflict(stale, {"unit:1": 0})["context"]["summaries"]

    pick(ann, 0, 1)
    assert BEGUN in boss.refusal(boss.patch, address, text="Too late.")
    assert "Judgments depend on this summary" in boss.refusal(boss.delete, address)
    with pytest.raises(InputError, match="which has been judged"):
        pieces.bring(pieces.file("late.csv", NEW_TEXT.format(code)), slug="bridge")


@pytest.mark.parametrize("code", "123")
def test_work_goes_and_comes_back_with_each_of_its_peers(boss, ann, code):
    boss.post("plan/")
    pick(ann, 0, 1)
    peer, before = run(code).peer_id, picked()
    assert boss.get(f"assignments/?peer={peer}")["count"] == 2
    assert "Document 2" in boss.page(f"summaries/{run(code).pk}/")
    assert boss.delete(f"peers/{peer}/")["archives"]
    assert (picked(), ann.post("next/")) == ({}, None)
    boss.post(f"peers/{peer}/bring-back/")
    assert picked() == before == {"1": 0.5, "2": 0, "3": 0.5}


def test_unstarted_work_is_deleted_with_a_rival(boss, ann):
    boss.post("plan/")
    assert boss.delete(f"peers/{run('2').peer_id}/")["unstarted"] == 2
    assert not Assignment.objects.exists()


def test_no_page_call_or_import_changes_the_documents_under_it(campaign, boss, ann):
    boss.post("plan/")
    document, topic = campaign.documents.get(code="T1-A-1"), campaign.topics.get()
    stale, address = ann.post("next/"), f"documents/{document.pk}/"
    boss.patch(address, text="Corrected in time.")
    assert ann.conflict(stale, {"unit:1": 0})["context"]["units"][0] == "Corrected in time."

    pick(ann, 0, 1)
    form = {"code": document.code, "text": "Too late."}
    assert BEGUN in boss.client.post(f"/c/bridge/{address}edit/", form).text
    assert BEGUN in boss.refusal(boss.patch, address, text="Too late.")
    assert BEGUN in boss.refusal(boss.delete, address)
    assert BEGUN in boss.refusal(boss.put, f"topics/{topic.pk}/sets/", sets={"A": ["T1-A-1"]})
    more = pieces.file("documents.csv", "topic,set,id,text", "T1,A,new,One more report.")
    for action in (lambda: preview("bridge", [more]), lambda: pieces.bring(more, slug="bridge")):
        with pytest.raises(InputError, match="Judging has begun"):
            action()
    assert ann.get(f"/api/assignments/{stale['id']}/")["context"]["units"] == [
        "Corrected in time.",
        campaign.documents.get(code="T1-A-2").text,
    ]


def test_one_text_beside_other_rivals_is_no_test_of_consistency(campaign, boss, ann):
    boss.post("plan/")
    pick(ann, 0, 0)
    twin = campaign.peers.create(code="4")
    boss.post("summaries/", case=run("3").case_id, peer=twin.pk, text=run("3").text)
    theirs = Assignment.objects.filter(summary__peer=twin)
    theirs.update(
        item=item_of("pick", run("4").case_id, run("4").pk, None, run("2").pk, run("1").pk)
    )
    pick(ann, 1, 1)
    assert boss.get("quality/")["consistency"] == []


def test_work_of_an_unknown_purpose_counts_in_no_score_agreement_need_or_progress(boss, ann, bob):
    boss.post("plan/", judgments_per_item=2)
    item = pick(ann, 1, 1)
    pick(bob, 1, 2)
    boss.patch("plan/", judgments_per_item=3)

    def figures():
        progress = boss.get("progress/")
        paces = [(one["name"], one["done"], one["left"]) for one in progress.pop("assessors")]
        addresses = ("quality/", "quality/disagreements/", "plan/", "overview/", "progress/topics/")
        scores = picked(), pieces.table("picks", "bridge")
        return scores, progress, paces, [*map(boss.get, addresses)]

    before, machine = figures(), {"purpose": "machine", "assessor": cast.person("Machine")}
    judged, waiting = Assignment.objects.filter(assessor=ann.person).order_by("position")
    done = {"status": "done", "finished": Version({"unit:1": 0, "unit:2": 0})}
    store([another_of(judged, **machine, **done, finished_at=timezone.now())])
    store([another_of(waiting, purpose="machine", status="open")])
    judged.case.touch(pk=judged.case_id)
    assert figures() == before
    assert "Document 1" in boss.page(f"assignments/{item['id']}/")
    newcomer = Caller(cast.member(judged.campaign, "Newcomer", "assessor"))
    assert newcomer.post("next/") is None
    assert boss.post("plan/")["added"] == {"pick": 2}


def test_it_brings_its_own_role_for_a_column(campaign):
    table = pieces.file("a.csv", "topic,set,peer,rater,best", "T1,A,1,ann,x", "T1,A,2,ann,")
    outcome = preview(campaign.slug, [table], Options(map=["favourite=best"]))
    assert outcome.notes == ["Has as favourites: 1 by ann."]

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.campaigns import jobs
from assessment.campaigns.models import Document, Summary
from assessment.material import removal
from assessment.material.piles import members
from assessment.planning.planner import plan
from assessment.results.reference_peers import actions
from scoring.errors import InputError
from tests.browser import assert_accessible, expect
from tests.cast import FACTS, client_of, edit, make_campaign, member

LEAD = Summary.objects.filter(peer__summarizer="lead")


def choose(campaign, *names):
    actions.choose(campaign, names)
    jobs.run_to_end(campaign)


def test_a_reference_peer_summarizes_every_set_at_every_limit(db):
    campaign = make_campaign("old", "duc2001", topics=2)
    Document.objects.update(text=" ".join(f"Word{n}" for n in range(500)))
    choose(campaign, "lead-words")
    written = Summary.objects.filter(peer__code="lead-words", peer__kind="baseline")
    sizes = sorted((summary.case.words, len(summary.text.split())) for summary in written)
    assert sizes == [(words, words) for words in (50, 50, 100, 100, 200, 200, 400, 400)]


def test_it_is_judged_like_any_peer_and_then_archived_rather_than_deleted(campaign, assessor):
    plan(campaign)
    choose(campaign, "lead")
    assert LEAD.first().text.startswith(FACTS[1])
    rating = assessor.assignments.filter(kind="rate", summary__in=LEAD).first()
    edit(rating, {"answer:readability": 5})
    choose(campaign)
    assert (LEAD.count(), LEAD.first().peer.archived) == (2, True)
    choose(campaign, "lead")
    assert (LEAD.count(), LEAD.first().peer.archived) == (2, False)


def test_a_set_is_summarized_only_once_it_has_all_its_documents(campaign):
    Document.objects.filter(code="T1-B-2").update(text="")
    choose(campaign, "lead")
    assert LEAD.count() == 1
    Document.objects.filter(code="T1-B-2").update(text="The bridge opened.")
    choose(campaign, "lead")
    assert LEAD.get(case__document_set__label="B").text == "The bridge opened."


@pytest.fixture
def one_job(monkeypatch):
    monkeypatch.setattr(actions, "FEWEST_JOBS", 1)


def test_queries_do_not_grow_with_the_sets_of_a_job(db, one_job):
    def queries(topics):
        campaign = make_campaign(f"of-{topics}", topics=topics)
        member(campaign, f"Assessor {topics}", "assessor")
        plan(campaign)
        with CaptureQueriesContext(connection) as made:
            choose(campaign, "lead")
        rated = campaign.assignments.filter(kind="rate", summary__in=LEAD)
        assert rated.count() == 2 * topics
        return len(made)

    assert queries(2) >= queries(6)


@pytest.mark.parametrize("seconds", [0, 10])
def test_a_set_that_is_refused_holds_up_no_other(db, one_job, monkeypatch, seconds):
    monkeypatch.setattr(actions, "JOB_SECONDS", seconds)
    campaign = make_campaign(topics=3)
    Document.objects.filter(code__startswith="T2-A").update(text=" ")
    choose(campaign, "lead")
    assert LEAD.count() == 5
    (failed,) = actions.writing_jobs(campaign).filter(status="failed")
    assert "no document with any text" in failed.error
    Document.objects.filter(code__startswith="T2-A").update(text="Mended.")
    choose(campaign, "lead")
    assert LEAD.get(text="Mended.") and not campaign.jobs.filter(status="failed").exists()


def test_a_summarizer_gets_a_sets_own_documents_and_those_before(db, one_job, monkeypatch):
    campaign, asked = make_campaign(topics=2), []
    shared = Document.objects.get(code="T1-A-1")
    campaign.topics.get(code="T2").sets.get(label="B").documents.add(shared)

    def note(system, documents, words, earlier, language):
        asked.append([sorted(it.id for it in some) for some in (documents, earlier)])
        return "Text."

    monkeypatch.setattr(actions.baselines, "summarize", note)
    choose(campaign, "lead")
    assert asked == [
        [["T1-A-1", "T1-A-2"], []],
        [["T1-B-1", "T1-B-2"], ["T1-A-1", "T1-A-2"]],
        [["T2-A-1", "T2-A-2"], []],
        [["T1-A-1", "T2-B-1", "T2-B-2"], ["T2-A-1", "T2-A-2"]],
    ]


def test_a_topic_that_is_deleted_meanwhile_costs_the_others_nothing(db, one_job, monkeypatch):
    campaign = make_campaign(topics=2)

    def delete_one(*_):
        for topic in campaign.topics.filter(code="T1"):
            removal.remove(topic)
        return "Text."

    monkeypatch.setattr(actions.baselines, "summarize", delete_one)
    choose(campaign, "lead")
    assert LEAD.count() == 2 and not campaign.jobs.filter(status="failed").exists()


def test_a_job_that_version_1_queued_for_one_set_runs(campaign):
    actions.choose(campaign, ["lead"])
    campaign.jobs.all().delete()
    first = campaign.cases.first().document_set_id
    jobs.enqueue(campaign, actions.summarize_set, {str(first): 0})
    jobs.run_to_end(campaign)
    assert LEAD.get().case.document_set_id == first


def test_the_last_undated_document_is_the_same_in_every_database_and_locale(campaign):
    document_set = campaign.topics.get().sets.get(label="A")
    document_set.documents.clear()
    for code in ("a-2", "B", "a1", "Ä"):
        document_set.documents.create(campaign=campaign, code=code, text=f"It is {code}.")
    choose(campaign, "lead")
    assert LEAD.get(case__document_set=document_set).text == "It is Ä."
    document_set.documents.filter(code="B").update(date="2026-01-01T00:00Z")
    assert members(document_set.topic)["A"] == ["a-2", "a1", "Ä", "B"]


def test_a_summarizer_that_cannot_run_is_refused_with_the_reason(campaign, organizer):
    campaign.language = "de"
    campaign.save()
    with pytest.raises(InputError, match="English only"):
        choose(campaign, "lead", "columbia")
    offers = client_of(organizer).get(f"/api/campaigns/{campaign.slug}/reference-peers/").json()
    assert not any(offer["peer"] for offer in offers)


@pytest.mark.browser
def test_an_organizer_ticks_one_and_sees_it_written(visit, campaign, organizer):
    page = visit(organizer, f"/c/{campaign.slug}/reference-peers/")
    page.get_by_label("coverage", exact=True).check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("2 sets left")).to_be_visible()
    jobs.run_to_end(campaign)
    expect(page.get_by_text("2 of 2 written")).to_be_visible()
    assert_accessible(page)

import pytest

from assessment.campaigns import jobs
from assessment.campaigns.models import Document, Summary
from assessment.material.piles import members
from assessment.planning.planner import plan
from assessment.results.reference_peers import actions
from scoring.errors import InputError
from tests.browser import assert_accessible, expect
from tests.cast import FACTS, client_of, edit, make_campaign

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

"""Nothing is stored, approved, accepted or overwritten that its author did not see."""

import pytest
from playwright.sync_api import expect

from assessment.campaigns import jobs
from assessment.campaigns.models import Role
from assessment.campaigns.setup import update_campaign
from assessment.judging.saving import context_of
from assessment.planning import staff
from tests.assessment.exchange.pieces import bring, file
from tests.assessment.judging.workspace.acting import (
    drag,
    open_item,
    pick,
    press,
    quotes,
    saved,
    shows,
    stored,
    text_named,
)
from tests.assessment.rules.doing import (
    API,
    Page,
    Screen,
    amend,
    call,
    rated,
    scores,
    status_of,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, client_of, contributor, edit, member

NEW_TEXT = "Nobody may cross the river."


def in_order(kind, case, assessor, peers):
    return sorted((assign(kind, case, assessor, peer) for peer in peers), key=lambda a: a.position)


def open_and_fetch_ahead(visit, assignment):
    page = visit(assignment.assessor, "about:blank")
    with page.expect_response("**/next/"):
        page.goto(f"/a/{assignment.token}/")
    return page


def replace_text(summary):
    row = f"T1,A,{summary.peer.code},{NEW_TEXT}"
    bring(file("run.csv", "topic,set,peer,text", row), slug="bridge")


def test_a_rating_is_refused_once_the_word_limit_has_cut_its_text(case, organizer, assessor):
    rating = assign("rate", case, assessor, "1")
    screen = Screen(rating)
    Page(organizer, "settings/protocol/").press("Save", word_limits="6")
    answer = screen.send(rated(5, 5), finish=True)
    assert (answer.status_code, answer.json()["context"]["text"]) == (409, FACTS[1])
    # The revision alone is not enough.
    assert screen.send(rated(5, 5), base=answer.json()["revision"]).status_code == 409
    assert stored(rating) == {}
    assert Screen(rating).save(rated(2, 2), finish=True)["status"] == "done"


@pytest.mark.browser
def test_a_rating_that_was_fetched_ahead_is_refused_and_its_new_text_shown(visit, case, assessor):
    first, second = in_order("rate", case, assessor, "12")
    page = open_and_fetch_ahead(visit, first)
    replace_text(second.summary)
    press(page, "4", "4")
    shows(page, second)
    press(page, "5")
    dialog = page.get_by_role("dialog", name="What you were judging has changed")
    expect(dialog).to_contain_text(NEW_TEXT)
    assert_accessible(page)
    assert stored(second) == {}
    dialog.get_by_role("button", name="Discard my change").click()
    expect(page.locator("#screen")).to_contain_text(NEW_TEXT)
    press(page, "2")
    assert saved(page, second) == {"answer:readability": 2}
    assert stored(first) == rated(4, 4)


@pytest.mark.browser
def test_a_span_is_refused_once_its_model_is_corrected(visit, case, organizer, assessor):
    pyramid = assign("pyramid", case, assessor)
    model = f"Model {context_of(pyramid)['models'].index(FACTS[1]) + 1}"
    page = open_item(visit, pyramid)
    corrected = f"After a storm, {FACTS[1]}"
    summary = case.summaries.get(peer__code="D")
    Page(organizer, f"summaries/{summary.pk}/edit/").press("Save", text=corrected)
    drag(page, "bridge closed", model)
    press(page, "Enter")
    dialog = page.get_by_role("dialog", name="What you were judging has changed")
    expect(dialog).to_contain_text("“bridge closed”")
    expect(dialog.get_by_role("button")).to_have_text(["Decide later", "Discard my change"])
    assert_accessible(page)
    dialog.get_by_role("button", name="Discard my change").click()
    expect(text_named(page, model)).to_have_text(corrected)
    assert saved(page, pyramid) == {}
    drag(page, "bridge closed", model)
    press(page, "Enter")
    marked = saved(page, pyramid)["scu:1"]
    assert quotes(marked, *context_of(pyramid)["models"]) == [["bridge closed"]]


@pytest.fixture
def under_review(campaign, case, assessor, second_assessor):
    amend(campaign, review_pyramids=True)
    case.refresh_from_db()
    pyramid = build_pyramid(case, assessor)
    return pyramid, assign("review", case, second_assessor), assign("match", case, assessor, "1")


@pytest.mark.browser
@pytest.mark.parametrize("approved_already", [False, True])
def test_a_reviewer_sees_what_changed_before_approving(visit, under_review, approved_already):
    pyramid, review, match = under_review
    following = assign("rate", review.case, review.assessor, "1")
    page = open_item(visit, review)
    if approved_already:
        press(page, "a")
        saved(page, review)
    monday = contributor(context_of(pyramid)["models"][0], "Monday")
    edit(pyramid, {"scu:5": {"label": "It was a Monday", "contributors": [monday]}}, finish=True)
    press(page, "Control+Enter" if approved_already else "a")
    news = "The builder has revised this pyramid. New: SCU 5."
    dialog = page.get_by_role("dialog", name="What you were judging has changed")
    expect(dialog).to_contain_text(news)
    assert_accessible(page)
    dialog.get_by_role("button").last.click()
    expect(page.locator("#scu-5")).to_contain_text("It was a Monday")
    expect(page.locator("#screen")).to_contain_text(news)
    assert_accessible(page)
    assert (status_of(review), status_of(match)) == ("open", "waiting")
    press(page, "a", "Control+Enter")
    shows(page, following)
    assert (status_of(review), status_of(match)) == ("done", "open")


def test_a_later_send_back_holds_unstarted_matching(case, assessor, under_review):
    pyramid, review, unstarted = under_review
    Screen(review).save({"approved": True}, finish=True)
    begun, stale = assign("match", case, assessor, "2"), Screen(unstarted)
    edit(begun, {"nothing": True})
    Screen(review).save({"approved": False, "comment": "Split SCU 2."}, finish=True)
    assert [status_of(each) for each in (pyramid, unstarted, begun)] == ["open", "waiting", "open"]
    refusal = stale.send({"nothing": True}, finish=True)
    assert refusal.status_code == 400 and "waiting for earlier work" in refusal.text
    Screen(pyramid).save(finish=True)
    Screen(review).save({"approved": True}, finish=True)
    assert status_of(unstarted) == "open"


def test_a_release_that_replaced_the_previewed_one_is_not_published(campaign, organizer):
    def preview(**wishes):
        Page(organizer, "releases/").press("Preview first", **wishes)
        jobs.run_to_end(campaign)
        return Page(organizer, "releases/")

    first_tab = preview()
    Page(organizer, "releases/").press("Discard")
    second_tab = preview(reveal_models="on")
    refusal = "Release 1 has changed since you saw it, so nothing was done. Look again."
    assert first_tab.press("Release to the teams…").notices == [refusal]
    assert first_tab.press("Discard").notices == [refusal]
    assert campaign.releases.get(number=1).published_at is None
    second_tab.press("Release to the teams…").press("Release them anyway")
    assert campaign.releases.exclude(published_at=None).get().reveal_models


def test_an_agreement_that_has_changed_is_asked_again(campaign, organizer, team_member):
    update_campaign(campaign, phase="submission", data_agreement="For research only.")
    opened = Page(team_member, "runs/")
    Page(organizer, "settings/").press("Save", data_agreement="Delete it all in May.")
    again = opened.press("I accept the agreement")
    assert again.notices == [
        "The agreement has changed since you saw it, so nothing was done. Look again."
    ]
    assert "Delete it all in May." in again.text
    assert client_of(team_member).get(f"{API}download/").status_code == 403
    assert "Download topics and documents" in again.press("I accept the agreement").text


def test_a_stale_assign_page_changes_only_what_was_edited(
    campaign, organizer, assessor, second_assessor
):
    opened = Page(organizer, "plan/")
    newcomer = member(campaign, "Newcomer", Role.ASSESSOR)
    call(organizer, "patch", "plan/", judgments_per_item=2, common_queue=True)
    opened.press("Assign the work", assessors=[assessor.pk], repeats="10")
    campaign.refresh_from_db()
    assert set(staff.taking_part(campaign)) == {assessor, newcomer}
    assert (campaign.protocol.judgments_per_item, campaign.protocol.repeats) == (2, 0.1)
    assert staff.plan_of(campaign).common_queue


def test_a_stale_protocol_page_changes_only_what_was_edited(campaign, organizer):
    before, opened = campaign.protocol, Page(organizer, "settings/protocol/")
    theirs = {"judgments_per_item": 2, "suggestions": False, "review_pyramids": True}
    amend(campaign, word_limits=[50], overlap=0.25, **theirs)
    assert opened.press("Save", runs_per_team="5").notices == ["Saved."]
    campaign.refresh_from_db()
    assert campaign.protocol == before.changed(
        word_limits=[50], overlap=0.25, runs_per_team=5, **theirs
    )


@pytest.mark.parametrize(
    ("address", "field", "theirs", "mine"),
    [
        ("settings/protocol/", "runs_per_team", "4", "5"),
        ("settings/", "description", "Theirs.", "Mine."),
        ("settings/phases/", "assessment_deadline", "2031-05-01T12:00", "2031-06-01T12:00"),
        ("settings/questions/readability/", "title", "Fluency", "Ease"),
        ("topics/{topic}/edit/", "title", "Theirs", "Mine"),
        ("documents/{document}/edit/", "headline", "Theirs", "Mine"),
        ("peers/{peer}/edit/", "name", "Theirs", "Mine"),
        ("summaries/{summary}/edit/", "text", "Their text.", "My text."),
    ],
)
def test_a_field_that_both_sides_changed_is_replaced_only_when_saved_again(
    campaign, case, organizer, address, field, theirs, mine
):
    def value():
        [found] = Page(organizer, address).html.xpath(f"//main//*[@name='{field}']")
        return found.value.strip()

    summary = case.summaries.get(peer__code="1")
    address = address.format(
        topic=case.document_set.topic_id,
        document=campaign.documents.first().pk,
        peer=summary.peer_id,
        summary=summary.pk,
    )
    opened = Page(organizer, address)
    Page(organizer, address).press("Save", **{field: theirs})
    assert opened.press("Save").errors == []
    assert opened.press("Save", **{field: theirs}).errors == []
    refused = opened.press("Save", **{field: mine})
    told = "2031-05-01 12:00:00" if field == "assessment_deadline" else theirs
    assert refused.errors == [f"Meanwhile this became “{told}”. Save again to replace that."]
    assert value() == theirs
    refused.press("Save")
    assert value() == mine


@pytest.mark.browser
def test_a_relabelled_scu_makes_no_conflict_on_a_peer_that_was_fetched_ahead(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    first, second = in_order("match", case, assessor, "12")
    amend(case.campaign, suggestions=False)
    page = open_and_fetch_ahead(visit, first)
    edit(pyramid, {"scu:1": stored(pyramid)["scu:1"] | {"label": "It shut"}}, finish=True)
    press(page, "n", "Control+Enter")
    shows(page, second)
    drag(page, "weather")
    pick(page, FACTS[1])
    assert quotes(saved(page, second)["match:1"], second.summary.text) == [["weather"]]
    assert status_of(first) == "done"
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.browser
def test_a_mark_made_offline_is_carried_to_the_merged_scu(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    match, following = assign("match", case, assessor, "2"), assign("rate", case, assessor, "2")
    page = open_item(visit, match)
    page.route("**/changes/", lambda route: route.abort())
    drag(page, FACTS[3][:-1])
    pick(page, FACTS[3])
    expect(page.locator("#save-state")).to_have_text("Offline: 1 change waiting")
    merged = stored(pyramid)["scu:2"] | {"merged": [3]}
    edit(pyramid, {"scu:2": merged, "scu:3": None}, finish=True)
    page.unroute("**/changes/")
    entries = saved(page, match)
    assert {key: quotes(entry, match.summary.text) for key, entry in entries.items()} == {
        "match:2": [[FACTS[3][:-1]]]
    }
    press(page, "Control+Enter")
    shows(page, following)
    saved(page, match)
    # Weight 3, where the models average 2 SCUs and the best two weigh 4 and 3.
    assert scores("pyramid") == {"2": round(3 / 7, 4)}

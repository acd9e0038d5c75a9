"""The organizer's paths in Chromium."""

import pytest
from playwright.sync_api import expect

from assessment.campaigns.contents import live_cases
from assessment.judging import saving
from assessment.judging.models import Assignment, Purpose, Status
from assessment.planning.planner import plan
from tests import cast
from tests.browser import assert_accessible

pytestmark = pytest.mark.browser
PHONE = {"viewport": {"width": 375, "height": 700}}


def follow(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()
    page.wait_for_load_state()


def press(page, name):
    follow(page, name, "button")


def assert_usable(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def rate(assignment, readability, **more):
    answers = {"answer:readability": readability, "answer:responsiveness": 3}
    cast.edit(assignment, answers | more, finish=True)


def test_work_is_planned_watched_and_moved(visit, campaign, organizer, assessor, second_assessor):
    page = visit(organizer, "/c/bridge/overview/", **PHONE)
    expect(page.locator("[aria-current=step]")).to_contain_text("14 summaries to rate")
    assert_usable(page)
    follow(page, "Assign work")
    page.get_by_label("Second assessor").uncheck()
    press(page, "Assign the work")
    expect(page.get_by_role("status")).to_contain_text("Assigned: 2 pyramids to build")
    assert_usable(page)

    page.clock.install()
    follow(page, "Progress")
    cell = page.get_by_role("link", name="of 14")
    cell.focus()
    rate(campaign.assignments.filter(kind="rate").first(), 3, flag="Is this English?")
    page.clock.fast_forward(6000)
    expect(cell).to_contain_text("1 of 14")
    expect(cell).to_be_focused()
    page.clock.resume()
    assert_usable(page)
    follow(page, "1 flagged")
    expect(page.get_by_text("Is this English?")).to_be_visible()
    assert_usable(page)
    press(page, "Resolve")
    follow(page, "Show all")
    page.get_by_label("Move to").select_option(label="Second assessor")
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.get_by_role("heading")).to_have_text("Move 21 assignments to Second assessor?")
    press(page, "Move")
    expect(page.get_by_role("status")).to_contain_text("Moved 21 assignments.")
    assert assessor.assignments.get().flag_resolved


def test_a_disagreement_is_adjudicated_and_a_judgment_restored(
    visit, campaign, case, organizer, assessor, second_assessor
):
    for slot, (person, answer) in enumerate([(assessor, 2), (second_assessor, 5)]):
        rate(cast.assign("rate", case, person, "1", slot=slot), answer)
    page = visit(organizer, "/c/bridge/quality/", **PHONE)
    assert_usable(page)
    follow(page, "Adjudicate 1 disagreement")
    expect(page.get_by_text("Readability 2 against 5")).to_be_visible()
    follow(page, "T1-A, peer 1")
    assert_usable(page)
    page.get_by_role("button", name="Take this one").last.click()
    expect(page.get_by_role("status")).to_contain_text("Adjudicated")
    verdict = campaign.assignments.get(purpose=Purpose.ADJUDICATION, status=Status.DONE)
    press(page, "Take this one")
    verdict.refresh_from_db()
    assert verdict.finished.entries["answer:readability"] == 2

    page.get_by_role("link", name="History").last.click()
    expect(page.get_by_text("changed from 5 (Very Good) to 2 (Poor)")).to_be_visible()
    assert_usable(page)
    press(page, "Restore revision 1…")
    press(page, "Restore")
    expect(page.get_by_role("status")).to_contain_text("Restored")
    verdict.refresh_from_db()
    assert verdict.finished.entries["answer:readability"] == 5

    page.set_viewport_size({"width": 1280, "height": 720})
    follow(page, "Edit again")
    expect(page.locator("#screen")).to_have_attribute("data-item", str(verdict.token))
    with page.expect_response("**/changes/"):
        page.keyboard.press("4")
    assert 4 in saving.entries_of(Assignment.objects.get(pk=verdict.pk)).values()


def test_material_is_added_split_and_archived_by_hand(visit, campaign, organizer, assessor):
    plan(campaign)
    cast.edit(
        campaign.assignments.filter(summary__peer__code="1", kind="rate")[0],
        {"answer:readability": 3},
    )
    page = visit(organizer, "/c/bridge/topics/", **PHONE)
    assert_usable(page)
    follow(page, "Add a topic")
    page.get_by_label("Id", exact=True).fill("T2")
    press(page, "Save")
    follow(page, "Choose documents")
    page.get_by_text("Split a dated pile").click()
    page.get_by_label("The pile").fill("T1-B-2\nT1-A-1\nT1-B-1\nT1-A-2")
    press(page, "Split the pile")
    expect(page.get_by_label("Set B")).to_have_value("T1-B-1\nT1-B-2")
    press(page, "Save")
    follow(page, "0 summaries")
    follow(page, "Add a summary")
    page.get_by_label("Peer").select_option(label="1")
    page.get_by_label("Text").fill("<b>Bold</b> stays text.")
    press(page, "Save")
    expect(page.get_by_text("<b>Bold</b> stays text.")).to_be_visible()
    assert live_cases(campaign)[2].document_set.documents.count() == 2

    follow(page, "Peer 1")
    follow(page, "Remove…")
    expect(page.get_by_role("listitem").filter(has_text="3 summaries")).to_be_visible()
    press(page, "Archive")
    assert_usable(page)
    press(page, "Bring it back")
    expect(page.get_by_role("status")).to_contain_text("Brought back peer 1")

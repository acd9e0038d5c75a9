"""A finished version counts until another is finished, and no draft is a dead end."""

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from assessment.campaigns.contents import live_cases
from assessment.judging.saving import context_of
from tests.assessment.exchange.pieces import bring, file
from tests.assessment.judging.workspace.acting import open_item, pick, press, saved, shows, stored
from tests.assessment.rules.doing import (
    Page,
    Screen,
    add_question,
    amend,
    history,
    plan,
    rate_all,
    rated,
    read,
    scores,
    status_of,
    steps,
    topic_to_develop,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, edit


@pytest.fixture
def rating(case, assessor):
    """Of peer 1, finished with a readability of 1 and then corrected to 2."""
    rating = assign("rate", case, assessor, "1")
    edit(rating, rated(1, 1), finish=True)
    edit(rating, {"answer:readability": 2})
    return rating


@pytest.fixture
def other_rating(rating, case, second_assessor):
    other = assign("rate", case, second_assessor, "1", slot=1)
    edit(other, rated(5, 5), finish=True)
    return other


def test_an_old_answer_that_is_changed_after_a_new_question_counts(organizer, rating):
    add_question(organizer)
    receipt = Screen(rating).save({"answer:readability": 4})
    assert receipt == {"revision": 3, "status": "done", "problems": []}
    assert (scores("readability"), scores("responsiveness")) == ({"1": 4}, {"1": 1})


def test_a_revision_that_is_restored_after_a_new_question_counts(organizer, rating):
    add_question(organizer)
    after = history(organizer, rating).press("Restore revision 1…").press("Restore")
    assert after.notices == ["Restored revision 1. The later ones are kept."]
    assert (status_of(rating), scores("readability")) == ("done", {"1": 1})


def test_a_judgment_that_is_taken_after_a_new_question_counts(organizer, rating, other_rating):
    add_question(organizer)
    assert scores("readability") == {"1": 3.5}
    after = Page(organizer, f"assignments/{rating.token}/").press("Take this one", nth=1)
    assert after.notices == ["Adjudicated. This judgment alone now counts in the scores."]
    assert scores("readability") == {"1": 5}


def test_planning_again_has_a_later_question_asked(campaign, organizer, assessor):
    amend(campaign, pyramids=False)
    plan(organizer)
    rate_all(campaign)
    assert steps(organizer)["Judge"] == (True, "14 of 14 assignments done.")
    add_question(organizer)
    assert steps(organizer)["Assign the work"] == (False, "Not assigned yet: 14 summaries to rate.")
    assert not steps(organizer)["Judge"][0]
    planned = Page(organizer, "plan/").press("Plan again")
    assert planned.notices == ["Assigned: 14 summaries to rate."]
    assert steps(organizer)["Judge"] == (False, "0 of 14 assignments done.")
    assert scores("readability") == dict.fromkeys("ABCD123", 3)

    screen = Screen(campaign.assignments.filter(summary__peer__code="1").order_by("case").first())
    assert screen.item["entries"] == rated(3, 3)
    assert screen.save(finish=True)["problems"] == ["Focus is not rated."]
    assert screen.save({"answer:focus": 5}, finish=True)["status"] == "done"
    assert scores("focus") == {"1": 5}


def test_imported_ratings_of_other_questions_do_not_stand_in(campaign, organizer, assessor):
    amend(campaign, pyramids=False, questions=campaign.protocol.questions[:1])
    rows = [f"T1,{label},{peer},r1,Fluency,4" for label in "AB" for peer in "ABCD123"]
    bring(file("ratings.csv", "topic,set,peer,assessor,question,value", *rows), slug="bridge")
    assert read(organizer, "plan/")["unassigned"] == {"rate": 14}
    assert plan(organizer) == {"rate": 14}
    screen = Screen(assessor.assignments.filter(summary__peer__code="1").order_by("case").first())
    assert [each["metric"] for each in screen.item["context"]["questions"]] == ["readability"]
    assert screen.save({"answer:readability": 2}, finish=True)["status"] == "done"
    assert (scores("readability"), scores("fluency")["1"]) == ({"1": 2}, 4)


@pytest.mark.parametrize("cleared", ["title", "set:B"])
def test_a_finished_topic_stands_while_it_is_revised(campaign, assessor, second_assessor, cleared):
    for code in ("P1", "P2"):
        campaign.documents.create(code=code, text="A flood came.")
    developing = topic_to_develop(campaign, "T2", assessor)
    whole = {"title": "Floods", "narrative": "Follow it.", "set:A": ["P1"], "set:B": ["P2"]}
    screen = Screen(developing)
    screen.save(whole, finish=True)
    screen.save({cleared: None})

    case = live_cases(campaign).get(document_set__topic__code="T2", document_set__label="B")
    writing = assign("write", case, second_assessor)
    writer = Screen(writing)
    assert writer.item["statement"] == {"title": "Floods", "narrative": "Follow it."}
    documents = read(second_assessor, f"{writer.address}documents/")["results"]
    assert [each["code"] for each in documents] == ["P2", "P1"]
    writer.save({"text": "A flood came."}, finish=True)
    writing.refresh_from_db()
    assert assign("rate", case, assessor, writing.summary.peer.code).status == "open"
    assert screen.save(discard=True)["status"] == "done"
    assert stored(developing) == whole


def test_a_finished_model_stands_while_it_is_revised_past_the_limit(
    case, assessor, second_assessor
):
    writing = assign("write", case, assessor)
    screen = Screen(writing)
    screen.save({"text": "The bridge shut."}, finish=True)
    screen.save({"text": "The bridge shut. " * 40 + "It wa"})
    writing.refresh_from_db()
    rater = Screen(assign("rate", case, second_assessor, writing.summary.peer.code))
    assert rater.item["context"]["text"] == "The bridge shut."
    rater.save({"answer:readability": 4})

    refusal = screen.send({"text": "Another text."}, finish=True)
    assert refusal.status_code == 400 and "can no longer change" in refusal.text
    assert screen.save(discard=True)["status"] == "done"
    assert stored(writing) == {"text": "The bridge shut."}
    assert writing.summary.text == "The bridge shut."


def test_a_verdict_stands_until_its_edited_copy_is_finished(
    campaign, organizer, rating, other_rating
):
    side_by_side = Page(organizer, f"assignments/{rating.token}/")
    side_by_side.press("Take this one", nth=1)
    side_by_side.press("Edit from this one", nth=0)
    assert scores("readability") == {"1": 5}
    lines = read(organizer, f"assignments/{rating.token}/judgments/")["lines"]
    assert lines[0]["values"] == ["2 (Poor)", "5 (Very Good)", "5 (Very Good)"]
    copy = Screen(campaign.assignments.get(purpose="adjudication"))
    assert copy.item["entries"] == rated(2, 1)
    copy.save({"answer:readability": 3})
    assert scores("readability") == {"1": 5}
    copy.save(finish=True)
    assert scores("readability") == {"1": 3}


@pytest.mark.parametrize("approved_before", [False, True])
def test_a_builder_reads_a_send_back_only_once_it_is_finished(
    case, assessor, second_assessor, approved_before
):
    pyramid = build_pyramid(case, assessor)
    reviewer = Screen(assign("review", case, second_assessor))
    if approved_before:
        reviewer.save({"approved": True}, finish=True)
    reviewer.save({"approved": False, "comment": "This is sloppy."})
    item = Screen(pyramid).item
    assert (item["status"], item["context"]["objection"]) == ("done", "")
    reviewer.save({"comment": "Split SCU 2."}, finish=True)
    item = Screen(pyramid).item
    assert (item["status"], item["context"]["objection"]) == ("open", "Split SCU 2.")


@pytest.mark.browser
def test_an_item_from_the_queue_outlives_a_restored_backup(visit, case, assessor, tmp_path):
    rating = assign("rate", case, None, "1")
    page = visit(assessor, "/c/bridge/work/")
    call_command("backup", str(tmp_path / "before"))
    page.get_by_role("button", name="Start working").click()
    shows(page, rating)
    press(page, "4")
    saved(page, rating)
    press(page, "ArrowLeft")
    call_command("restore", str(tmp_path / "before"))
    rating.refresh_from_db()
    assert (rating.assessor, rating.revision) == (None, 0)
    press(page, "5")
    dialog = page.get_by_role("dialog", name="Two versions of this work")
    expect(dialog.get_by_role("button")).to_have_text(
        ["Decide later", "Keep my version", "Discard my change"]
    )
    dialog.get_by_role("button", name="Keep my version").click()
    assert saved(page, rating) == {"answer:readability": 5}
    assert rating.assessor == assessor


@pytest.mark.browser
def test_a_revision_is_found_under_my_work_and_discarded(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    finished, page = stored(pyramid), open_item(visit, pyramid)
    discard = page.get_by_role("button", name="Discard revision")
    expect(discard).to_be_hidden()
    pick(page, FACTS[4])
    press(page, "Delete")
    expect(discard).to_be_visible()
    assert list(saved(page, pyramid)) == ["scu:1", "scu:2", "scu:3"]
    assert len(context_of(assign("match", case, None, "1"))["pyramid"]["scus"]) == 4

    page.get_by_role("link", name="My work").click()
    notice = page.get_by_text("You have not finished a revision")
    expect(notice).to_be_visible()
    assert_accessible(page)
    notice.get_by_role("link").click()
    discard.click()
    assert_accessible(page)
    page.get_by_role("button", name="Discard it").click()
    expect(page.locator("#scu-4")).to_contain_text(FACTS[4])
    expect(discard).to_be_hidden()
    expect(page.locator("#done")).to_be_visible()
    assert (stored(pyramid), pyramid.draft) == (finished, None)

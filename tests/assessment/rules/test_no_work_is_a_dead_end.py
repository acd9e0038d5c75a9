"""An organizer reopens or discards any work, knowing what goes with it, and takes late work."""

import pytest
from playwright.sync_api import expect

from tests.assessment.judging.workspace.acting import stored
from tests.assessment.rules.doing import (
    Page,
    Screen,
    amend,
    call,
    history,
    plan,
    rated,
    read,
    scores,
    status_of,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, contributor, edit, match_peer

DONE_ALREADY = "That cannot be done to this work as it is now. It may be done already."
CHANGED = (
    "This work, or what depends on it, has changed since you saw it, so nothing was done. "
    "Look again."
)


def twice(organizer, assignment, title):
    """Confirm it with a double click, and in another tab. Gives the page after the first time."""
    one, other = (history(organizer, assignment).follow(f"{title}…") for _ in range(2))
    assert "No other work is discarded." in one.text
    after = one.press(title)
    assert one.press(title).notices == ["That was sent already, so nothing was done again."]
    assert other.press(title).notices == [DONE_ALREADY]
    return after


@pytest.fixture
def rating(case, assessor):
    rating = assign("rate", case, assessor, "1")
    edit(rating, rated(4, 2), finish=True)
    return rating


def test_reopened_work_counts_until_it_is_finished_again(organizer, assessor, rating):
    assert "Reopened by an organizer." in twice(organizer, rating, "Reopen the work").text
    assert call(assessor, "post", "next/").json()["id"] == str(rating.token)
    screen = Screen(rating)
    assert screen.save({"answer:readability": 1})["status"] == "open"
    assert scores("readability") == {"1": 4}
    screen.save(finish=True)
    assert (status_of(rating), scores("readability")) == ("done", {"1": 1})


def test_discarded_work_stops_counting_and_is_planned_anew(campaign, organizer, rating):
    amend(campaign, pyramids=False)
    plan(organizer)
    assert scores("readability") == {"1": 4}
    stale = Screen(rating)
    assert "Readability set to 4 (Good)" in twice(organizer, rating, "Discard the work").text
    assert stale.send({"answer:readability": 5}).status_code == 400
    assert (status_of(rating), scores("readability")) == ("archived", {})
    assert plan(organizer) == {"rate": 1}
    assert Screen(campaign.assignments.get(item=rating.item, archived=False)).item["entries"] == {}


def test_a_discarded_draft_leaves_the_finished_version_and_can_be_restored(organizer, rating):
    screen = Screen(rating)
    screen.save({"answer:readability": None})
    after = twice(organizer, rating, "Discard the draft")
    assert (stored(rating), rating.state) == (rated(4, 2), "done")
    assert screen.send({"answer:readability": 1}).status_code == 409
    after.press("Restore revision 2…").press("Restore")
    assert (stored(rating), scores("readability")) == ({"answer:responsiveness": 2}, {"1": 4})


def test_discarding_a_first_draft_frees_its_text(case, organizer, assessor):
    rating = assign("rate", case, assessor, "1")
    edit(rating, {"answer:readability": 1})
    summary = f"summaries/{rating.summary_id}/"
    assert call(organizer, "patch", summary, text="Corrected.").status_code == 400
    history(organizer, rating).follow("Discard the draft…").press("Discard the draft")
    assert call(organizer, "patch", summary, text="Corrected.").status_code == 200
    item = Screen(rating).item
    assert (item["status"], item["entries"], item["context"]["text"]) == ("open", {}, "Corrected.")


@pytest.mark.parametrize("title", ["Reopen the work", "Discard the draft", "Discard the work"])
def test_nothing_is_done_to_work_that_has_changed_since_the_page_was_opened(
    organizer, rating, title
):
    edit(rating, {"answer:readability": None})
    asking = history(organizer, rating).follow(f"{title}…")
    edit(rating, {"answer:responsiveness": 5})
    assert asking.press(title).notices == [CHANGED]
    assert (status_of(rating), stored(rating)) == ("done", {"answer:responsiveness": 5})


def test_a_pyramid_is_discarded_with_the_matches_that_the_organizer_was_told_of(
    case, organizer, assessor, rating
):
    pyramid = build_pyramid(case, assessor)
    first, unstarted = match_peer(case, assessor, "1"), assign("match", case, assessor, "3")
    asking = history(organizer, pyramid).follow("Discard the work…")
    assert "must be planned again: 1 summary to match." in asking.text
    second = match_peer(case, assessor, "2")
    assert asking.press("Discard the work").notices == [CHANGED]
    assert scores("pyramid") == {"1": 0.7778, "2": 0.2222}

    history(organizer, pyramid).follow("Discard the work…").press("Discard the work")
    assert [status_of(each) for each in (pyramid, first, second, unstarted, rating)] == [
        *("archived", "archived", "archived", "waiting", "done")
    ]
    assert scores("pyramid") == {}
    assert FACTS[1] in history(organizer, first).text
    build_pyramid(case, assessor)
    assert status_of(unstarted) == "open"
    assert Screen(unstarted).save({"nothing": True}, finish=True)["status"] == "done"
    assert scores("pyramid") == {"3": 0}


def test_a_reopened_pyramid_keeps_its_matches(case, organizer, assessor):
    pyramid, match = build_pyramid(case, assessor), match_peer(case, assessor, "1")
    history(organizer, pyramid).follow("Reopen the work…").press("Reopen the work")
    assert (status_of(pyramid), status_of(match)) == ("open", "done")
    assert scores("pyramid") == {"1": 0.7778}


def test_the_api_reopens_a_model_only_for_whoever_asked_what_goes_with_it(
    case, organizer, assessor, second_assessor
):
    writing = assign("write", case, assessor)
    edit(writing, {"text": "It shut."}, finish=True)
    begun, unstarted = (assign("rate", case, second_assessor, peer) for peer in "12")
    edit(begun, {"answer:readability": 3})
    address = f"assignments/{writing.token}/reopen/"
    assert call(organizer, "post", address).status_code == 400
    told = read(organizer, address)
    assert told["discarded"] == {"rate": 1}
    assert call(organizer, "post", address, edition=told["edition"]).status_code == 204
    assert call(organizer, "post", address, edition=told["edition"]).status_code == 400
    assert [status_of(one) for one in (writing, begun, unstarted)] == [
        "open",
        "archived",
        "waiting",
    ]
    Screen(writing).save({"text": "It shut on Monday."}, finish=True)
    assert (status_of(unstarted), stored(writing)) == ("open", {"text": "It shut on Monday."})


@pytest.mark.browser
def test_the_way_from_progress_to_a_discarded_pyramid(visit, case, organizer, assessor, rating):
    pyramid = build_pyramid(case, assessor)
    match_peer(case, assessor, "1")
    edit(pyramid, {"scu:4": None})
    call(organizer, "post", f"assignments/{rating.token}/adjudication/")
    page = visit(organizer, "/c/bridge/progress/")
    assert_accessible(page)
    page.locator("section", has_text="Build a pyramid").get_by_role("link").first.click()
    page.get_by_role("link", name="T1-A").click()
    expect(page.get_by_text("Revision in hand")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Discard the work…").click()
    expect(page.get_by_text("must be planned again: 1 summary to match")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Discard the work").click()
    expect(page.get_by_text("Archived", exact=True)).to_be_visible()
    assert status_of(pyramid) == "archived"


def lose(organizer, assignment, to=None):
    """The screen that its assessor has while it is moved or withdrawn."""
    screen, wish = Screen(assignment), {"to": to.pk} if to else {}
    address = "assignments/move/" if to else "assignments/withdraw/"
    assert call(organizer, "post", address, ids=[assignment.token], **wish).status_code == 200
    return screen


def holders(organizer):
    work = read(organizer, "assignments/")["results"]
    return sorted((each["assessor_name"], each["status"]) for each in work)


def test_late_work_that_is_dismissed_counts_nowhere(case, organizer, assessor):
    rating = assign("rate", case, assessor, "1")
    screen = lose(organizer, rating)
    for _ in range(2):
        screen.hand_in(rated(4, 2))
    assert len(read(organizer, f"assignments/{rating.token}/late/")["results"]) == 1
    one, other = (history(organizer, rating) for _ in range(2))
    asked = one.press("Dismiss them…")
    assert asked.press("Dismiss them").notices == ["The late changes are dismissed."]
    assert "gone already" in other.press("Take them").notices[0]
    assert (holders(organizer), scores("readability")) == ([], {})
    assert "Decide" not in Page(organizer, "overview/").text


def test_late_work_is_taken_once_and_beside_that_of_the_new_assessor(
    case, organizer, assessor, second_assessor
):
    rating = assign("rate", case, assessor, "1")
    edit(rating, {"answer:readability": 4})
    screen = lose(organizer, rating, second_assessor)
    Screen(rating, second_assessor).save(rated(1, 1), finish=True)
    screen.hand_in({"answer:responsiveness": 2})
    assert "1 with changes handed in late" in Page(organizer, "progress/").text
    [late] = read(organizer, f"assignments/{rating.token}/late/")["results"]
    address = f"assignments/{rating.token}/late/{late['id']}/"
    assert call(organizer, "post", address).json()["status"] == "done"
    assert call(organizer, "post", address).status_code == 404
    assert (scores("readability"), scores("responsiveness")) == ({"1": 2.5}, {"1": 1.5})
    assert holders(organizer) == [("First assessor", "done"), ("Second assessor", "done")]


def test_taking_late_work_leaves_the_other_judge_of_the_item_their_task(
    case, organizer, assessor, second_assessor
):
    assign("rate", case, second_assessor, "1")
    rating = assign("rate", case, assessor, "1", slot=1)
    lose(organizer, rating).hand_in(rated(4, 2))
    history(organizer, rating).press("Take them")
    assert holders(organizer) == [("First assessor", "done"), ("Second assessor", "open")]


def test_late_work_on_a_text_that_has_changed_cannot_be_taken(case, organizer, assessor):
    rating = assign("rate", case, assessor, "1")
    lose(organizer, rating).hand_in(rated(4, 2))
    call(organizer, "patch", f"summaries/{rating.summary_id}/", text="Corrected.")
    after = history(organizer, rating).press("Take them")
    assert after.notices == [
        "These changes were made on material that has changed since, so they cannot be taken."
    ]
    assert holders(organizer) == []
    asked = after.press("Dismiss them…")
    assert asked.press("Dismiss them").notices == ["The late changes are dismissed."]


@pytest.mark.parametrize("noun", ["topics", "peers"])
def test_late_work_on_a_withdrawn_task_waits_for_its_archived_material(
    case, organizer, assessor, second_assessor, noun
):
    edit(assign("rate", case, second_assessor, "1", slot=1), rated(1, 1), finish=True)
    rating = assign("rate", case, assessor, "1")
    lose(organizer, rating).hand_in(rated(4, 2))
    thing = f"{noun}/{rating.topic_id if noun == 'topics' else rating.summary.peer_id}/"
    call(organizer, "delete", thing)
    refused = history(organizer, rating).press("Take them")
    assert refused.notices == ["Bring its topic or peer back first."]
    call(organizer, "post", f"{thing}bring-back/")
    history(organizer, rating).press("Take them")
    assert scores("readability") == {"1": 2.5}


def test_a_late_pyramid_is_taken_once_the_new_builders_work_is_discarded(
    case, organizer, assessor, second_assessor
):
    def scu(label):
        return {"label": label, "contributors": [contributor(FACTS[1], "The")]}

    pyramid = assign("pyramid", case, assessor)
    edit(pyramid, {"scu:1": scu("Online")})
    lose(organizer, pyramid, second_assessor).hand_in({"scu:2": scu("Offline")})
    Screen(pyramid, second_assessor).save({"scu:2": scu("Another's")})
    assert history(organizer, pyramid).press("Take them").notices == [
        "Second assessor has this task now. Discard their work on it first."
    ]
    history(organizer, pyramid).follow("Discard the work…").press("Discard the work").press(
        "Take them"
    )
    assert holders(organizer) == [("First assessor", "done")]
    scus = Screen(assign("match", case, assessor, "1")).item["context"]["pyramid"]["scus"]
    assert [each["label"] for each in scus] == ["Online", "Offline"]


def test_a_late_pyramid_on_a_withdrawn_task_keeps_its_models_in_order(case, organizer, assessor):
    pyramid = assign("pyramid", case, assessor)
    screen = lose(organizer, pyramid)
    screen.hand_in({"scu:1": {"label": "It shut", "contributors": [contributor(FACTS[1], "The")]}})
    taken = history(organizer, pyramid).press("Take them")
    assert taken.notices == ["Taken, as the work of First assessor."]
    shown = Screen(assign("match", case, assessor, "1")).item["context"]["pyramid"]
    assert shown["models"] == screen.item["context"]["models"]


def test_late_marks_on_a_withdrawn_match_are_shown_in_words_and_taken(case, organizer, assessor):
    build_pyramid(case, assessor)
    match = assign("match", case, assessor, "2")
    marks = {"match:3": {"contributors": [contributor(FACTS[3], "Ferries")]}}
    lose(organizer, match).hand_in(marks)
    opened = history(organizer, match)
    assert f"SCU 3: {FACTS[3]} “Ferries”" in opened.text
    opened.press("Take them")
    assert scores("pyramid") == {"2": 0.2222}

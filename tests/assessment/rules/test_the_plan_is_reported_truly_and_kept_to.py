"""One account of the work that is needed, which no page, import or race gets round."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from playwright.sync_api import expect

from assessment.campaigns import invitations, jobs
from assessment.campaigns.models import Campaign, Role, Summary
from assessment.judging import queue
from assessment.results.refresh import refresh
from scoring.errors import InputError
from tests.assessment.exchange.pieces import bring, file
from tests.assessment.judging.workspace.acting import open_item, press, saved, shows, stored
from tests.assessment.rules.doing import (
    API,
    Page,
    Screen,
    amend,
    call,
    plan,
    rate_all,
    rated,
    read,
    scores,
    steps,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, client_of, contributor, edit, member

LATE_RUN = file("late.csv", "topic,set,peer,text", "T1,A,9,It shut.", "T1,B,9,It opened.")


@pytest.fixture
def ratings_only(campaign, assessor, second_assessor):
    """It has 14 summaries to rate."""
    amend(campaign, pyramids=False)
    return campaign


@pytest.fixture
def finished(ratings_only, organizer):
    plan(organizer)
    rate_all(ratings_only)
    return ratings_only


def provisional(campaign, organizer):
    refresh(campaign)
    jobs.run_to_end(campaign)
    return sorted(read(organizer, "results/")["provisional"])


def assert_half_is_missing(campaign, organizer):
    gap = "14 summaries to rate"
    overview = steps(organizer)
    assert overview["Assign the work"] == (False, f"Not assigned yet: {gap}.")
    assert overview["Judge"] == (False, "14 of 28 assignments done.")
    for address in ("plan/", "progress/"):
        assert f"Not assigned yet: {gap}." in Page(organizer, address).text
        assert read(organizer, address)["unassigned"] == {"rate": 14}
    assert provisional(campaign, organizer) == ["readability", "responsiveness"]
    refusal = call(organizer, "post", "releases/")
    assert refusal.status_code == 400 and f"Not assigned: {gap}." in refusal.text


def test_asking_for_a_second_judgment_shows_the_gap_everywhere(finished, organizer):
    assert provisional(finished, organizer) == []
    Page(organizer, "settings/protocol/").press("Save", judgments_per_item="2")
    assert_half_is_missing(finished, organizer)


def test_withdrawing_one_persons_half_shows_the_gap_everywhere(ratings_only, organizer, assessor):
    plan(organizer, judgments_per_item=2)
    theirs = Page(organizer, f"assignments/?assessor={assessor.pk}")
    assert theirs.press("Withdraw…").press("Withdraw").notices == ["Withdrew 14 assignments."]
    rate_all(ratings_only)
    assert_half_is_missing(ratings_only, organizer)


def test_an_import_cannot_put_a_word_limit_on_judged_work(db, tmp_path):
    long = " ".join(["word"] * 30)
    bring(file("runs.csv", "topic,peer,text", f"T1,1,{long}"), slug="bridge", preset="ratings")
    campaign = Campaign.objects.get()
    rater = member(campaign, "Rater", Role.ASSESSOR)
    edit(assign("rate", campaign.cases.get(), rater, "1"), rated(3, 3), finish=True)
    late = tmp_path / "late.csv"
    late.write_text(f"topic,words,peer,text\nT1,20,2,{long}\n")
    reason = "The unlimited length has judged work, so it cannot change."
    with pytest.raises(InputError, match=reason[:-1]):
        call_command("import", "bridge", str(late))
    settings = Page(member(campaign, "Organizer", Role.ORGANIZER), "settings/protocol/")
    assert settings.press("Save", word_limits="20").errors == [reason]
    campaign.refresh_from_db()
    assert campaign.protocol.word_limits == (0,)
    assert list(Summary.objects.values_list("case__words", "text")) == [(0, long)]


def test_a_late_run_does_not_bring_withdrawn_tasks_back(ratings_only, organizer):
    plan(organizer)
    assert call(organizer, "post", "assignments/withdraw/", kind="rate").json() == {"count": 14}
    bring(LATE_RUN, slug="bridge")
    jobs.run_to_end(ratings_only)
    assert [each["peer"] for each in read(organizer, "assignments/")["results"]] == ["9", "9"]
    assert read(organizer, "plan/")["unassigned"] == {"rate": 14}


def test_grading_never_waits_for_a_model_that_nobody_is_to_segment(
    campaign, case, organizer, assessor
):
    def models(kind, field):
        work = campaign.assignments.filter(kind=kind, case=case, archived=False)
        return set(work.values_list(f"{field}__peer__code", flat=True))

    amend(campaign, pyramids=False, questions=(), grading=True)
    plan(organizer)
    edit(campaign.assignments.get(kind="segment", case=case), finish=True)
    peer = f"peers/{campaign.peers.get(code='A').pk}/"
    call(organizer, "delete", peer)
    bring(LATE_RUN, slug="bridge")
    jobs.run_to_end(campaign)
    assert models("grade", "model") == models("segment", "summary") == {"B"}
    call(organizer, "post", "assignments/withdraw/", kind="segment")
    call(organizer, "post", f"{peer}bring-back/")
    assert read(organizer, "plan/")["unassigned"]["segment"] == 2
    plan(organizer)
    assert models("grade", "model") == models("segment", "summary") == {"A", "B"}


def test_whoever_is_given_an_imported_topic_judges_it_anew(ratings_only, organizer, assessor):
    rows = [
        f"T1,{label},{peer},r1,{question},4"
        for label in "AB"
        for peer in "ABCD123"
        for question in ("readability", "responsiveness")
    ]
    bring(file("ratings.csv", "topic,set,peer,assessor,question,value", *rows), slug="bridge")
    given = {"topics": ratings_only.topics.get().pk, "assessor": assessor.pk}
    for count in (14, 0):
        assert Page(organizer, "plan/").press("Give topics", **given).notices == [
            f"Gave 1 topic to First assessor, with {count} new assignments."
        ]
    screen = Screen(assessor.assignments.filter(summary__peer__code="1").order_by("case").first())
    assert screen.item["entries"] == {}
    screen.save(rated(1, 1), finish=True)
    assert scores("readability") == dict.fromkeys("ABCD23", 4) | {"1": 2.5}


def test_a_topic_of_duc_2007_is_judged_anew(db, data):
    call_command("import", "bridge", str(data / "duc2007-main"))
    campaign = Campaign.objects.get()
    organizer = member(campaign, "Organizer", Role.ORGANIZER)
    judge = member(campaign, "Judge", Role.ASSESSOR)
    topic = campaign.topics.get(code="D0701")
    given = Page(organizer, "plan/").press("Give topics", topics=topic.pk, assessor=judge.pk)
    assert given.notices == ["Gave 1 topic to Judge, with 30 new assignments."]
    work = read(judge, "work/")["results"]
    assert sorted((each["kind"], each["status"], each["topic"]) for each in work) == [
        *[("match", "open", topic.pk)] * 13,
        *[("rate", "open", topic.pk)] * 17,
    ]
    item = call(judge, "post", "next/").json()
    assert (item["kind"], item["entries"], item["locked"]) == ("match", {}, "")


@pytest.fixture
def queued(case):
    """Four ratings in the common queue, in its order."""
    return sorted((assign("rate", case, None, peer) for peer in "123A"), key=lambda a: a.position)


def start_working(visit, assessor):
    page = visit(assessor, "/c/bridge/work/")
    page.get_by_role("button", name="Start working").click()
    return page


@pytest.mark.browser
@pytest.mark.parametrize("skipped", [1, 2])
def test_skipped_items_of_the_queue_come_last(visit, assessor, queued, skipped):
    page = start_working(visit, assessor)
    for rating in queued[:skipped]:
        shows(page, rating)
        press(page, "]")
    *earlier, last = queued[skipped:] + queued[:skipped]
    for rating in earlier:
        shows(page, rating)
        press(page, "3", "3")
    shows(page, last)
    assert [saved(page, rating) for rating in earlier] == [rated(3, 3)] * 3


@pytest.mark.browser
def test_an_item_is_handed_back_until_it_is_begun(visit, assessor, second_assessor, queued):
    page = start_working(visit, assessor)
    shows(page, queued[0])
    assert_accessible(page)
    hand_back = page.get_by_role("button", name="Hand back")
    hand_back.click()
    shows(page, queued[1])
    assert call(second_assessor, "post", "next/").json()["id"] == str(queued[0].token)
    press(page, "3")
    expect(hand_back).to_be_hidden()
    saved(page, queued[1])
    assert (
        call(assessor, "post", f"/api/assignments/{queued[1].token}/hand-back/").status_code == 400
    )


def test_unstarted_items_return_to_the_queue_by_themselves(
    campaign, assessor, second_assessor, queued
):
    def take(person, held):
        answer = call(person, "post", "next/", skip=held)
        return [answer.json()["id"]] if answer.status_code == 200 else []

    def let_pass(time):
        campaign.assignments.update(taken_at=F("taken_at") - time)

    held = []
    for _ in queued:
        held += take(assessor, held)
    Screen(queued[0], assessor).save({"answer:readability": 3})
    Screen(queued[1], assessor).save({"flag": "Odd"})
    let_pass(queue.LOAN - timedelta(minutes=5))
    assert take(second_assessor, []) == []
    let_pass(timedelta(minutes=5))
    assert "There is work in the common queue" in Page(second_assessor, "work/").text
    taken = []
    for _ in queued:
        taken += take(second_assessor, taken)
    assert taken == held[1:]


@pytest.mark.parametrize(("judged", "work"), [(None, 0), ("on", 2)])
def test_late_reference_peers_are_judged_only_if_that_is_asked(finished, organizer, judged, work):
    Page(organizer, "reference-peers/").press("Save", summarizers="lead", judged=judged)
    jobs.run_to_end(finished)
    assert provisional(finished, organizer) == (["readability", "responsiveness"] if work else [])
    assert steps(organizer)["Judge"] == (not work, f"14 of {14 + work} assignments done.")
    assert scores("rouge-2").keys() - scores("readability").keys() == {"lead"}


def test_adjudications_and_a_pyramid_taken_over_are_counted_apart(
    campaign, case, organizer, assessor
):
    build_pyramid(case, assessor)
    rating = assign("rate", case, assessor, "1")
    edit(rating, rated(3, 3), finish=True)
    before = read(organizer, "progress/")["tasks"], steps(organizer)
    assert call(organizer, "post", f"assignments/{rating.token}/adjudication/").status_code == 200
    Page(organizer, f"cases/{case.pk}/").press("Take over and revise")
    board = read(organizer, "progress/")
    assert (board["tasks"], steps(organizer)) == before
    assert [(each["name"], each["done"]) for each in board["assessors"]] == [("First assessor", 2)]
    listed = Page(organizer, "progress/").follow("2 adjudications")
    assert listed.text.startswith("2 assignments")


def test_what_is_over_a_limit_is_refused_and_the_limit_stated(case, assessor):
    rating, pyramid = assign("rate", case, assessor, "1"), assign("pyramid", case, assessor)
    marked = contributor(FACTS[1], "bridge")
    scu = {"label": "It shut", "contributors": [marked]}
    wordy, huge = (
        scu | {"contributors": [marked | {"comment": "x" * size}]} for size in (10_001, 2_000_000)
    )
    for assignment, entries, limit in [
        (rating, {"answer:readability": 2.5}, "from 1 to 5, in whole numbers"),
        (pyramid, {"scu:1": wordy}, "10,000 characters at most"),
        (pyramid, {f"scu:{n + 1}": scu for n in range(20_000)}, "2,000 entries at most"),
        (pyramid, {"scu:1": huge}, "2 MB at most"),
    ]:
        refusal = Screen(assignment).send(entries)
        assert (refusal.status_code, stored(assignment)) == (400, {})
        assert limit in refusal.text


def three_at_once(person, address, body):
    together = Barrier(3)

    def send(browser):
        together.wait()
        try:
            return browser.post(API + address, body, content_type="application/json")
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(send, [client_of(person) for _ in range(3)]))


def test_of_three_plans_at_once_one_takes_effect(transactional_db, ratings_only, organizer):
    added = [answer.json()["added"] for answer in three_at_once(organizer, "plan/", {})]
    assert sorted(added, key=len) == [{}, {}, {"rate": 14}]
    assert ratings_only.assignments.count() == 14


def test_of_three_invitations_at_once_one_stays_open(transactional_db, campaign, organizer):
    body = {"role": "assessor", "people": [{"email": "new@example.org"}]}
    answers = three_at_once(organizer, "invitations/", body)
    assert [answer.status_code for answer in answers] == [201] * 3
    assert [each.email for each in invitations.unused(campaign)] == ["new@example.org"]


@pytest.mark.browser
@pytest.mark.parametrize("action", ["withdraw", "move"])
def test_an_organizer_takes_what_was_done_offline_on_a_task_that_went(
    visit, case, organizer, assessor, second_assessor, action
):
    rating = assign("rate", case, assessor, "1")
    page = open_item(visit, rating)
    for address in ("**/changes/", "**/next/"):
        page.route(address, lambda route: route.abort())
    press(page, "4", "2")
    expect(page.locator("#save-state")).to_have_text("Offline: 2 changes waiting")
    wish = {"to": second_assessor.pk} if action == "move" else {}
    assert call(organizer, "post", f"assignments/{action}/", **wish).status_code == 200
    page.unroute("**/changes/")
    dialog = page.get_by_role("dialog", name="This task is no longer yours")
    expect(dialog).to_contain_text("These changes have gone to the organizer")
    # The news that no work is left does not take the dialog away.
    with page.expect_response("**/next/"):
        page.unroute("**/next/")
    assert_accessible(page)
    dialog.get_by_role("button", name="OK").click()
    expect(page.get_by_text("Not saved")).to_have_count(0)
    assert scores("readability") == {}

    page = visit(organizer, "/c/bridge/overview/")
    page.get_by_role("link", name="Decide").click()
    page.get_by_role("link", name="T1-A, peer 1").click()
    late = page.locator("form", has_text="Handed in late by First assessor")
    expect(late.get_by_role("listitem")).to_have_text(
        ["Readability 4 (Good)", "Overall responsiveness 2 (Poor)"]
    )
    assert_accessible(page)
    page.get_by_role("button", name="Take them").click()
    expect(page.get_by_text("Taken, as the work of First assessor.")).to_be_visible()
    assert (scores("readability"), scores("responsiveness")) == ({"1": 4}, {"1": 2})
    work = read(organizer, "assignments/")["results"]
    assert [(each["assessor"], each["status"]) for each in work] == [(assessor.pk, "done")]


def test_whoever_finds_the_queue_empty_hears_that_items_may_come_back(
    campaign, assessor, second_assessor, queued
):
    held = []
    while taken := queue.next_for(campaign, assessor, skip=held):
        held.append(taken.token)
    home = client_of(second_assessor).get("/c/bridge/work/").text
    assert "Others hold the last items" in home and "All your work is done" not in home

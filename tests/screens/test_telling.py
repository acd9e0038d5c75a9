"""What a page says is true and in view, and what cannot be undone asks first."""

import json
from itertools import islice

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html
from playwright.sync_api import expect

from assessment.campaigns import jobs
from assessment.campaigns.contents import complete_topic
from assessment.campaigns.models import Role, Summary
from assessment.exchange.importing.actions import import_files
from assessment.judging import queue
from assessment.judging.models import Purpose
from assessment.judging.workspace.api import _place
from assessment.planning import moving, selection, tracking
from assessment.planning.planner import plan, set_options
from assessment.results.models import Release
from assessment.results.releases.actions import make_release
from scoring.formats.files import File
from tests.assessment.judging.workspace.acting import open_item, press, shows, stored
from tests.assessment.planning.test_planning import add_run
from tests.browser import assert_accessible
from tests.cast import (
    MODELS,
    SYSTEMS,
    assign,
    build_pyramid,
    client_of,
    edit,
    make_campaign,
    member,
)

RATED = {"answer:readability": 4, "answer:responsiveness": 2}


def page_of(person, address):
    return html.fromstring(client_of(person).get(address).text)


def words(page):
    return " ".join(page.text_content().split())


def item(assignment):
    return client_of(assignment.assessor).get(f"/api/assignments/{assignment.token}/").json()


@pytest.mark.browser
def test_a_release_says_what_it_reveals_asks_once_and_happens_once(visit, campaign, organizer):
    page, stale = (visit(organizer, "/c/bridge/releases/") for _ in range(2))
    page.get_by_label("Reveal the model summaries").check()
    with page.expect_request(lambda request: request.method == "POST") as posted:
        press(page, "Enter")
        page.get_by_label("Note to the teams").fill("First.")
        page.get_by_role("button", name="Release to the teams").dblclick()
    assert "note=First." in posted.value.post_data
    for told in ("will see the model summaries", "only as numbers", "cannot be taken back"):
        expect(page.get_by_role("main")).to_contain_text(told)
    assert_accessible(page)
    stale.get_by_label("Note to the teams").fill("Also first.")
    stale.get_by_role("button", name="Release to the teams").click()
    expect(stale.get_by_role("heading", name="Give release 1")).to_be_visible()
    assert not Release.objects.exists()

    page.get_by_role("button", name="Release them anyway").dblclick()
    expect(page.get_by_text("Not out yet")).to_be_visible()
    jobs.run_to_end(campaign)
    stale.get_by_role("button", name="Release them anyway").click()
    expect(stale.get_by_text("Release 1 is out already")).to_be_visible()
    [release] = Release.objects.all()
    assert release.published_at and release.reveal_models and release.note == "First."


def test_restoring_asks_first_and_only_restores_over_what_was_seen(organizer, ratings):
    rating, browser = ratings[0], client_of(organizer)
    edit(rating, RATED, finish=True)
    address = f"/c/bridge/assignments/{rating.token}/history/"
    asked = html.fromstring(browser.post(address, {"revision": 0}).text)
    assert "An empty draft" in words(asked) and stored(rating) == RATED
    edit(rating, {"answer:readability": 5})
    confirmed = dict(asked.forms[-1].form_values())
    assert "has changed" in browser.post(address, confirmed, follow=True).text
    asked = html.fromstring(browser.post(address, {"revision": 0}).text)
    browser.post(address, dict(asked.forms[-1].form_values()))
    assert stored(rating) == {}


def test_my_work_names_no_topic_that_has_blind_questions_open(case, assessor, ratings):
    def home():
        return page_of(assessor, "/c/bridge/work/").find(".//main")

    assert "T1" not in words(home()) + str(home().xpath("//@aria-label | //@title | //@href"))
    assert "Your 1st topic" in words(home())
    edit(ratings[0], RATED, finish=True)
    edit(ratings[0], {"answer:readability": None})
    assert "not finished a revision" in words(home()) and "T1" not in words(home())
    edit(ratings[0], {"answer:readability": 3})
    assert [item(rating)["blind"] for rating in ratings] == [False, True, True]
    rows = home().xpath("//table[@class='review-list']/tbody/tr")
    assert ["T1" in words(row) for row in rows] == [True, False, False]
    assert words(home()).count("T1") == 2
    for rating in ratings[1:]:
        edit(rating, {"answer:readability": 3})
    assert "Your 1st topic" not in words(home()) and words(home()).count("T1") == 5


@pytest.mark.parametrize(("size", "topics"), [(1, 24), (2, 24), (3, 16), (7, 8), (12, 4), (30, 2)])
def test_a_hidden_repeat_comes_like_any_other_item_of_its_set(db, size, topics):
    campaign = make_campaign(preset="ratings", topics=topics)
    Summary.objects.all().delete()
    for number in range(size):
        add_run(campaign, f"run {number}")
    only = member(campaign, "Only assessor", Role.ASSESSOR)
    set_options(campaign, repeats=0.25)
    plan(campaign)
    line = list(queue.work_of(campaign, only))
    items = [one.item for one in line]
    repeats = [at for at, one in enumerate(line) if one.purpose == Purpose.REPEAT]
    assert len(repeats) == size * topics // 4
    assert all(at - items.index(items[at]) > 10 for at in repeats)

    visits, places = [], iter(_place(one) for one in line)
    for number, count in places:
        rest = list(islice(places, count - 1))
        assert [[number, count], *rest] == [[n + 1, count] for n in range(count)]
        at = sum(map(len, visits))
        visits.append(line[at : at + count])
    assert all(len({one.case_id for one in visit}) == 1 for visit in visits)
    if size > 1:
        assert all(Purpose.REGULAR in {one.purpose for one in visit} for visit in visits)
        assert len(visits) == topics * (2 if size <= 12 else 1)
    assert plan(campaign).added == {} and list(queue.work_of(campaign, only)) == line


def test_a_writer_who_can_see_the_other_models_cannot_edit_their_own(case, assessor):
    def change(text):
        address = f"/api/assignments/{writing.token}/changes/"
        body = {"key": f"{len(text):032}", "base": item(writing)["revision"], "finish": True}
        body["entries"] = {"text": text}
        return client_of(assessor).post(address, body, "application/json")

    writing = assign("write", case, assessor)
    assert [change(text).status_code for text in ("It shut.", "It shut down.")] == [200, 200]
    assert item(assign("pyramid", case, assessor))["context"]["models"]
    assert "other people's summaries" in change("As the others have it.").json()["detail"]
    assert stored(writing) == {"text": "It shut down."}


@pytest.mark.browser
def test_builder_and_reviewer_each_see_the_state_and_what_changed(
    visit, case, assessor, second_assessor
):
    pyramid = build_pyramid(case, assessor)
    review = assign("review", case, second_assessor)
    edit(review, {"approved": False, "comment": "Drop SCU 4."}, finish=True)
    home = visit(assessor, "/c/bridge/work/")
    expect(home.get_by_role("row", name="Build a pyramid T1")).to_contain_text("Sent back")
    assert_accessible(home)
    assert "With the builder" in words(page_of(second_assessor, "/c/bridge/work/"))

    edit(pyramid, {"scu:4": None}, finish=True)
    assert "Back from the builder" in words(page_of(second_assessor, "/c/bridge/work/"))
    page = open_item(visit, review)
    expect(page.locator(".remarks")).to_contain_text("Gone: SCU 4.")
    expect(page.locator(".remarks")).to_contain_text("You wrote: Drop SCU 4.")
    expect(page.get_by_role("button", name="Send back")).to_have_attribute("aria-pressed", "false")
    assert_accessible(page)

    edit(review, {"approved": True, "comment": "Mind the label of 2."}, finish=True)
    home.reload()
    home.locator("summary", has_text="Approved, with a comment").click()
    expect(home.get_by_text("Mind the label of 2.")).to_be_visible()
    home.get_by_role("link", name="Open it").click()
    expect(home.locator(".remarks")).to_contain_text("Mind the label of 2.")


@pytest.mark.browser
def test_previous_leads_back_through_earlier_work_after_going_on(visit, assessor, ratings):
    for rating in ratings[:2]:
        edit(rating, RATED, finish=True)
    page = visit(assessor, "/c/bridge/work/")
    page.get_by_role("button", name="Go on where I stopped").click()
    for key, reached in ("", 2), ("[", 1), ("[", 0), ("[", 0), ("Control+Enter", 2), ("[", 0):
        press(page, *filter(None, [key]))
        shows(page, ratings[reached])


@pytest.mark.browser
def test_without_a_limit_the_writer_sees_none(visit, case, assessor):
    case.words = 0
    case.save()
    page = open_item(visit, assign("write", case, assessor))
    page.keyboard.type("It shut")
    expect(page.locator("[data-part=count]")).to_have_text("2 words")


def test_a_move_says_beforehand_how_many_will_move(case, organizer, assessor, second_assessor):
    for peer in SYSTEMS:
        assign("rate", case, assessor, peer)
    for peer in "12":
        assign("rate", case, second_assessor, peer, slot=1)
    address, form = f"/c/bridge/assignments/?assessor={assessor.pk}", {"to": second_assessor.pk}
    asked = html.fromstring(client_of(organizer).post(address, form).text)
    assert "Move 1 assignment to Second assessor?" in words(asked) and "2 would stay" in words(
        asked
    )
    done = client_of(organizer).post(address, dict(asked.forms[-1].form_values()), follow=True)
    assert "Moved 1 assignment" in done.text
    asked = html.fromstring(client_of(organizer).post(address, form).text)
    assert "Move 0" in words(asked) and not asked.xpath("//main//button")


@pytest.mark.browser
def test_a_resolved_flag_is_no_longer_called_flagged(visit, assessor, ratings):
    edit(ratings[0], {"flag": "Cut off"})
    selection.resolve_flag(ratings[0], "Cut off")
    assert "Flag resolved" in words(page_of(assessor, "/c/bridge/work/"))
    assert "None of your work" in words(page_of(assessor, "/c/bridge/work/?flagged=on"))
    page = open_item(visit, ratings[0])
    page.get_by_role("button", name="Flag resolved").click()
    page.keyboard.type("Still!\n")
    expect(page.get_by_role("button", name="Flagged")).to_be_visible()


def test_inherited_work_makes_nobody_active(campaign, ratings, second_assessor):
    def last_active():
        [pace] = tracking.dashboard(campaign).assessors
        return pace.last_active

    edit(ratings[0], {"answer:readability": 3})
    moving.move(campaign, campaign.assignments.all(), second_assessor)
    assert last_active() is None
    edit(ratings[0], {"answer:readability": 2})
    assert last_active() == ratings[0].changed_at


def test_deleting_names_the_uploaded_scores_that_go(campaign, organizer):
    rows = "".join(f"T1,{label},100,{peer},outside,0.5\n" for label in "AB" for peer in SYSTEMS)
    import_files(
        "bridge", [File("scores.csv", f"topic,set,words,peer,metric,value\n{rows}".encode())]
    )
    make_release(campaign, preview=True)
    jobs.run_to_end(campaign)
    topic, peer = campaign.topics.get(), campaign.peers.get(code="1")
    assert "6 uploaded scores" in words(page_of(organizer, f"/c/bridge/topics/{topic.pk}/remove/"))
    assert "2 uploaded scores" in words(page_of(organizer, f"/c/bridge/peers/{peer.pk}/remove/"))


def test_the_number_of_judgments_is_under_no_fold(organizer):
    [field] = page_of(organizer, "/c/bridge/plan/").xpath("//input[@name='judgments_per_item']")
    assert not field.xpath("ancestor::details")


def test_every_count_on_quality_leads_to_the_work_behind_it(
    case, organizer, assessor, second_assessor
):
    case.summaries.filter(peer__code__in="12").update(text="The same.")
    for peer in "12":
        edit(assign("rate", case, assessor, peer), RATED, finish=True)
    edit(assign("rate", case, assessor, "1", purpose=Purpose.REPEAT), RATED, finish=True)
    edit(assign("rate", case, second_assessor, "1", slot=1), RATED, finish=True)
    quality = page_of(organizer, "/c/bridge/quality/")
    cells = [cell for cell in quality.xpath("//td") if words(cell).isdigit() and words(cell) != "0"]
    assert len(cells) == 8 and all(cell.xpath("a") for cell in cells)
    for address in set(quality.xpath("//td//a/@href")):
        assert page_of(organizer, address).xpath("//tbody/tr"), address


def test_our_summaries_shows_the_metrics_that_they_have(campaign, case, assessor, team_member):
    others = "".join(f"T1,A,100,2,empty-{number},0.5\n" for number in range(4))
    import_files("bridge", [File("s.csv", f"topic,set,words,peer,metric,value\n{others}".encode())])
    build_pyramid(case, assessor)
    for peer in [*MODELS, "2", "3"]:
        edit(assign("rate", case, assessor, peer), RATED, finish=True)
    make_release(campaign, confirm=True)
    jobs.run_to_end(campaign)
    table = page_of(team_member, "/c/bridge/team-results/summaries/")
    assert "rouge-2" in [words(heading) for heading in table.xpath("//thead//th")]
    assert "–" not in [words(cell) for cell in table.xpath("//tbody//td")]


def test_a_run_need_not_summarize_a_topic_without_documents(campaign, organizer):
    def check(*topics):
        rows = [{"topic": t, "set": label, "text": "Words."} for t in topics for label in "AB"]
        file = SimpleUploadedFile("run.jsonl", "\n".join(map(json.dumps, rows)).encode())
        return client_of(organizer).post("/api/campaigns/bridge/runs/check/", {"file": file})

    complete_topic(campaign.topics.create(code="Empty"))
    assert [check("T1").status_code, check("T1", "Empty").status_code] == [200, 200]
    assert "T1-A at 100 words is missing" in check("Empty").text

"""Every screen on an upright tablet, and rating on a phone, by finger alone."""

import time

import pytest
from playwright.sync_api import expect

from assessment.campaigns.protocol import Question
from assessment.judging.assignments import new_assignment
from assessment.judging.models import Status
from tests.assessment.judging.workspace.acting import (
    answers,
    ask_about,
    corners,
    open_item,
    quotes,
    saved,
    selected,
    shows,
    slide,
    stored,
    stroke,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, edit, make_campaign

pytestmark = pytest.mark.browser
TOUCH = {"has_touch": True, "is_mobile": True}
TABLET = TOUCH | {"viewport": {"width": 768, "height": 1024}}
PHONE = TOUCH | {"viewport": {"width": 360, "height": 640}}
RIGHT_EDGE = "it => it.getBoundingClientRect().right"
BEYOND_THE_EDGE = """() => [...document.querySelectorAll(".workspace :is(button, input, textarea)")]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth)
    .map(each => each.outerHTML)"""


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).first.tap()


def assert_fits(page):
    assert page.evaluate("innerWidth") == page.viewport_size["width"]
    assert page.evaluate(BEYOND_THE_EDGE) == []


def test_a_pyramid_is_built_and_reviewed_by_finger(visit, case, assessor, second_assessor):
    pyramid = assign("pyramid", case, assessor)
    page = open_item(visit, pyramid, **TABLET)
    models = page.locator(".text").all_text_contents()
    slide(page, "harbour bridge closed", "Model 1")
    tap(page, "New SCU")
    slide(page, "bridge closed on Monday", "Model 2")
    tap(page, "harbour bridge closed", "option")
    assert quotes(saved(page, pyramid)["scu:1"], *models) == [
        ["harbour bridge closed"],
        ["bridge closed on Monday"],
    ]
    assert_fits(page)
    assert_accessible(page)
    tap(page, "Finish")
    tap(page, "Finish anyway")
    page.wait_for_url("**/work/")
    review = assign("review", case, second_assessor)
    page = open_item(visit, review, **TABLET)
    tap(page, "Approve")
    assert saved(page, review) == {"approved": True}
    assert_fits(page)


def test_an_scu_moves_within_its_weight_by_finger(visit, case, assessor):
    page = open_item(visit, assign("pyramid", case, assessor), **TABLET)
    for words in ("harbour bridge", "closed on Monday"):
        slide(page, words, "Model 1")
        tap(page, "New SCU")
    tap(page, "Move up")
    expect(page.get_by_role("option")).to_contain_text(["closed on Monday", "harbour bridge"])
    tap(page, "Move down")
    expect(page.get_by_role("option")).to_contain_text(["harbour bridge", "closed on Monday"])


def test_a_finger_selects_sideways_taps_a_sentence_and_scrolls_downwards(visit, matching):
    match = matching(" ".join(FACTS.values()) + " It rained." * 150)
    page = open_item(visit, match, **TABLET)
    words = f"Monday. {FACTS[2]} Ferries"
    slide(page, words)
    assert selected(page) == words
    tap(page, f"2 {FACTS[2]}", "option")
    page.touchscreen.tap(*corners(page, "March")[0])
    assert selected(page) == FACTS[4]
    page.touchscreen.tap(*corners(page, "Repairs")[0])
    assert selected(page) == ""
    x, y = corners(page, "harbour")[0]
    stroke(page, *[(x, y + 200 - 30 * step) for step in range(6)])
    page.wait_for_function("document.querySelector('.peer .scrolls').scrollTop > 50")
    assert selected(page) == ""
    assert quotes(saved(page, match)["match:2"], match.summary.text) == [[words]]
    assert_fits(page)


def test_a_model_is_segmented_and_a_peer_graded_by_finger(visit, case, assessor):
    segmenting = assign("segment", case, assessor, "D")
    page = open_item(visit, segmenting, **TABLET)
    page.touchscreen.tap(*corners(page, "on Monday", "Model summary")[0])
    assert len(saved(page, segmenting)["units"]) == 2
    assert_fits(page)
    edit(segmenting, finish=True)
    grading = assign("grade", case, assessor, "1", "D")
    page = open_item(visit, grading, **TABLET)
    for name in ("4 All", "2 Some", "0 None", f"1 {FACTS[1]}", "4 All"):
        assert_fits(page)
        tap(page, name)
    assert saved(page, grading)["unit:1"] == {"grade": 4, "peer_units": [1]}


def test_a_document_and_its_headline_have_room_on_a_tablet(visit, campaign, case, assessor):
    campaign.documents.update(headline="Harbour bridge closed after inspectors find cracks")
    writing = assign("write", case, assessor)
    other = make_campaign("other")
    other.memberships.create(person=assessor, role="assessor")
    developing = new_assignment("topic", other.topics.get(), status="open", assessor=assessor)
    developing.save()
    for assignment in (writing, developing):
        page = open_item(visit, assignment, **TABLET)
        expect(page.locator("#screen .leaf")).to_contain_text(FACTS[4])
        assert page.locator("#screen .leaf .reading").bounding_box()["width"] > 450
        assert page.locator("#screen .leaf h3").bounding_box()["height"] < 50
        assert_fits(page)


def test_rating_works_on_a_phone_and_a_double_tap_acts_once(visit, campaign, ratings):
    hundred = Question("hundred", "Hundred", low=0, high=100)
    ask_about(campaign, *campaign.protocol.questions, hundred)
    ratings[0].summary.text = " ".join([*FACTS.values()] * 8)
    ratings[0].summary.save()
    page = open_item(visit, ratings[0], **PHONE)
    assert_fits(page)
    assert_accessible(page)
    assert page.get_by_role("group", name="Summary").bounding_box()["height"] > 180
    for answer in page.locator(".points button").all():
        expect(answer).to_be_in_viewport(ratio=0.99)
    tap(page, "4 Good")
    tap(page, "2 Poor")
    tap(page, "Hundred", "slider")
    tap(page, "Answer")
    shows(page, ratings[1])
    assert answers(saved(page, ratings[0])) == [50, 4, 2]
    assert ratings[0].status == Status.DONE and stored(ratings[1]) == {}

    home = visit(ratings[0].assessor, "/c/bridge/work/", **PHONE)
    assert home.get_by_role("button", name="Open Rate").evaluate(RIGHT_EDGE) < 344

    box = page.get_by_role("button", name="Skip").bounding_box()
    session, now = page.context.new_cdp_session(page), time.time()
    finger = [{"x": box["x"] + 10, "y": box["y"] + 10}]
    for step, (kind, points) in enumerate([("touchStart", finger), ("touchEnd", [])] * 2):
        touch = {"type": kind, "touchPoints": points, "timestamp": now + step * 0.06}
        session.send("Input.dispatchTouchEvent", touch)
        shows(page, ratings[2 if step else 1])
    tap(page, "5 Very Good")
    assert saved(page, ratings[2]) == {"answer:readability": 5}

"""Text is shown as it was written, and what must be hidden is."""

import textwrap
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from assessment.campaigns.protocol import Question
from scoring.text import word_count
from tests.assessment.judging.workspace.acting import ask_about, open_item, press, saved
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, edit

pytestmark = pytest.mark.browser
LINES = {
    "Summary:": "ltr",
    "- Closed": "ltr",
    "  - Cables": "ltr",
    "    indented": "ltr",
    "הגשר נסגר ביום שני.": "rtl",
    "BBC: أغلق الجسر يوم الاثنين.": "rtl",
    "The word גשר means bridge.": "ltr",
}
WRITTEN = "\n".join(LINES)
# Where each of some lines begins and ends, once its indent is skipped.
PLACES = """(element, lines) => lines.map(line => {
    const box = at => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (at >= walker.nextNode().length) at -= walker.currentNode.length;
        const range = new Range();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        return range.getBoundingClientRect();
    };
    const start = element.textContent.indexOf(line.trim());
    return {x: box(start).x, y: box(start).y, end: box(start + line.trim().length - 1).x};
})"""


def assert_as_written(text):
    expect(text).to_contain_text("Cables")
    places = text.evaluate(PLACES, list(LINES))
    assert all(one["y"] + 10 < other["y"] for one, other in pairwise(places))
    assert places[0]["x"] == pytest.approx(places[1]["x"], abs=1)
    assert places[2]["x"] > places[1]["x"] + 8 and places[3]["x"] > places[0]["x"] + 8
    assert ["ltr" if it["x"] < it["end"] else "rtl" for it in places] == list(LINES.values())


def test_indents_breaks_and_directions_are_kept_on_every_screen(visit, case, organizer, matching):
    match = matching(WRITTEN)
    case.campaign.documents.update(text=f"{WRITTEN}\n\nThe end.")
    page = open_item(visit, match)
    assert_as_written(page.locator(".peer .text"))
    press(page, "d")
    assert_as_written(page.locator("#documents .reading"))
    page = open_item(visit, assign("rate", case, match.assessor, "1"))
    assert_as_written(page.locator("#screen .reading"))
    page = visit(organizer, f"/c/bridge/summaries/{match.summary_id}/")
    assert_as_written(page.locator(".reading").first)


def test_text_that_was_only_wrapped_flows_but_sentences_on_lines_do_not(visit, ratings):
    wrapped = textwrap.fill(" ".join([*FACTS.values()] * 3), 66)
    listed = "\n".join([f"{FACTS[1]} {FACTS[3]}"] * 4)
    for rating, text, paragraphs in (ratings[0], wrapped, 1), (ratings[1], listed, 4):
        rating.summary.text = text
        rating.summary.save()
        page = open_item(visit, rating)
        expect(page.locator("#screen .reading .paragraph")).to_have_count(paragraphs)
        assert page.locator("#screen .reading").text_content() == text


def test_nothing_of_the_topic_shows_before_the_blind_answers_are_in(visit, case, assessor, ratings):
    def shown():
        return page.title() + page.locator("body").inner_text()

    page = open_item(visit, ratings[0])
    press(page, "ArrowRight")
    page.get_by_role("button", name="Overall responsiveness").click()
    expect(page.locator("#message")).to_contain_text("First answer")
    assert "T1" not in shown() and "Follow the" not in shown()
    press(page, "3")
    assert "T1" in page.title() and "Follow the" in shown()
    press(page, "Control+z")
    assert "T1" not in shown() and "Follow the" not in shown()

    edit(assign("segment", case, assessor, "A"), finish=True)
    waiting = assign("grade", case, assessor, "2", "B")
    page = open_item(visit, waiting)
    assert waiting.status == "waiting" and "T1" not in shown() and "Follow the" not in shown()
    page = open_item(visit, assign("grade", case, assessor, "3", "A"))
    press(page, "ArrowDown", "ArrowDown", "4", *["ArrowDown"] * 3)
    assert not [it for it in ("T1", "Follow the", FACTS[4]) if it in shown()]
    press(page, "4", "4", "4")
    assert all(it in shown() for it in ("T1", "Follow the", FACTS[4]))


def test_a_scale_around_zero_shows_all_its_labels(visit, campaign, ratings):
    labels = ("Much worse", "Worse", "Same", "Better", "Much better")
    ask_about(campaign, Question("shift", "Shift", low=-2, high=2, labels=labels))
    page = open_item(visit, ratings[0])
    expect(page.locator(".points button")).to_contain_text(list(labels))
    assert_accessible(page)
    press(page, "-", "1", "Enter")
    assert saved(page, ratings[0]) == {"answer:shift": -1}


def test_the_writer_is_told_what_counts_and_the_server_counts_alike(visit, case, assessor):
    writing = assign("write", case, assessor)
    page = open_item(visit, writing)
    for text in ("“大桥”关闭。BBC说 it's shut — ปิดแล้ว 橋がとじたー 다리", "大桥周一关闭。" * 320):
        page.get_by_label("Your summary").fill(text)
        expect(page.get_by_text(f"{word_count(text)} of 100 words")).to_be_visible()
    expect(page.get_by_text("each character counts as a word")).to_be_visible()
    press(page, "Control+Enter")
    expect(page.locator("#message")).to_contain_text("1920")
    assert saved(page, writing) and writing.status == "open"


def test_a_long_review_keeps_its_lines_and_folds_away(visit, case, assessor, second_assessor):
    pyramid = build_pyramid(case, assessor)
    comment = "\n".join(f"Look at SCU {number} again" for number in range(22))
    edit(assign("review", case, second_assessor), {"approved": False, "comment": comment}, True)
    page = open_item(visit, pyramid)
    models = page.locator(".models")
    expect(page.locator(".remarks .paragraph")).to_have_count(22)
    height = models.bounding_box()["height"]
    assert height > 250
    assert_accessible(page)
    page.get_by_text("The reviewer sent this back").click()
    assert models.bounding_box()["height"] > height + 40

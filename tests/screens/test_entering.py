"""Whatever is entered is kept, and a press acts once, on what was in view."""

import pytest
from playwright.sync_api import expect

from assessment.campaigns.protocol import Question
from assessment.judging.models import Status
from tests.assessment.judging.workspace.acting import (
    answers,
    ask_about,
    drag,
    open_item,
    pick,
    press,
    quotes,
    saved,
    shows,
    stored,
)
from tests.cast import FACTS, FILLER, assign, build_pyramid, edit, match_peer

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name).first


def type_and_reload(page, text):
    expect(page.locator("dialog textarea")).to_be_focused()
    page.keyboard.type(text)
    page.reload()
    expect(page.locator("#screen[data-item]")).to_be_visible()


def test_every_comment_outlasts_a_reload_in_the_middle_of_typing(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    match = match_peer(case, assessor, "1")
    page = open_item(visit, match)
    press(page, "f")
    type_and_reload(page, "Cut off")
    for choice, text in ("Comment on the match", "Loosely"), ("Comment", "Only half"):
        page.get_by_title("Change this contributor").first.click()
        page.get_by_role("button", name=choice, exact=True).click()
        type_and_reload(page, text)
    entries = saved(page, match)
    assert (entries["flag"], entries["match:1"]["comment"]) == ("Cut off", "Loosely")
    assert entries["match:1"]["contributors"][0]["comment"] == "Only half"

    page = open_item(visit, pyramid)
    pick(page, FACTS[4])
    press(page, "c")
    type_and_reload(page, "Vague")
    pick(page, FACTS[4])
    page.get_by_title("Change this contributor").click()
    page.get_by_role("dialog").get_by_role("button", name="Comment").click()
    type_and_reload(page, "Implied")
    scu = saved(page, pyramid)["scu:4"]
    assert (scu["comment"], scu["contributors"][0]["comment"]) == ("Vague", "Implied")


def test_a_moved_slider_and_a_typed_number_are_stored_without_enter(visit, campaign, ratings):
    ask_about(campaign, Question("hundred", "Hundred", low=0, high=100))
    edit(ratings[0], {"answer:hundred": 20}, finish=True)
    page = open_item(visit, ratings[0])
    page.keyboard.type("73")
    page.reload()
    expect(page.get_by_role("spinbutton")).to_have_value("73")
    assert saved(page, ratings[0]) == {"answer:hundred": 73}
    box = page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    button(page, "Skip").click()
    shows(page, ratings[1])
    assert saved(page, ratings[0]) == {"answer:hundred": 100}
    assert ratings[0].status == Status.DONE


def test_a_rejected_suggestion_keeps_its_sentence_in_hand_and_stays_rejected(visit, matching):
    match = matching()
    page = open_item(visit, match)
    offers = page.get_by_role("group", name="Suggested matches").locator(".offer")
    expect(offers).to_contain_text([FACTS[1]])
    press(page, "q", "1")
    [(key, entry)] = saved(page, match).items()
    assert key != "match:1" and entry["contributors"][0]["parts"][0]["end"] <= len(FACTS[1])
    elsewhere = open_item(visit, match)
    offers = elsewhere.get_by_role("group", name="Suggested matches").locator(".offer")
    expect(offers).to_contain_text([FACTS[2]])
    press(elsewhere, "k")
    expect(offers).to_have_class("offer rejected")

    elsewhere.route("**/rejections/", lambda route: route.abort())
    press(elsewhere, "q")
    expect(elsewhere.locator("#save-state")).to_contain_text("Offline")
    elsewhere.reload()
    expect(offers).to_contain_text([FACTS[1]])
    expect(offers).not_to_have_class("offer rejected")
    elsewhere.unroute("**/rejections/")
    assert saved(elsewhere, match) and not match.rejections.exists()


def test_a_double_click_answers_finishes_and_accepts_once(visit, case, assessor, ratings, matching):
    page = open_item(visit, ratings[0])
    button(page, "4 Good").dblclick()
    button(page, "2 Poor").dblclick()
    shows(page, ratings[1])
    assert answers(saved(page, ratings[0])) == [4, 2] and stored(ratings[1]) == {}

    match = matching()
    page = open_item(visit, match)
    button(page, "Accept").dblclick()
    assert list(saved(page, match)) == ["match:1"]

    models = [assign("segment", case, assessor, model) for model in "AB"]
    first, second = sorted(models, key=lambda model: model.position)
    page = open_item(visit, first)
    button(page, "Finish").dblclick(delay=120)
    shows(page, second)
    saved(page, second)
    assert stored(first) and (first.status, second.status) == (Status.DONE, Status.OPEN)


def test_a_press_that_began_on_one_item_does_not_end_on_the_next(visit, ratings):
    page = open_item(visit, ratings[0])
    button(page, "Skip").hover()
    page.mouse.down()
    press(page, "3", "3")
    shows(page, ratings[1])
    page.mouse.up()
    press(page, "5")
    assert answers(saved(page, ratings[1])) == [5]


def test_delete_removes_the_selected_one_of_two_marks(visit, matching):
    match = matching()
    page = open_item(visit, match)
    for words in ("harbour bridge", FILLER):
        drag(page, words)
        pick(page, FACTS[1])
    drag(page, "Inspectors")
    press(page, "Delete")
    expect(page.locator("#message")).to_contain_text("not marked")
    drag(page, "bridge")
    press(page, "Delete")
    assert quotes(saved(page, match)["match:1"], match.summary.text) == [[FILLER]]


def test_backspace_deletes_an_scu(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    page = open_item(visit, pyramid)
    pick(page, FACTS[4])
    press(page, "Backspace")
    assert sorted(saved(page, pyramid)) == ["scu:1", "scu:2", "scu:3"]


def test_undo_leaves_the_caret_where_the_text_changed(visit, case, assessor):
    writing = assign("write", case, assessor)
    edit(writing, {"text": "The bridge closed."})
    page = open_item(visit, writing)
    press(page, "Control+Home", *["ArrowRight"] * 4)
    page.keyboard.insert_text("big ")
    press(page, "Control+z")
    page.keyboard.insert_text("old ")
    press(page, "Control+z", "Control+Shift+z")
    page.keyboard.insert_text("toll ")
    assert saved(page, writing) == {"text": "The old toll bridge closed."}


def test_keys_that_belong_to_an_input_method_do_nothing_else(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    page = open_item(visit, pyramid)
    session = page.context.new_cdp_session(page)

    def compose(spelling, word):
        """In Safari's order: the text first, then an Enter that is known only by its code."""
        place = {"selectionStart": len(spelling), "selectionEnd": len(spelling)}
        session.send("Input.imeSetComposition", {"text": spelling} | place)
        session.send("Input.insertText", {"text": word})
        enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        session.send("Input.dispatchKeyEvent", enter)

    pick(page, FACTS[4])
    press(page, "e")
    compose("しゅうり", "修理")
    compose("さんがつ", "三月")
    press(page, "Enter", "c")
    compose("あいまい", "曖昧")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Enter", "/")
    compose("しゅうり", "修理")
    expect(page.get_by_role("combobox")).to_have_value("修理")
    scu = saved(page, pyramid)["scu:4"]
    assert (scu["label"], scu["comment"]) == ("修理三月", "曖昧")


def test_brackets_work_when_typed_with_option(visit, ratings):
    page = open_item(visit, ratings[0])
    press(page, "Alt+]")
    shows(page, ratings[1])
    press(page, "Alt+[")
    shows(page, ratings[0])

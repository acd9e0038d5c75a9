import pytest
from playwright.sync_api import expect

from assessment.campaigns.contents import live_cases
from assessment.campaigns.protocol import Question
from assessment.judging.models import Status
from tests.assessment.judging.workspace.acting import (
    answers,
    open_item,
    press,
    saved,
    shows,
    stored,
)
from tests.browser import assert_accessible
from tests.cast import assign

pytestmark = pytest.mark.browser


def test_a_set_is_rated_with_one_key_an_answer_and_revised_from_the_review_list(
    visit, assessor, ratings
):
    first, second, third = ratings
    page = visit(assessor, "/c/bridge/work/")
    expect(page.get_by_role("button", name="Start working")).to_be_focused()
    press(page, "Enter")
    shows(page, first)
    page.evaluate("window.samePage = true")
    topic = page.get_by_text("Follow the bridge's closure.")
    expect(topic).to_be_hidden()
    press(page, "d")
    expect(page.locator("#message")).to_contain_text("without the topic")
    press(page, "9", "4")
    expect(topic).to_be_visible()
    assert_accessible(page)
    press(page, "2")
    shows(page, second)
    press(page, "[")
    shows(page, first)
    press(page, "5", "Enter")
    shows(page, second)
    press(page, "1", "Control+z", "3", "3")
    shows(page, third)
    assert page.evaluate("window.samePage")
    press(page, "1", "1")
    expect(page.get_by_text("All your work is done")).to_be_visible()
    assert [answers(stored(each)) for each in ratings] == [[5, 2], [3, 3], [1, 1]]
    assert all(each.status == Status.DONE and each.active_seconds > 0 for each in ratings)
    # The page loads anew if the last save overtook it.
    page.wait_for_load_state("networkidle")
    assert_accessible(page)

    page.get_by_role("row").filter(has_text="Readability\xa03").get_by_role("link").click()
    shows(page, second)
    press(page, "ArrowRight", "4")
    assert saved(page, second) == {"answer:readability": 3, "answer:responsiveness": 4}
    assert second.status == Status.DONE


def test_scales_of_ten_and_a_hundred_points_are_answered_by_keyboard(visit, campaign, ratings):
    questions = (
        Question("ten", "Ten", low=1, high=10),
        Question("hundred", "Hundred", low=0, high=100, labels=("Worst", "Best")),
    )
    campaign.protocol = campaign.protocol.changed(questions=questions)
    campaign.save()
    page = open_item(visit, ratings[0])
    press(page, "0", *"101", "Enter")
    assert saved(page, ratings[0]) == {"answer:ten": 10}
    assert_accessible(page)
    press(page, "Control+a", *"73", "Enter")
    shows(page, ratings[1])
    assert saved(page, ratings[0]) == {"answer:ten": 10, "answer:hundred": 73}
    press(page, "5", *"40", "Control+Enter")
    shows(page, ratings[2])
    assert saved(page, ratings[1]) == {"answer:ten": 5, "answer:hundred": 40}


def test_the_tools_are_at_hand_from_the_keyboard(visit, campaign, assessor):
    campaign.guidelines = {"rate": "Mind <b>the</b> ferries."}
    campaign.save()
    campaign.documents.filter(code="T1-A-2").update(text="A tugboat helped.")
    rating = assign("rate", live_cases(campaign)[1], assessor, "1")
    page = open_item(visit, rating)
    dialog = page.get_by_role("dialog")
    press(page, "3", "d")
    expect(dialog).to_contain_text("Set A: The harbour bridge closed on Monday.")
    page.keyboard.type("TUGBOAT")
    expect(dialog.locator("mark")).to_have_text("tugboat")
    expect(dialog).to_contain_text("1 document found")
    assert_accessible(page)
    press(page, "Escape", "g")
    expect(dialog).to_contain_text("Mind <b>the</b> ferries.")
    press(page, "Escape", "?")
    expect(dialog).to_contain_text("Flag to the organizer")
    assert_accessible(page)
    press(page, "Escape", "f")
    page.keyboard.type("Cut off\n")
    expect(page.get_by_role("button", name="Flagged")).to_be_visible()
    assert saved(page, rating) == {"answer:readability": 3, "flag": "Cut off"}
    press(page, ">", ">")
    page.reload()
    expect(page.locator("#screen .reading")).to_have_css("font-size", "22px")


def test_an_organizer_sees_the_same_screen_but_cannot_change_it(visit, organizer, ratings):
    page = open_item(visit, ratings[0], organizer)
    press(page, "3")
    expect(page.locator("#message")).to_contain_text("another person's work")
    expect(page.get_by_role("button", name="Finish")).to_be_hidden()
    assert page.evaluate("localStorage.length") == 0
    assert stored(ratings[0]) == {}

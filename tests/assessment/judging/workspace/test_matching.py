import pytest
from playwright.sync_api import expect

from assessment.judging.models import Assignment, Status
from assessment.protocols.changes import change_protocol
from tests.assessment.judging.workspace.acting import (
    drag,
    open_item,
    pick,
    press,
    quotes,
    saved,
    selected,
    shows,
    text_named,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, FILLER, assign, edit, match_peer

pytestmark = pytest.mark.browser
WORD_PLACES = """element => {
    const text = element.textContent, places = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) for (let at = 0; at < walker.currentNode.length; at++) {
        const range = new Range();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        places.push(range.getBoundingClientRect().left);
    }
    return places;
}"""


def test_a_peer_is_matched_by_keyboard_alone(visit, case, assessor, matching):
    match = matching()
    text = match.summary.text
    page = open_item(visit, match)
    press(page, "Control+Enter")
    expect(page.locator("#message")).to_contain_text("or choose “Nothing matches”")
    press(page, "ArrowDown", *"harb", "Enter")
    press(page, "ArrowDown", "ArrowRight", "+", "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    press(page, "/", "2", "Enter", "Escape")
    press(page, "ArrowRight", "Shift+ArrowRight", "Shift+Enter")
    press(page, "Escape", "ArrowLeft", "/", "1", "Enter")
    expect(page.locator("#message")).to_contain_text("a repeat of SCU 1")
    press(page, "ArrowDown", "ArrowDown", "0", "Escape", "m")
    entries = saved(page, match)
    assert quotes(entries["match:1"], text) == [[FACTS[1]], ["in"]]
    assert quotes(entries["match:2"], text) == [["Inspectors", "cracks in", "two cables"]]
    assert quotes(entries["match:0"], text) == [[FILLER]]
    # Weights 4 and 3, of the 4 + 3 + 2 that three SCUs can have at best.
    expect(page.get_by_text("2 SCUs, score 0.78")).to_be_visible()
    press(page, "/", "ArrowDown")
    expect(page.locator(".models .lit")).to_have_count(4)
    assert_accessible(page)

    other = assign("match", case, assessor, "3")
    press(page, "Control+Enter")
    shows(page, other)
    press(page, "n", "Control+Enter")
    expect(page.get_by_text("All your work is done")).to_be_visible()
    assert Assignment.objects.get(pk=other.pk).finished.entries == {"nothing": True}


def test_offsets_slice_the_marked_words_whatever_comes_before_them(visit, matching):
    text = "😀 one 👩‍👩‍👧 two cafe\u0301 three\r\nfour five.\r\nSix seven eight."
    match = matching(text)
    page = open_item(visit, match)
    for uid, words in enumerate(["one", "tw", "hree"], 1):
        drag(page, words)
        pick(page, FACTS[uid])
    drag(page, "two cafe\u0301 three\r\nfour")
    pick(page, FACTS[4])
    page.keyboard.down("Alt")
    drag(page, "eve")
    page.keyboard.up("Alt")
    page.keyboard.down("Control")
    drag(page, "eight")
    page.keyboard.up("Control")
    pick(page, "matches no SCU")
    entries = saved(page, match)
    assert {key: quotes(entry, text) for key, entry in entries.items()} == {
        "match:1": [["one"]],
        "match:2": [["two"]],
        "match:3": [["three"]],
        "match:4": [["two cafe\u0301 three\r\nfour"]],
        "match:0": [["eve", "eight"]],
    }
    page.reload()
    expect(page.locator(".text [data-depth='2']")).to_have_text(["two", "three"])
    expect(page.locator(".text .marked").first).to_have_text("one")
    drag(page, "caf")
    press(page, "Alt+Shift+ArrowLeft")
    assert selected(page) == "caf"
    expect(page.locator("#message")).to_contain_text(FACTS[4])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("הגשר נסגר ביום שני, 12 במרץ, ליד Haifa port היום.", "נסגר ביום"),
        ("أغلق الجسر يوم الاثنين.", "الجسر يوم"),
    ],
    ids=["Hebrew", "Arabic"],
)
def test_a_highlight_moves_no_letter_of_right_to_left_text(visit, matching, text, words):
    match = matching(text)
    page = open_item(visit, match)
    before = text_named(page, "Peer").evaluate(WORD_PLACES)
    assert before[0] > before[5]
    drag(page, words)
    pick(page, FACTS[1])
    assert text_named(page, "Peer").evaluate(WORD_PLACES) == pytest.approx(before, abs=1.5)
    assert quotes(saved(page, match)["match:1"], text) == [[words]]
    press(page, "Escape", "ArrowRight")
    assert selected(page) == text.split()[0]


def add_scu(case):
    pyramid = case.assignments.get(kind="pyramid")
    scu = {"label": "A new fact", "contributors": [{"parts": [{"start": 0, "end": 3}]}]}
    edit(pyramid, {"scu:9": scu}, finish=True)


def test_a_reopened_peer_shows_the_new_scu_first(visit, case, assessor, matching):
    match = match_peer(case, assessor, "1")
    add_scu(case)
    page = open_item(visit, match)
    expect(page.get_by_text("Look only at the 1 SCU")).to_be_visible()
    expect(page.get_by_role("option").first).to_contain_text("A new fact")


def test_a_peer_cannot_be_finished_on_a_pyramid_that_has_changed_unseen(visit, case, matching):
    change_protocol(case.campaign, case.campaign.protocol.changed(suggestions=False))
    match = matching()
    page = open_item(visit, match)
    add_scu(case)
    press(page, "n")
    assign("match", case, match.assessor, "2")
    press(page, "Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text("What you were judging has changed")
    page.get_by_role("button", name="OK").click()
    page.goto(f"/a/{match.token}/")
    expect(page.get_by_role("option").filter(has_text="A new fact")).to_be_visible()
    assert saved(page, match) == {"nothing": True}
    assert match.status == Status.OPEN

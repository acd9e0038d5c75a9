"""What an assessor does in the browser."""

import msgspec
from playwright.sync_api import expect

from assessment.judging import saving

CORNERS = """(element, [words, from]) => {
    const start = element.textContent.indexOf(words, from);
    const box = (at, length) => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (at >= walker.nextNode().length) at -= walker.currentNode.length;
        const range = new Range();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + length);
        return range.getBoundingClientRect();
    };
    const pane = element.parentElement;
    pane.scrollTop += box(start, 1).top - pane.getBoundingClientRect().top - 20;
    const letters = [...words];
    const size = letters.at(-1).length;
    const [first, last] = [box(start, letters[0].length), box(start + words.length - size, size)];
    const paragraph = document.elementFromPoint(first.x + 1, first.y + 5)?.closest("[dir]");
    const xs = (paragraph ?? element).matches(":dir(rtl)")
        ? [first.right - 1, last.left + 1] : [first.left + 1, last.right - 1];
    return [[xs[0], first.top + first.height / 2], [xs[1], last.top + last.height / 2]];
}"""


def open_item(visit, assignment, person=None, **device):
    page = visit(person or assignment.assessor, f"/a/{assignment.token}/", **device)
    shows(page, assignment)
    return page


def shows(page, assignment):
    expect(page.locator("#screen")).to_have_attribute("data-item", str(assignment.token))


def text_named(page, name):
    return page.get_by_role("group", name=name, exact=True)


def corners(page, words, within="Peer", after=0):
    """Where the words begin and end on the screen, once scrolled into view."""
    return text_named(page, within).evaluate(CORNERS, [words, after])


def drag(page, words, within="Peer", after=0):
    """Select the words with the mouse."""
    start, end = corners(page, words, within, after)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def stroke(page, *points):
    """Touch the first point, and slide along the others."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(points) - 1)]
    for kind, (x, y) in zip(kinds, points, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def slide(page, words, within="Peer"):
    """Select the words by finger."""
    (x, y), end = corners(page, words, within)
    stroke(page, (x, y), (x + 20, y), (x + 40, y), end)


def click_word(page, word, within):
    page.mouse.click(*corners(page, word, within)[0])


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def pick(page, label):
    page.get_by_role("option").filter(has_text=label).click()


def selected(page):
    return "".join(page.locator(".text .selected").all_text_contents())


def stored(assignment):
    assignment.refresh_from_db()
    return saving.entries_of(assignment)


def saved(page, assignment):
    """The stored entries, once the page says that all is saved."""
    expect(page.locator("#save-state")).to_have_text("Saved")
    return stored(assignment)


def quotes(entry, *texts):
    """The words of each part of each contributor, sliced as Python does."""
    return [
        [texts[part["model"]][part["start"] : part["end"]] for part in contributor["parts"]]
        for contributor in entry["contributors"]
    ]


def ask_about(campaign, *questions):
    campaign.protocol = msgspec.structs.replace(campaign.protocol, questions=questions)
    campaign.save()


def answers(entries):
    """Readability, then responsiveness."""
    return [value for _, value in sorted(entries.items())]

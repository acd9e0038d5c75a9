import pytest
from playwright.sync_api import expect

from assessment.judging.assignments import Position
from assessment.judging.models import Assignment, Status
from tests.assessment.judging.suggestions.test_safeguards import judge_oddly, set_protocol
from tests.assessment.judging.workspace.acting import (
    drag,
    open_item,
    pick,
    press,
    quotes,
    saved,
    shows,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, FILLER, assign, build_pyramid, contributor, edit

pytestmark = pytest.mark.browser
SUGGESTIONS = "**/suggestions/"


def in_order(case, assessor, *peers):
    matches = [assign("match", case, assessor, peer) for peer in peers]
    for number, match in enumerate(matches):
        place = Position.read(match.position)._replace(lot=number)
        Assignment.objects.filter(pk=match.pk).update(position=str(place))
    return matches


def rows(page, name):
    return page.get_by_role("group", name=name).locator(".offer")


def records(assignment):
    changes = assignment.changes.order_by("revision")
    return [(s["source"], s["offered"], s["taken"]) for change in changes for s in change.shown]


def test_a_slip_is_caught_and_corrected_in_the_earlier_peer(visit, case, assessor, organizer):
    build_pyramid(case, assessor)
    earlier = judge_oddly(case, assessor, "3")
    match, following = in_order(case, assessor, "1", "2")
    page = open_item(visit, match)
    expect(rows(page, "Suggested matches")).to_contain_text([FACTS[1]])
    assert saved(page, match) == {}
    press(page, "Enter", "Enter")
    expect(page.get_by_role("heading", name="Your earlier decision")).to_be_visible()
    assert_accessible(page)
    press(page, "q", "Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"Marked only before: 4 {FACTS[4]}")
    page.get_by_role("button", name="Correct the earlier summary").click()
    shows(page, earlier)
    expect(page.locator(".text .selected")).to_have_text(FILLER)
    page.get_by_role("button", name=f"Remove “{FILLER}”").click()
    press(page, "Escape", "n", "Control+Enter")
    shows(page, match)
    expect(page.locator(".help")).to_have_attribute("data-state", "ready")
    press(page, "Control+Enter")
    shows(page, following)
    assert saved(page, earlier) == {"nothing": True}
    assert list(saved(page, match)) == ["match:1", "match:2"]
    assert records(match) == [
        ("proposed", [1], [1]),
        ("proposed", [2], [2]),
        ("earlier", [4], []),
        ("check", [4], []),
    ]
    page = visit(organizer, "/c/bridge/quality/")
    page.get_by_role("link", name="How suggestions are used").click()
    expect(page.get_by_role("row", name="Proposed matches 100% 2 2")).to_be_visible()
    assert_accessible(page)


def test_a_missed_scu_is_asked_about_and_what_is_not_accepted_is_not_stored(visit, case, assessor):
    build_pyramid(case, assessor)
    match, following = in_order(case, assessor, "1", "2")
    page = open_item(visit, match)
    drag(page, "harbour bridge closed")
    expect(rows(page, "Likely SCUs")).to_have_count(4)
    expect(page.get_by_role("heading", name="Likely for the selection")).to_be_visible()
    press(page, "1", "Control+Enter")
    page.get_by_role("button", name="You may have missed SCU 2").click()
    expect(rows(page, "Suggested matches")).to_contain_text([FACTS[2]])
    press(page, "Control+Enter", "Enter")
    shows(page, following)
    entries = saved(page, match)
    assert list(entries) == ["match:1"]
    assert quotes(entries["match:1"], match.summary.text) == [["harbour bridge closed"]]
    likely, *rest = records(match)
    assert (likely[0], likely[1][0], likely[2]) == ("likely", 1, [1])
    assert rest == [("proposed", [2], []), ("check", [2], [])]


def test_late_suggestions_delay_no_item_and_leave_the_sentence_in_hand(visit, case, assessor):
    build_pyramid(case, assessor)
    case.summaries.filter(peer__code="2").update(text=f"{FACTS[1]} {FILLER}")
    match, following = in_order(case, assessor, "1", "2")
    page = visit(assessor, "/c/bridge/work/")
    with page.expect_response(f"**/{following.token}/suggestions/"):
        page.goto(f"/a/{match.token}/")
    expect(page.locator(".help")).to_have_attribute("data-state", "ready")
    held = []
    page.route(f"**/{following.token}/suggestions/", lambda route: held.append(route))
    drag(page, FILLER)
    pick(page, FACTS[4])
    press(page, "Escape", "k", "k", "q", "Enter", "q", "Control+Enter")
    shows(page, following)
    expect(page.get_by_role("heading", name="Suggested")).to_be_visible()
    expect(rows(page, "Suggested matches")).to_contain_text([FACTS[1]])
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator(".help")).to_have_attribute("data-state", "refreshed")
    expect(rows(page, "Suggested matches")).to_contain_text([FACTS[1]])
    press(page, "Enter")
    expect(page.get_by_role("heading", name="Your earlier decision")).to_be_visible()
    expect(rows(page, "Suggested matches")).to_contain_text([FACTS[4]])


@pytest.mark.parametrize("trouble", ["off", "failing"])
def test_without_suggestions_the_screen_works_as_ever(visit, campaign, case, assessor, trouble):
    build_pyramid(case, assessor)
    set_protocol(campaign, suggestions=trouble != "off")
    match, following = in_order(case, assessor, "1", "2")
    page, asked = visit(assessor, "/c/bridge/work/"), []
    page.route(SUGGESTIONS, lambda route: (asked.append(route), route.fulfill(status=500)))
    page.goto(f"/a/{match.token}/")
    shows(page, match)
    expect(page.get_by_text("Suggestions are not available")).to_have_count(int(trouble != "off"))
    press(page, "ArrowDown", "2", "Enter", "Control+Enter")
    shows(page, following)
    assert quotes(saved(page, match)["match:2"], match.summary.text) == [[FACTS[1]]]
    assert (match.status, records(match), bool(asked)) == (Status.DONE, [], trouble != "off")
    assert page.locator(".help").is_visible() == (trouble != "off")


def test_a_pyramid_grows_from_similar_words_and_its_duplicates_are_merged(visit, case, assessor):
    building = assign("pyramid", case, assessor)
    page = open_item(visit, building)
    models = page.locator(".models .text").all_text_contents()
    first, second = [f"Model {n}" for n, text in enumerate(models, 1) if FACTS[3] in text]
    drag(page, FACTS[1], first)
    press(page, "Enter")
    expect(rows(page, "Similar words")).to_have_count(3)
    press(page, "1")
    assert_accessible(page)
    left = rows(page, "Similar words").last.text_content().split(":")[0][1:]
    drag(page, FACTS[1], left)
    expect(rows(page, "Likely SCUs")).to_contain_text([FACTS[1]])
    press(page, "1")
    assert len(saved(page, building)["scu:1"]["contributors"]) == 3

    for words, model in [(FACTS[3], first), ("Ferries will carry", second)]:
        drag(page, words, model)
        press(page, "Enter")
    expect(page.locator("#scu-3 .badge")).to_have_text("like 2")
    press(page, "Control+Enter")
    page.get_by_role("button", name="These two SCUs may be the same").click()
    page.get_by_role("button", name="Merge them").click()
    assert list(saved(page, building)) == ["scu:1", "scu:2"]
    taken = [source for source, _, numbers in records(building) if numbers]
    assert taken == ["similar", "belongs", "duplicate"]


def test_the_likely_peer_unit_is_hinted_but_not_marked(visit, case, assessor):
    segmenting = assign("segment", case, assessor, "B")
    text = segmenting.summary.text
    parts = [contributor(text, FACTS[fact])["parts"][0] for fact in (2, 1, 3)]
    edit(segmenting, {"units": [[part["start"], part["end"]] for part in parts]}, finish=True)
    grading = assign("grade", case, assessor, "1", "B")
    page = open_item(visit, grading)
    press(page, *"444")
    expect(page.locator(".hinted")).to_have_text([FACTS[2]])
    press(page, "2", "Enter", "4")
    expect(page.locator(".hinted")).to_have_text([FACTS[1]])
    press(page, "Enter")
    assert saved(page, grading)["unit:2"] == {"grade": 0, "peer_units": []}
    assert records(grading) == [("units", [2], [2]), ("units", [1], [])]

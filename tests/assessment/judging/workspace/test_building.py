import pytest
from playwright.sync_api import expect

from assessment.judging.models import Status
from assessment.judging.saving import context_of
from assessment.kinds.pyramid import versions
from tests.assessment.judging.workspace.acting import (
    click_word,
    drag,
    open_item,
    pick,
    press,
    quotes,
    saved,
    selected,
    shows,
    stored,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, edit, match_peer

pytestmark = pytest.mark.browser


def models_of(assignment):
    return context_of(assignment)["models"]


def model_with(assignment, words):
    return f"Model {next(n for n, text in enumerate(models_of(assignment), 1) if words in text)}"


def test_a_pyramid_is_built_and_finishing_it_opens_matching(visit, case, assessor):
    pyramid = assign("pyramid", case, assessor)
    match = assign("match", case, assessor, "1")
    page = open_item(visit, pyramid)
    press(page, "Control+Enter")
    expect(page.locator("#message")).to_contain_text("no SCU yet")
    drag(page, "arbour bri", "Model 1")
    press(page, "Enter", "Enter")
    page.keyboard.type("It closed\n")
    drag(page, "bridge closed", "Model 2")
    press(page, *"clos", "Enter")
    drag(page, "Monday", "Model 2")
    pick(page, "It closed")
    expect(page.locator("#message")).to_contain_text("Model 2 already contributes to SCU 1")
    press(page, "Shift+Enter")
    expect(page.get_by_role("group", name="Weight 2")).to_contain_text("It closed")
    drag(page, "bridge", "Model 1")
    press(page, "Enter", "e")
    page.keyboard.type("it closed.\n")
    entries = saved(page, pyramid)
    assert entries["scu:1"]["label"] == "It closed"
    assert quotes(entries["scu:1"], *models_of(pyramid)) == [
        ["harbour bridge"],
        ["bridge closed", "Monday"],
    ]
    click_word(page, "ridge", "Model 1")
    expect(page.locator("#message button")).to_have_text(["1 It closed", "2 it closed."])
    assert_accessible(page)

    press(page, "Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text("SCUs 1 and 2 have the same label")
    assert_accessible(page)
    page.get_by_role("button", name="No SCU covers “closed on Monday” in model 1").click()
    assert selected(page) == "closed on Monday"
    press(page, "Control+Enter")
    page.get_by_role("button", name="Finish anyway").click()
    shows(page, match)
    assert versions.Versions(case.pk).current.scus.count() == 2


def test_merging_and_splitting_keep_the_record_that_carries_matches(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    with_first, with_third = (match_peer(case, assessor, peer) for peer in "12")
    original = stored(pyramid)
    page = open_item(visit, pyramid)
    press(page, "/", "3", "Enter", "m", "4", "Enter", "Enter")
    merged = saved(page, pyramid)
    assert "scu:3" not in merged
    assert merged["scu:4"]["merged"] == [3]
    contributors = quotes(merged["scu:4"], *models_of(pyramid))
    assert sorted(contributors) == [[FACTS[3]], [FACTS[3], FACTS[4]]]
    press(page, "Control+z")
    assert saved(page, pyramid) == original
    press(page, "Control+Shift+z")
    assert saved(page, pyramid) == merged
    page.locator("#scu-2").drag_to(page.locator("#scu-1"))
    page.get_by_role("button", name="Merge SCU 2").click()
    assert saved(page, pyramid)["scu:1"]["merged"] == [2]
    press(page, "Control+z", "/", *"/CR.CKS|zzz")
    expect(page.get_by_role("option")).to_contain_text([FACTS[2]])
    expect(page.locator(".text .found")).to_have_text(["cracks"] * 3)
    press(page, "Escape", "/", "4", "Enter")

    press(page, "s", "Enter", "Delete")
    assert saved(page, pyramid) == merged
    page.reload()
    pick(page, FACTS[2])
    page.get_by_title("Change this contributor").first.click()
    page.get_by_role("button", name="Split off").click()
    expect(page.get_by_label("Label of SCU 6")).to_be_visible()
    press(page, "c")
    page.keyboard.type("Only the cracks\n")
    expect(page.get_by_role("option").filter(has_text="Only the cracks")).to_be_visible()
    pick(page, FACTS[1])
    page.get_by_title("Change this contributor").nth(2).click()
    page.get_by_role("button", name="Move to another SCU").click()
    press(page, "6", "Enter")
    entries = saved(page, pyramid)
    assert (entries["scu:6"]["split_from"], entries["scu:6"]["comment"]) == (2, "Only the cracks")
    assert [len(entries[f"scu:{uid}"]["contributors"]) for uid in (1, 2)] == [3, 2]

    press(page, "Control+Enter")
    page.get_by_role("button", name="Finish anyway").click()
    shows(page, with_first)
    assert list(stored(with_third)) == ["match:4"]
    assert with_third.status == Status.DONE


def test_a_reviewer_sends_a_pyramid_back_and_its_builder_sees_why(
    visit, case, assessor, second_assessor
):
    pyramid = build_pyramid(case, assessor)
    page = open_item(visit, assign("review", case, second_assessor))
    click_word(page, "Repairs", model_with(pyramid, "Repairs"))
    expect(page.locator(".text .lit")).to_have_count(2)
    assert_accessible(page)
    press(page, "b", "Control+Enter")
    expect(page.locator("#message")).to_have_text("Say what should change.")
    page.keyboard.type("Split SCU 2.")
    press(page, "Control+Enter")
    expect(page.get_by_role("heading", name="My work")).to_be_visible()
    expect(open_item(visit, pyramid).get_by_text("Split SCU 2.")).to_be_visible()


def test_scus_are_reordered_within_their_tier_by_key_and_by_dragging(visit, case, assessor):
    building = assign("pyramid", case, assessor)
    words = {"parts": [{"start": 0, "end": 3}]}
    edit(building, {f"scu:{n}": {"label": f"Fact {n}", "contributors": [words]} for n in (1, 2, 3)})
    page = open_item(visit, building)
    listed = page.locator(".scus .uid")
    pick(page, "Fact 3")
    press(page, "Alt+ArrowUp", "Alt+ArrowUp", "Alt+ArrowUp")
    expect(listed).to_have_text(["3", "1", "2"])
    page.locator("#scu-2").drag_to(page.locator("#scu-1"), target_position={"x": 50, "y": 2})
    expect(listed).to_have_text(["3", "2", "1"])
    saved(page, building)
    edit(building, finish=True)
    page = open_item(visit, assign("match", case, assessor, "1"))
    expect(page.locator(".scus .uid")).to_have_text(["3", "2", "1", "0"])

import pytest
from playwright.sync_api import expect

from assessment.judging.models import Status
from tests.assessment.judging.workspace.acting import (
    click_word,
    open_item,
    press,
    saved,
    shows,
    stored,
)
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, edit

pytestmark = pytest.mark.browser
QUALITY = {"answer:grammaticality": 4, "answer:cohesion": 3, "answer:organization": 0}


def test_a_model_is_segmented_and_a_peer_graded_with_number_keys_and_enter(visit, case, assessor):
    segmenting = assign("segment", case, assessor, "B")
    grading = assign("grade", case, assessor, "1", "B")
    page = open_item(visit, segmenting)
    press(page, "ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter")
    click_word(page, "Ferries", "Model summary")
    text = segmenting.summary.text
    assert [text[start:end] for start, end in saved(page, segmenting)["units"]] == [
        "Inspectors found cracks",
        "in two cables.",
        f"{FACTS[1]} {FACTS[3]}",
    ]
    assert_accessible(page)
    press(page, "Control+Enter")

    shows(page, grading)
    press(page, *"430", "2", "Control+Enter")
    expect(page.locator("#message")).to_have_text("Model unit 1 has peer units but no grade.")
    press(page, "Enter", "4")
    page.get_by_role("button", name="Most").click()
    expect(page.locator("#message")).to_contain_text("Mark the peer units that cover it first")
    press(page, "Enter", *"1323", "Enter", "2")
    expect(page.get_by_role("button", name="covers 1, 3")).to_contain_text(FACTS[2])
    assert_accessible(page)
    press(page, *"014", "Enter")
    expect(page.get_by_text("All your work is done")).to_be_visible()
    assert stored(grading) == QUALITY | {
        "unit:1": {"grade": 4, "peer_units": [2]},
        "unit:2": {"grade": 0, "peer_units": []},
        "unit:3": {"grade": 2, "peer_units": [1, 2]},
        "answer:excess-good": 0,
        "answer:excess-related": 1,
        "answer:excess-bad": 4,
    }
    assert grading.status == Status.DONE


def test_peer_units_beyond_nine_are_marked_by_number_too(visit, case, assessor):
    case.summaries.filter(peer__code="1").update(text=" ".join([FACTS[1]] * 12))
    edit(assign("segment", case, assessor, "D"), finish=True)
    grading = assign("grade", case, assessor, "1", "D")
    page = open_item(visit, grading)
    press(page, *"430", *"12", "7", *"02", "1", "Enter", "3")
    assert saved(page, grading)["unit:1"] == {"grade": 3, "peer_units": [1, 2, 7, 12]}

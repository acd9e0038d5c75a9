import pytest

from tests.assessment.judging.workspace.acting import open_item, press

SCRIPT_BYTES = """performance.getEntriesByType("resource").filter(it => it.name.endsWith(".js"))
    .reduce((sum, it) => sum + it.decodedBodySize, 0)"""


@pytest.mark.browser
def test_the_largest_screens_load_under_150_kb_of_scripts(visit, case, matching):
    for assignment in (matching(), case.assignments.get(kind="pyramid")):
        page = open_item(visit, assignment)
        press(page, "d")
        page.wait_for_selector("#documents .reading .paragraph")
        assert 50_000 < page.evaluate(SCRIPT_BYTES) < 150_000

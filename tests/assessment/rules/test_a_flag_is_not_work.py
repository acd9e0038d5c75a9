"""A flag locks nothing and reveals nothing. Neither does an answer that was taken back."""

import pytest

from assessment.campaigns.contents import live_cases
from tests.assessment.exchange.pieces import bring, file
from tests.assessment.rules.doing import Page, Screen, amend, history, read
from tests.cast import FACTS, assign, client_of, edit

FLAG = {"flag": "Wrong text"}


def test_a_waiting_match_that_is_flagged_can_be_opened_by_all(case, organizer, assessor):
    match = assign("match", case, assessor, "1")
    assert Screen(match).save(FLAG) == {"revision": 1, "status": "waiting", "problems": []}
    item = Screen(match).item
    assert (item["entries"], item["context"]) == (FLAG, {})
    assert client_of(assessor).get(f"/a/{match.token}/").status_code == 200
    assert "Flag set to Wrong text" in history(organizer, match).text
    assert "Wrong text" in Page(organizer, f"assignments/{match.token}/").text
    [step] = read(organizer, f"assignments/{match.token}/history/")["results"]
    assert step["alterations"] == [{"label": "Flag", "before": "", "after": "Wrong text"}]


def test_a_writer_who_flags_a_waiting_rating_sees_no_other_model(campaign, assessor):
    case = live_cases(campaign).last()
    assign("write", case, assessor)
    rating = assign("rate", case, assessor, "A")
    screen = Screen(rating)
    screen.save(FLAG)
    conflict = screen.send(FLAG, base=0)
    assert (conflict.status_code, conflict.json()["context"]) == (409, {})
    assert Screen(rating).item["context"] == {}
    assert read(assessor, f"{screen.address}earlier/") == []
    for address in (f"/a/{rating.token}/", "/c/bridge/work/"):
        assert FACTS[1] not in client_of(assessor).get(address).text


@pytest.fixture(params=["flagged", "answered and undone"])
def touch(request):
    def touched(assignment, entries):
        screen = Screen(assignment)
        for change in [FLAG] if request.param == "flagged" else [entries, dict.fromkeys(entries)]:
            screen.save(change)

    return touched


def test_the_summary_can_still_be_corrected_replaced_and_removed(case, organizer, assessor, touch):
    rating = assign("rate", case, assessor, "1")
    touch(rating, {"answer:readability": 1})
    address = f"summaries/{rating.summary_id}/"
    Page(organizer, f"{address}edit/").press("Save", text="Corrected.")
    assert Screen(rating).item["context"]["text"] == "Corrected."
    bring(file("run.csv", "topic,set,peer,text", "T1,A,1,Replaced."), slug="bridge")
    assert Screen(rating).item["context"]["text"] == "Replaced."
    Page(organizer, f"{address}remove/").press("Delete")
    assert not case.summaries.filter(peer__code="1").exists()


def test_the_segmentation_and_the_split_can_still_change(
    campaign, case, organizer, assessor, touch
):
    amend(campaign, grading=True)
    case.refresh_from_db()
    segmenting = assign("segment", case, assessor, "D")
    edit(segmenting, finish=True)
    grading = assign("grade", case, assessor, "2", "D")
    touch(grading, {"answer:grammaticality": 1})
    units = [[0, 25], [26, 36]]
    assert Screen(segmenting).save({"units": units}, finish=True)["status"] == "done"
    lines = "Ferries will\ncarry commuters. The weather was mild."
    Page(organizer, f"summaries/{grading.summary_id}/units/").press("Save", units=lines)
    context = Screen(grading).item["context"]
    assert (context["model_units"], context["peer_units"]) == (units, [[0, 12], [13, 51]])

"""SCUs, their matches and a topic's documents survive two hands and second thoughts."""

import pytest
from playwright.sync_api import expect

from tests.assessment.judging.workspace.acting import (
    drag,
    open_item,
    pick,
    press,
    saved,
    shows,
    stored,
)
from tests.assessment.rules.doing import Screen, scores, status_of, topic_to_develop
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, build_pyramid, edit, match_peer


def labels(entries):
    return {key: entry["label"] for key, entry in entries.items()}


def finish(page):
    press(page, "Control+Enter")
    page.get_by_role("button", name="Finish anyway").click()


@pytest.mark.browser
def test_new_scus_from_two_tabs_are_both_kept(visit, case, assessor):
    pyramid = assign("pyramid", case, assessor)
    one = open_item(visit, pyramid)
    other = one.context.new_page()
    other.goto(one.url)
    shows(other, pyramid)
    drag(one, "harbour bridge", "Model 1")
    press(one, "Enter")
    saved(one, pyramid)
    drag(other, "Monday", "Model 2")
    press(other, "Enter")
    expect(other.locator(".scus .uid")).to_have_text(["1", "2"])
    assert labels(saved(other, pyramid)) == {"scu:1": "harbour bridge", "scu:2": "Monday"}
    expect(other.get_by_role("dialog")).to_have_count(0)

    # The first tab knows nothing of SCU 2, and gives that number out again.
    drag(one, "closed", "Model 3")
    press(one, "Enter")
    expect(one.locator(".scus .uid")).to_have_text(["1", "2", "3"])
    assert list(labels(saved(one, pyramid)).values()) == ["harbour bridge", "Monday", "closed"]

    press(other, "Escape", "f")
    other.keyboard.type("Odd\n")
    # Either tab may have settled that, and the second is asked only if it is still behind.
    keep = other.get_by_role("button", name="Keep my version")
    other.add_locator_handler(keep, lambda button: button.click())
    entries = saved(other, pyramid)
    assert (sorted(entries), entries["flag"]) == (["flag", "scu:1", "scu:2", "scu:3"], "Odd")


@pytest.mark.browser
def test_after_a_split_the_old_match_is_asked_about_too(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    with_it, without_it = (match_peer(case, assessor, peer) for peer in "21")
    half = stored(pyramid)["scu:3"] | {"label": "Commuters are carried", "split_from": 3}
    edit(pyramid, {"scu:5": half}, finish=True)
    assert (status_of(with_it), status_of(without_it)) == ("open", "done")
    assert scores("pyramid")["2"] == 0.2222

    page, following = open_item(visit, with_it), assign("rate", case, assessor, "2")
    banner = page.locator("[data-part=recheck]")
    expect(banner).to_contain_text("Look only at the 2 SCUs listed first")
    expect(banner).to_contain_text("unmark it if the words now fit only its other part")
    listed_first = page.get_by_role("group", name="New or split since you matched this peer")
    expect(listed_first.locator(".uid")).to_have_text(["3", "5"])
    assert_accessible(page)
    pick(page, FACTS[3])
    press(page, "Delete")
    drag(page, "carry commuters")
    pick(page, "Commuters are carried")
    assert list(saved(page, with_it)) == ["match:5"]
    press(page, "Control+Enter")
    shows(page, following)
    saved(page, with_it)
    # Weight 2, where the models average 3 SCUs and the best three weigh 4, 3 and 2.
    assert scores("pyramid")["2"] == round(2 / 9, 4)


@pytest.mark.browser
def test_matches_come_back_when_a_merge_and_a_deletion_are_undone(visit, case, assessor):
    pyramid = build_pyramid(case, assessor)
    matches = [match_peer(case, assessor, peer) for peer in "12"]
    before = [stored(each) for each in matches]
    following = assign("rate", case, assessor, "1")
    page = open_item(visit, pyramid)
    press(page, "/", "3", "Enter", "m", "4", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("SCU 3 is matched in 1 peer")
    press(page, "Enter")
    pick(page, FACTS[1])
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("SCU 1 is matched in 1 peer")
    press(page, "Escape")
    pick(page, FACTS[2])
    press(page, "Delete")
    page.get_by_role("button", name="Delete SCU 2").click()
    expect(page.locator("[data-part=losses]")).to_have_text(
        "SCU 2 is matched in 1 peer: once you finish, that match is lost. "
        "SCU 3 is matched in 1 peer: once you finish, that match passes to the merged SCU."
    )
    assert_accessible(page)
    saved(page, pyramid)
    assert [stored(each) for each in matches] == before
    finish(page)
    shows(page, following)
    assert [sorted(stored(each)) for each in matches] == [["match:0", "match:1"], ["match:4"]]

    press(page, "[")
    shows(page, pyramid)
    press(page, "Control+z", "Control+z", "Control+Enter")
    shows(page, following)
    assert [stored(each) for each in matches] == before
    assert [status_of(each) for each in matches] == ["done", "done"]
    assert scores("pyramid") == {"1": 0.7778, "2": 0.2222}


@pytest.fixture
def developers(campaign, assessor, second_assessor):
    campaign.documents.create(code="P1", headline="Flood", text="A flood came.")
    return (
        topic_to_develop(campaign, "T2", assessor),
        topic_to_develop(campaign, "T3", second_assessor),
    )


@pytest.mark.browser
def test_the_second_developer_to_choose_a_document_is_told_that_it_is_taken(visit, developers):
    first, second = developers
    page = open_item(visit, second)
    expect(page.get_by_role("group", name="Document", exact=True)).to_contain_text("A flood came.")
    Screen(first).save({"set:A": ["P1"]})
    press(page, "Escape", "1")
    dialog = page.get_by_role("dialog", name="This change was not saved")
    expect(dialog).to_contain_text("The document P1 is taken: another topic has chosen it.")
    assert_accessible(page)
    dialog.get_by_role("button").last.click()
    expect(page.get_by_role("heading", name="Set A 0 documents")).to_be_visible()
    assert (stored(first), saved(page, second)) == ({"set:A": ["P1"]}, {})


def test_a_document_that_its_topic_lets_go_can_be_chosen_again(developers):
    first, second = map(Screen, developers)
    first.save({"set:A": ["P1"]})
    assert second.send({"set:B": ["P1"]}).status_code == 400
    first.save({"set:A": None})
    second.save({"set:B": ["P1"]})
    assert [stored(each) for each in developers] == [{}, {"set:B": ["P1"]}]


def test_an_scu_that_gets_another_number_stays_the_origin_of_its_split(visit, case, assessor):
    pyramid = assign("pyramid", case, assessor)
    page = open_item(visit, pyramid)
    theirs = {"label": "Theirs", "contributors": [{"parts": [{"start": 0, "end": 3}]}]}
    edit(pyramid, {"scu:1": theirs})
    page.context.set_offline(True)
    drag(page, "Monday", "Model 2")
    press(page, "Enter", "s")
    page.context.set_offline(False)
    expect(page.locator(".scus .uid")).to_have_count(3)
    origins = {key: scu["split_from"] for key, scu in saved(page, pyramid).items()}
    assert origins == {"scu:1": None, "scu:2": None, "scu:3": 2}

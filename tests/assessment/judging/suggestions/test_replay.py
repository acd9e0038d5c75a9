"""The effort benchmark counts actions. Here Chromium performs them, on NIST's peers."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from assessment.judging.assignments import Position
from assessment.judging.models import Assignment, Status
from assessment.kinds.pyramid.models import SCU, Pyramid
from benchmarks.effort import STATED, Replay
from scoring.commands.suggest import read_sets
from scoring.suggestions import Matcher
from scoring.suggestions.decisions import matched_uids
from tests.assessment.judging.workspace.acting import corners, drag, open_item, press, shows
from tests.cast import annotation_of, assign

pytestmark = pytest.mark.browser
COUNTER = """() => {
    window.actions = 0;
    const count = ({key}) => ["Control", "Alt"].includes(key) || window.actions++;
    for (const name of ["keydown", "mousedown"]) addEventListener(name, count, true);
}"""


def nist_set(data, task, name):
    files = (data / f"duc2007-{task}").rglob(f"{name}.*.pan")
    [(pyramid, peers)] = read_sets(sorted(files)).values()
    return pyramid, [annotation for _, annotation in peers]


def assign_set(case, assessor, pyramid, peers):
    """Open matches of these peers, which come in this order."""
    plain = msgspec.to_builtins(pyramid)
    stored = Pyramid.objects.create(
        case=case, version=1, state=Pyramid.State.CURRENT, model_texts=plain["models"]
    )
    SCU.objects.bulk_create(SCU(pyramid=stored, **scu) for scu in plain["scus"])
    matches = []
    for number, annotation in enumerate(peers):
        peer = case.campaign.peers.create(code=f"run-{number}")
        case.summaries.create(peer=peer, text=annotation.text)
        matches.append(assign("match", case, assessor, peer.code))
        place = Position.read(matches[-1].position)._replace(lot=number)
        Assignment.objects.filter(pk=matches[-1].pk).update(position=str(place))
    return matches


def select(page, text, parts):
    for number, part in enumerate(parts):
        held = ["Alt", "Control"] if number else ["Alt"]
        for key in held:
            page.keyboard.down(key)
        drag(page, text[part.start : part.end].strip(), after=part.start)
        for key in held:
            page.keyboard.up(key)


def perform(page, replay, step):
    text = replay.annotation.text
    likely = page.get_by_role("group", name="Likely SCUs").get_by_role("button")
    uid, parts = step.credits[0] if step.credits else (0, ())
    label = next((scu.label for scu in replay.matcher.pyramid.scus if scu.uid == uid), "")
    if step.kind == "candidate":
        sentence = replay.helps[step.sentence].sentence
        words = text[sentence.start : sentence.end]
        page.mouse.move(*corners(page, words, after=sentence.start)[0])
        page.wait_for_function(
            "words => [...document.querySelectorAll('.text .current')]"
            ".map(each => each.textContent).join('') === words",
            arg=words,
        )
    if step.kind in ("candidate", "likely"):
        expect(likely.nth(step.place)).to_contain_text(label)
        press(page, str(step.place + 1))
    elif step.kind == "select":
        select(page, text, parts)
    elif step.kind in ("click", "search"):
        press(page, *(re.search("[a-z]{3}", label.lower())[0] if step.kind == "search" else ""))
        page.locator(f"#scu-{uid}").click()
    elif step.kind == "reject":
        press(page, "qwerty"[step.place])
    elif step.kind == "check":
        expect(page.get_by_role("dialog", name="Before you finish")).to_be_visible()
        press(page, "Enter")
    else:
        keys = {"accept": "Enter", "next": "Enter", "nothing": "n", "finish": "Control+Enter"}
        press(page, keys[step.kind])


def judge_all(page, pyramid, peers, matches):
    """Yields each peer's replay, once it is entered. The last peer is only there to move on to."""
    judged = []
    for peer, match, following in zip(peers, matches, matches[1:], strict=False):
        expect(page.locator(".help")).to_have_attribute("data-state", "ready")
        replay = Replay(Matcher(pyramid, list(judged)), peer)
        page.evaluate("actions = 0")
        for step in replay.steps(STATED):
            perform(page, replay, step)
        shows(page, following)
        assert page.evaluate("actions") == replay.with_help(STATED).total()
        expect(page.locator("#save-state")).to_have_text("Saved")
        entered = annotation_of(Assignment.objects.get(pk=match.pk, status=Status.DONE))
        assert matched_uids(entered) == matched_uids(peer)
        judged.append(entered)
        yield replay


@pytest.mark.parametrize(
    ("task", "name", "count"), [("update", "D0703-A", 7), ("main", "D0701", 3)]
)
def test_the_counted_actions_enter_nists_scus(visit, data, case, assessor, task, name, count):
    pyramid, peers = nist_set(data, task, name)
    matches = assign_set(case, assessor, pyramid, peers[: count + 1])
    page = open_item(visit, matches[0])
    page.set_viewport_size({"width": 1600, "height": 1100})
    page.evaluate(COUNTER)
    # A busy machine must not make the screen settle for suggestions that are one peer behind.
    page.evaluate(
        "() => { const set = setTimeout; setTimeout = (run, ms) => set(run, ms > 500 ? 6e4 : ms) }"
    )
    replays = list(judge_all(page, pyramid, peers, matches))
    done = {step.kind for replay in replays for step in replay.steps(STATED)}
    assert done >= {"accept", "reject", "candidate", "select", "likely", "finish"}

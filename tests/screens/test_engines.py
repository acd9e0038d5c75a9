"""One walk through building, matching and rating, with real clicks and keys, in each engine."""

import pytest
from django.conf import settings

from assessment.judging.models import Status
from tests.assessment.judging.workspace.acting import CORNERS, answers, quotes, stored
from tests.cast import FACTS, assign, client_of
from tests.screens import engines

pytestmark = pytest.mark.browser
ENTER, ESCAPE, BACKSPACE, CONTROL = "\ue007", "\ue00c", "\ue003", "\ue009"
PEER = f"Summary:\n  - 😀 {FACTS[1]}\n  - {FACTS[2]}\nBBC: أغلق الجسر يوم الاثنين."
NOTE_ERRORS = """window.errors = [];
    addEventListener("error", ({message}) => errors.push(message));
    addEventListener("unhandledrejection", ({reason}) => errors.push(String(reason)));"""
CENTRE = """const box = [...document.querySelectorAll(arguments[0])]
    .find(each => each.textContent.includes(arguments[1]))?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];"""


class Hands:
    def __init__(self, send):
        self.send = send

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def sees(self, selector, text=""):
        """Waits for it, and gives its centre."""

        def centre():
            found = self.run(CENTRE, selector, text)
            assert found, (selector, text, self.run("return document.body.innerText"))
            return found

        return engines.until(centre)

    def mouse(self, *steps):
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 0}
            for step in steps
        ]
        source = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.send("PerformActions", actions=[source | {"actions": actions}])

    def click(self, selector, text="", times=1):
        self.mouse(self.sees(selector, text), *["Down", "Up"] * times)

    def corners(self, words, within):
        element = f"document.querySelector('.text[aria-label=\"{within}\"]')"
        return self.run(f"return ({CORNERS})({element}, [arguments[0], 0])", words)

    def drag(self, words, within):
        start, end = self.corners(words, within)
        self.mouse(start, "Down", [(start[0] + end[0]) / 2, start[1]], end, "Up")
        self.sees(".text:has(.selected)", words)

    def type(self, keys, holding=""):
        strokes = [(way, key) for key in keys for way in ("keyDown", "keyUp")]
        strokes = [("keyDown", k) for k in holding] + strokes + [("keyUp", k) for k in holding]
        actions = [{"type": way, "value": key} for way, key in strokes]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def has_saved(self, assignment):
        self.sees("#save-state[data-state=saved]")
        return stored(assignment)

    def is_at(self, assignment):
        self.sees(f"#screen[data-item='{assignment.token}']")


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def hands(request, tmp_path, live_server, transactional_db, assessor):
    with getattr(engines, request.param)(tmp_path) as send:
        send("SetWindowRect", width=1300, height=900)
        send("Navigate", url=f"{live_server.url}/sign-in/")
        name = settings.SESSION_COOKIE_NAME
        send("AddCookie", cookie={"name": name, "value": client_of(assessor).cookies[name].value})
        yield Hands(send)


def test_an_assessor_builds_matches_and_rates(hands, live_server, case, assessor):
    case.summaries.filter(peer__code="1").update(text=PEER)
    pyramid = assign("pyramid", case, assessor)
    match = assign("match", case, assessor, "1")

    def go_to(assignment):
        hands.send("Navigate", url=f"{live_server.url}/a/{assignment.token}/")
        hands.is_at(assignment)
        hands.run(NOTE_ERRORS)

    go_to(pyramid)
    models = hands.run("return [...document.querySelectorAll('.text')].map(it => it.textContent)")
    hands.drag("bridge closed on Monday", "Model 1")
    hands.type(f"{ENTER}{ENTER}Closure{ENTER}")
    hands.drag("harbour bridge closed", "Model 2")
    hands.click("[role=option]", "Closure")
    cracked = next(n for n, text in enumerate(models, 1) if FACTS[2] in text)
    hands.drag("found cracks", f"Model {cracked}")
    hands.click("button", "New SCU", times=2)
    hands.type("c")
    hands.sees("dialog[open] textarea:focus")
    hands.type(f"Two cables{ENTER}")
    built = hands.has_saved(pyramid)
    assert quotes(built["scu:1"], *models) == [
        ["bridge closed on Monday"],
        ["harbour bridge closed"],
    ]
    assert [(scu["label"], scu["comment"]) for _, scu in sorted(built.items())] == [
        ("Closure", ""),
        ("found cracks", "Two cables"),
    ]
    hands.type(ENTER, holding=CONTROL)
    hands.click("dialog button", "Finish anyway", times=2)

    hands.is_at(match)
    hands.sees(".help[data-state=ready]")
    hands.mouse(hands.corners("cables", "Peer")[0])
    hands.sees(".text .current", "cables")
    hands.drag("harbour bridge", "Peer")
    hands.type(f"clos{ENTER}{ESCAPE}")
    hands.drag("الجسر يوم", "Peer")
    hands.click("[role=option]", "found cracks", times=2)
    hands.drag("Inspectors", "Peer")
    hands.type("0")
    hands.sees(".text .unmatched")
    hands.type(BACKSPACE)
    assert {key: quotes(entry, PEER) for key, entry in hands.has_saved(match).items()} == {
        "match:1": [["harbour bridge"]],
        "match:2": [["الجسر يوم"]],
    }
    assert hands.run("return errors") == []

    first, second = sorted(
        (assign("rate", case, assessor, peer) for peer in "12"), key=lambda it: it.position
    )
    go_to(first)
    hands.type("4")
    hands.click(".points button", "Very Poor", times=2)
    hands.sees(f"#screen:not([data-item='{first.token}'])")
    assert answers(hands.has_saved(first)) == [4, 1] and stored(second) == {}
    assert set(case.assignments.filter(status=Status.DONE)) == {pyramid, first}
    assert hands.run("return errors") == []

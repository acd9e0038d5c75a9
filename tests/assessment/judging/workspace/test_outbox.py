"""Nothing that an assessor did is lost, or silently overwritten."""

from contextlib import contextmanager
from socketserver import ThreadingMixIn
from threading import Thread
from wsgiref.simple_server import WSGIServer, make_server

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.handlers.wsgi import WSGIHandler
from playwright.sync_api import expect

from assessment.judging.models import Assignment, Status
from tests.assessment.judging.workspace.acting import (
    answers,
    open_item,
    press,
    saved,
    shows,
    stored,
)
from tests.browser import assert_accessible
from tests.cast import PASSWORD, assign, client_of, edit

pytestmark = pytest.mark.browser
CHANGES = "**/changes/"


def state(page):
    return expect(page.locator("#save-state"))


def cut_off(page):
    page.context.route(CHANGES, lambda route: route.abort())


def test_typing_survives_an_immediate_reload_and_is_sent_from_the_home_page(visit, case, assessor):
    writing = assign("write", case, assessor)
    page = open_item(visit, writing)
    cut_off(page)
    page.keyboard.type("Half a sent")
    page.reload()
    expect(page.get_by_label("Your summary")).to_have_value("Half a sent")
    page.keyboard.type("ence.")
    state(page).to_contain_text("Offline")
    page.goto("/c/bridge/work/")
    state(page).to_contain_text("Offline")
    assert stored(writing) == {}
    page.context.unroute(CHANGES)
    state(page).to_be_hidden()
    assert stored(writing) == {"text": "Half a sentence."}
    assert writing.revision < len("Half a sentence.") / 2


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


@contextmanager
def serving(port=0):
    with make_server("127.0.0.1", port, WSGIHandler(), Server) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def test_work_goes_on_while_the_server_is_stopped(visit, assessor, ratings):
    with serving() as port:
        page = visit(assessor, "about:blank")
        with page.expect_response("**/next/") as fetched_ahead:
            page.goto(f"http://localhost:{port}/a/{ratings[0].token}/")
        fetched_ahead.value.json()
    press(page, "4", "5")
    shows(page, ratings[1])
    press(page, "2", "1")
    state(page).to_have_text("Offline: 4 changes waiting")
    assert stored(ratings[0]) == {}
    with serving(port):
        shows(page, ratings[2])
        assert answers(saved(page, ratings[1])) == [2, 1]
    assert answers(stored(ratings[0])) == [4, 5]


def test_a_change_whose_answer_was_lost_applies_once(visit, ratings):
    page = open_item(visit, ratings[0])
    page.route(CHANGES, lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "4")
    assert saved(page, ratings[0]) == {"answer:readability": 4}
    assert ratings[0].revision == 1


def test_changes_wait_through_an_expired_sign_in(visit, assessor, second_assessor, ratings):
    page = open_item(visit, ratings[0])
    Session.objects.all().delete()
    press(page, "4")
    state(page).to_have_text("Signed out: 1 change waiting")

    # Somebody else at this browser neither sends nor spoils them.
    name = settings.SESSION_COOKIE_NAME
    session = client_of(second_assessor).cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "domain": "localhost", "path": "/"}])
    with page.expect_response("**/api/session/"):
        page.evaluate("dispatchEvent(new Event('online'))")
    page.context.clear_cookies()

    page.get_by_role("link", name="Sign in again").click()
    page.locator("[name=username]").fill(assessor.email)
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Enter")
    shows(page, ratings[0])
    assert saved(page, ratings[0]) == {"answer:readability": 4}

    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    press(page, "2")
    assert saved(page, ratings[0]) == {"answer:readability": 4, "answer:responsiveness": 2}


def test_of_two_tabs_the_later_shows_both_versions_and_the_assessor_chooses(visit, ratings):
    rating = ratings[0]
    one = open_item(visit, rating)
    other = one.context.new_page()
    other.goto(one.url)
    shows(other, rating)
    press(one, "4")
    saved(one, rating)
    cut_off(other)
    # The second of these is based on revision 1, as is stored, but on another revision 1.
    press(other, "2", "3")
    shows(other, ratings[1])
    other.context.unroute(CHANGES)
    state(other).to_have_text("Not saved")
    assert stored(rating) == {"answer:readability": 4}

    other.reload()
    other.get_by_role("button", name="Decide").click()
    expect(other.get_by_role("row").nth(1)).to_have_text("Readability2 Poor4 Good")
    assert_accessible(other)
    other.get_by_label("Readability").last.uncheck()
    other.get_by_role("button", name="Keep my version").click()
    assert saved(other, rating) == {"answer:readability": 4, "answer:responsiveness": 3}


def test_a_refused_change_stays_until_the_assessor_lets_it_go(
    visit, case, assessor, second_assessor
):
    writing = assign("write", case, assessor)
    page = open_item(visit, writing)
    Assignment.objects.update(assessor=second_assessor)
    page.route("**/hand-in/", lambda route: route.fulfill(status=400))
    page.keyboard.insert_text("An hour's work.")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("no longer yours")
    page.get_by_role("button", name="Decide later").click()
    page.goto("/c/bridge/work/")
    page.get_by_role("button", name="Decide").click()
    expect(dialog).to_contain_text("An hour's work.")
    page.get_by_role("button", name="Discard my change").click()
    state(page).to_be_hidden()
    assert stored(writing) == {}


def test_full_storage_is_shown_and_the_change_is_still_sent(visit, ratings):
    page = open_item(visit, ratings[0])
    page.evaluate("""() => {
        for (let size = 1 << 22, n = 0; size; n++) {
            try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
        }
    }""")
    cut_off(page)
    press(page, "4")
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    page.context.unroute(CHANGES)
    assert saved(page, ratings[0]) == {"answer:readability": 4}
    expect(page.get_by_role("alert", include_hidden=True)).to_be_empty()


def test_a_correction_shows_even_on_a_page_that_was_made_before_it_arrived(visit, ratings):
    rating = ratings[0]
    edit(rating, {"answer:readability": 1, "answer:responsiveness": 1}, finish=True)
    page = open_item(visit, rating)
    earlier = page.request.get(page.url)
    press(page, "5")
    saved(page, rating)
    page.route(page.url, lambda route: route.fulfill(response=earlier))
    page.reload()
    expect(page.get_by_role("button", name="Very Good", pressed=True)).to_be_visible()
    assert rating.status == Status.DONE


def test_home_counts_a_finish_that_is_confirmed_while_home_loads(visit, case, assessor):
    rating = assign("rate", case, assessor, "1")
    page, held = open_item(visit, rating), []
    press(page, "4")
    saved(page, rating)
    page.route("**/changes/", lambda route: held.append(route))

    def answer_too_early(route):
        outdated = route.fetch()
        held[0].fulfill(response=held[0].fetch())
        page.wait_for_timeout(500)
        route.fulfill(response=outdated)

    def once_the_finish_is_sent(route):
        while not held:
            page.wait_for_timeout(20)
        route.continue_()

    page.route("**/work/", answer_too_early, times=1)
    page.route("**/next/", once_the_finish_is_sent)
    press(page, "3")
    expect(page.get_by_text("All your work is done")).to_be_visible()


def test_the_servers_reason_for_not_saving_is_shown_until_it_saves(visit, ratings):
    page = open_item(visit, ratings[0])
    page.route("**/changes/", lambda route: route.fulfill(status=507, json={"detail": "No room."}))
    press(page, "3")
    expect(page.locator("#trouble")).to_contain_text("No room. Your changes wait")
    page.unroute("**/changes/")
    assert len(saved(page, ratings[0])) == 1
    expect(page.locator("#trouble")).to_be_empty()

"""What people do through pages and the API, from screens that may have gone stale."""

from urllib.parse import urljoin
from uuid import uuid4

import lxml.html

from assessment.campaigns.contents import complete_topic
from assessment.judging import queue
from assessment.judging.assignments import new_assignment
from assessment.protocols.changes import change_protocol
from tests.assessment.exchange import pieces
from tests.cast import client_of, edit

PAGES, API = "/c/bridge/", "/api/campaigns/bridge/"


class Page:
    """A page as it was when someone opened it."""

    def __init__(self, person, address, answer=None):
        self.person, self.address = person, urljoin(PAGES, address)
        answer = answer or client_of(person).get(self.address, follow=True)
        assert answer.status_code == 200
        self.html = lxml.html.fromstring(answer.text)
        self.text = _words(self.html.find(".//main"))
        self.notices = [_words(each) for each in self.html.xpath("//main/p[@role='status']")]
        self.errors = [_words(each) for each in self.html.find_class("errorlist")]

    def follow(self, link):
        [found] = [a for a in self.html.iterfind(".//main//a") if _words(a) == link]
        return Page(self.person, urljoin(self.address, found.get("href")))

    def press(self, label, nth=0, **typed):
        """Send the button's form, with all its fields. None unticks a box."""
        button = [each for each in self.html.iter("button") if _words(each) == label][nth]
        form = next(button.iterancestors("form"))
        fields = {each.name: [""] for each in form.xpath(".//input[@type='hidden'][not(@value)]")}
        for name, value in form.form_values():
            # A browser drops the line break that follows <textarea>.
            fields.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        assert typed.keys() <= set(form.inputs.keys())
        if name := button.get("name"):
            fields[name] = button.get("value", "")
        sent = {name: value for name, value in (fields | typed).items() if value is not None}
        address = urljoin(self.address, form.get("action", ""))
        answer = client_of(self.person).post(address, sent, follow=True, HTTP_REFERER=self.address)
        return Page(self.person, [(address,), *answer.redirect_chain][-1][0], answer)


def _words(element):
    return " ".join(element.text_content().split())


def history(organizer, assignment):
    return Page(organizer, f"assignments/{assignment.token}/history/")


def call(person, method, address, **body):
    send = getattr(client_of(person), method)
    return send(urljoin(API, address), body, content_type="application/json")


def read(person, address):
    answer = client_of(person).get(urljoin(API, address))
    assert answer.status_code == 200
    return answer.json()


class Screen:
    """An item as a program fetched it from the API."""

    def __init__(self, assignment, person=None):
        self.person = person or assignment.assessor
        self.address = f"/api/assignments/{assignment.token}/"
        self.item = read(self.person, self.address)
        self.made_on = {"base": self.item["revision"], "edition": self.item["edition"]}

    def send(self, entries=None, **more):
        body = {"key": str(uuid4()), "entries": entries or {}, **self.made_on, **more}
        answer = call(self.person, "post", f"{self.address}changes/", **body)
        if answer.status_code == 200:
            self.made_on["base"] = answer.json()["revision"]
        return answer

    def save(self, entries=None, **more):
        answer = self.send(entries, **more)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def hand_in(self, entries, finish=True):
        body = {"entries": entries, "finish": finish, **self.made_on}
        assert call(self.person, "post", f"{self.address}hand-in/", **body).status_code == 204


def rated(readability, responsiveness):
    return {"answer:readability": readability, "answer:responsiveness": responsiveness}


def rate_all(campaign):
    for rating in campaign.assignments.filter(kind="rate", archived=False, status="open"):
        edit(rating, rated(3, 3), finish=True)


def amend(campaign, **fields):
    campaign.refresh_from_db()
    change_protocol(campaign, campaign.protocol.changed(**fields))


def add_question(organizer):
    """It is answered as `answer:focus`."""
    return Page(organizer, "settings/new-question/").press("Save", title="Focus")


def plan(organizer, **options):
    answer = call(organizer, "post", "plan/", **options)
    assert answer.status_code == 200, answer.text
    return answer.json()["added"]


def topic_to_develop(campaign, code, assessor):
    topic = campaign.topics.create(code=code)
    complete_topic(topic)
    developing = new_assignment("topic", topic, assessor=assessor)
    developing.save()
    queue.open_ready(campaign)
    return developing


def scores(metric):
    """By peer, in the first set."""
    found = pieces.scores("bridge").items()
    return {
        peer: round(value, 4)
        for (place, peer, name), value in found
        if name == metric and place in ("T1", "T1-A")
    }


def steps(organizer):
    """Of Overview, by title: whether each is done, and its first remark."""
    found = read(organizer, "overview/")["steps"]
    return {step["title"]: (step["done"], step["remarks"][0]["text"]) for step in found}


def status_of(assignment):
    assignment.refresh_from_db()
    return "archived" if assignment.archived else assignment.status

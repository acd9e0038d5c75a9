"""Simulated assessors, who send a real server what the workspace in a browser sends."""

import http.client
import json
import random
import sys
import time
import uuid

MODELS = ("A", "B", "C", "D")
SCUS = 50
CSRF = "0123456789abcdef" * 2
RETRY_SECONDS = 0.2
_chance = random.Random(1)
_WORDS = ["".join(_chance.choices("aeioulnrst", k=_chance.randint(3, 9))) for _ in range(800)]


def invented_text(seed):
    """100 words in five sentences."""
    words = random.Random(seed).choices(_WORDS, k=100)
    return " ".join(" ".join(words[at : at + 20]).capitalize() + "." for at in range(0, 100, 20))


def marked(start, model=0):
    return {"parts": [{"start": start, "end": start + 30, "model": model}], "comment": ""}


def populate(site, assessors, **campaigns):
    """Make campaigns (see `crowd_campaign.make`), and give a session key for each assessor."""
    wish = json.dumps({"assessors": assessors, "campaigns": campaigns})
    return json.loads(site.run(wish, program=[sys.executable, "-m", "tests.crowd_campaign"]).stdout)


def judgment(item):
    """Entries that finish an item: every question answered, or three SCUs marked."""
    if item["kind"] == "rate":
        return {f"answer:{question['metric']}": 4 for question in item["context"]["questions"]}
    return {
        f"match:{uid}": {"contributors": [marked(uid * 100)], "comment": ""} for uid in (1, 2, 3)
    }


class Assessor:
    """Keeps one connection open, and a record of everything that it was told.

    Until `giving_up` is set, it sends a request again after an outage, as the workspace does.
    """

    def __init__(self, server, slug, session, giving_up=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self.slug, self.giving_up = slug, giving_up
        self.headers = {
            "Cookie": f"mastaba={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Content-Type": "application/json",
        }
        self.item = None
        self.given = []
        self.sent = {}
        self.acknowledged = {}
        self.failures = []
        self.seconds = []

    def fetch(self):
        """Go on to the next item, and say whether there was one."""
        wish = {"after": self.item["id"], "skip": [self.item["id"]]} if self.item else {}
        self.item = self.post(f"/api/campaigns/{self.slug}/next/", wish)
        self.given += [self.item["id"]] if self.item else []
        return bool(self.item)

    def save(self, entries, finish):
        key, item = uuid.uuid4().hex, self.item
        change = {"key": key, "base": item["revision"], "edition": item["edition"], "seconds": 2}
        self.sent[key] = entries
        change |= {"entries": entries, "finish": finish}
        if receipt := self.post(f"/api/assignments/{item['id']}/changes/", change):
            assert receipt["status"] == ("done" if finish else "open"), receipt
            item["revision"] = self.acknowledged[key] = receipt["revision"]
        return bool(receipt)

    def judge(self):
        """Fetch an item, and save its whole judgment in one change."""
        return self.fetch() and self.save(judgment(self.item), finish=True)

    def actions(self):
        """One change for each answer or mark; the last one finishes, and fetches the next item."""
        going = self.fetch()
        while going:
            yield
            *early, last = judgment(self.item).items()
            for entry in early:
                if not self.save(dict([entry]), finish=False):
                    return
                yield
            going = self.save(dict([last]), finish=True) and self.fetch()

    def post(self, path, body):
        while True:
            status, answer = self.request("POST", path, json.dumps(body).encode())
            if status in (200, 204):
                return json.loads(answer) if answer else None
            self.failures.append((status, answer[:300]))
            outage = status == 0 or status > 500
            if not outage or self.giving_up is None or self.giving_up.wait(RETRY_SECONDS):
                return None

    def request(self, method, path, body=None):
        """Status 0 stands for no answer."""
        start = time.perf_counter()
        try:
            self.connection.request(method, path, body, self.headers)
            response = self.connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            return 0, repr(error).encode()
        finally:
            self.seconds.append(time.perf_counter() - start)

"""What a server says about its campaigns, read through the API alone.

scripts/make_release_fixtures.py reads the released server with this, and the tests read today's.
Things are named by codes and not by ids, which an archive's import changes.
"""

import csv
import io
import json
import re
import time
import zipfile

import requests

ORGANIZER, ASSESSOR, TEAM = "Demo organizer", "Demo assessor", "Demo team"
CAMPAIGNS = ("update", "coverage", "imported")
PATIENCE_SECONDS = 120
_LISTED = ("id", "status", "revision", "active_seconds", "flag", "flag_resolved")
# The versions of the parser decide BE's values.
_BE = re.compile(r"be(-|$)")


class Campaign:
    """One campaign on a running server. `tokens` are by the person's name."""

    def __init__(self, url, tokens, slug):
        self.url, self.tokens, self.slug = url, tokens, slug
        self.session = requests.Session()
        self.session.trust_env = False

    def ask(self, path, person=ORGANIZER, method="GET", **options):
        address = path if path.startswith("/") else f"/api/campaigns/{self.slug}/{path}"
        headers = {"Authorization": f"Bearer {self.tokens[person]}"}
        return self.session.request(
            method, self.url + address, headers=headers, timeout=PATIENCE_SECONDS, **options
        )

    def get(self, path, person=ORGANIZER, **params):
        answer = self.ask(path, person, params=params)
        assert answer.status_code == 200, f"{path}: {answer.status_code} {answer.text[:300]}"
        return answer

    def rows(self, path, person=ORGANIZER, **params):
        page = self.get(path, person, page_size=1000, **params).json()
        assert page["next"] is None
        return page["results"]

    def wait_for_jobs(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.get("plan/").json()["planning"] or self._scoring():
            assert time.monotonic() < deadline, f"The jobs of {self.slug} did not end"
            time.sleep(0.2)
        failures = self.get("overview/").json()["failures"]
        assert not failures, failures

    def _scoring(self):
        answer = self.ask("exports/scores/")
        assert "Scoring failed" not in answer.text, answer.text
        return answer.status_code == 409

    def read(self):
        self.wait_for_jobs()
        return {
            "assignments": {name: self.assignment(row) for name, row in self.listed().items()},
            "judgments": self.judgments(),
            "ratings": self.ratings(),
            "scores": self.scores(),
            "pyramids": self.pyramids(),
            "releases": self.releases(),
        }

    def listed(self):
        """Every assignment, by a name such as `rate wreck-B 4 by Assessor C`."""
        topics = {topic["id"]: topic["code"] for topic in self.rows("topics/")}
        sets = {case["id"]: case["set"] for case in self.rows("cases/")}
        return _unique(
            (
                name_of(
                    *(row["kind"], topics[row["topic"]], sets.get(row["case"]), row["peer"]),
                    *(row["assessor_name"], row["purpose"], row["archived"]),
                ),
                row,
            )
            for row in self.rows("assignments/") + self.rows("assignments/", only="archived")
        )

    def assignment(self, row):
        found = {field: row[field] for field in _LISTED}
        # The common queue and imported assessors have no token.
        person = row["assessor_name"] if row["assessor_name"] in self.tokens else ORGANIZER
        item = self.ask(f"/api/assignments/{row['id']}/", person)
        # The release answers 500 for a waiting match with a flag, so nothing is recorded of it.
        if item.ok:
            found["entries"], context = item.json()["entries"], item.json()["context"]
            if found["entries"].keys() - {"flag"}:
                found["texts"] = {
                    k: context[k] for k in ("text", "model", "models") if k in context
                }
        if row["revision"]:
            found["history"] = self.rows(f"assignments/{row['id']}/history/")
        return found

    def judgments(self):
        fields = ("task", "topic", "set", "peer", "assessor", "purpose", "archived")
        lines = map(json.loads, self.get("exports/judgments/").text.splitlines())
        return _unique((name_of(*map(line.get, fields)), line) for line in lines)

    def ratings(self):
        fields = ("topic", "set", "peer", "assessor")
        return _unique(
            (f"{name_of('rate', *map(r.get, fields))}: {r['question']}", float(r["value"]))
            for r in _table(self.get("exports/ratings/").content)
        )

    def scores(self):
        return _unique(
            (score_name(r["topic"], r["set"], r["peer"], r["metric"]), float(r["value"]))
            for r in _table(self.get("exports/scores/").content)
            if not _BE.match(r["metric"])
        )

    def pyramids(self):
        return {
            f"{place_of(case['topic_code'], case['set'])} version {pyramid['version']}": pyramid
            for case in self.rows("cases/")
            for pyramid in self.rows(f"cases/{case['id']}/pyramids/")
        }

    def releases(self):
        found = {}
        for release in self.rows("releases/"):
            number = release["number"]
            person, whose = TEAM, {}
            if not release["published_at"]:
                person, whose = ORGANIZER, {"team": self.rows("teams/")[0]["id"]}
            found[str(number)] = {
                "release": self.get(f"releases/{number}/").json(),
                "team": self.team_results(person, release=number, **whose),
            }
        return found

    def team_results(self, person, **which):
        archive = self.get("team-results/archive/", person, **which).content
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            members = {name: _member(name, files.read(name)) for name in files.namelist()}
        return {
            "standing": self.get("team-results/", person, **which).json(),
            "tables": self.rows("team-results/tables/", person, **which),
            "summaries": self.rows("team-results/summaries/", person, **which),
            "archive": members,
        }


def place_of(topic, label):
    return f"{topic}-{label}" if label else topic


def name_of(kind, topic, label, peer, assessor, purpose="regular", archived=False):
    words = [kind, place_of(topic, label), peer, f"by {assessor or 'the common queue'}"]
    words += [purpose != "regular" and f"({purpose})", archived and "(archived)"]
    return " ".join(filter(None, words))


def score_name(topic, label, peer, metric):
    return f"{place_of(topic, label)} {peer} {metric}"


def _unique(pairs):
    found = {}
    for name, value in pairs:
        assert name not in found, f"{name} is there twice"
        found[name] = value
    return found


def _table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def _member(name, data):
    if name.endswith(".csv"):
        return [{column: _number(cell) for column, cell in row.items()} for row in _table(data)]
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in data.splitlines()]
    # The README's wording and the report's markup are today's, not the release's.
    return data.decode() if name.endswith(".pan") else bool(data)


def _number(cell):
    return float(cell) if re.fullmatch(r"-?\d+\.\d+(e-?\d+)?", cell) else cell

"""A running installation, assessors who keep saving, and the audit of what it stored."""

import json
import sqlite3
import threading
import uuid
from collections import defaultdict
from contextlib import closing, contextmanager

import psutil
import psycopg2
import yaml

from tests import crowd, needs
from tests.processes import Site, wait_until

SERVICES = yaml.safe_load((needs.ROOT / "docker-compose.yml").read_text())["services"]
PAUSE_SECONDS = 0.1


class Setup(Site):
    """The default one: `mastaba serve` on SQLite."""

    def __init__(self, home, sessions, **variables):
        super().__init__(home, MASTABA_JOB_LEASE_SECONDS="2", **variables)
        self.sessions, self.assessors = sessions, []

    def web(self):
        self.server = self.serve()
        return self.server

    def connect(self):
        return sqlite3.connect(self.home / "db.sqlite3", timeout=30)

    def query(self, *statements):
        """The rows of each statement, all from one moment."""
        with closing(self.connect()) as link, link:
            cursor, answers = link.cursor(), []
            if isinstance(link, sqlite3.Connection):
                cursor.execute("BEGIN")
            for statement in statements:
                cursor.execute(statement)
                answers.append(cursor.fetchall() if cursor.description else None)
        return answers if len(answers) > 1 else answers[0]

    def get(self, path):
        """As the organizer."""
        return crowd.Assessor(self.server, "trial", self.sessions[0]).request("GET", path)

    def health(self):
        status, answer = crowd.Assessor(self.server, "", "").request("GET", "/health/")
        return status, json.loads(answer)

    def scores(self):
        """Ask for the score table until the workers have brought it up to date."""

        def table():
            status, answer = self.get("/api/campaigns/trial/exports/scores/")
            assert status in (200, 409) and b"failed" not in answer, answer
            return status == 200 and answer

        return wait_until(table, "the scores", pause=0.3)

    @contextmanager
    def judging(self, pause=PAUSE_SECONDS):
        """Assessors save all through the block, and at its end the database is audited."""
        stop = threading.Event()
        team = [crowd.Assessor(self.server, "trial", key, stop) for key in self.sessions]
        self.assessors += team

        def work(assessor):
            for _ in assessor.actions():
                if stop.wait(pause):
                    return

        self.team, threads = team, [threading.Thread(target=work, args=[each]) for each in team]
        for thread in threads:
            thread.start()
        try:
            self.all_save()
            yield
            self.all_save()
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        self.audit()

    def all_save(self, changes=6):
        goals = {each: len(each.acknowledged) + changes for each in self.team}
        wait_until(lambda: all(len(a.acknowledged) >= n for a, n in goals.items()), "saves")

    def all_meet(self, status):
        wait_until(lambda: all(status in dict(a.failures) for a in self.team), f"status {status}")

    def failures(self):
        return {status for each in self.assessors for status, _ in each.failures}

    def acknowledged(self):
        return {k: v for each in self.assessors for k, v in each.acknowledged.copy().items()}

    def audit(self):
        """Every acknowledged change is there once, and every change whole or not at all."""
        acknowledged = self.acknowledged()
        changes, judgments, assignments = self.query(
            'SELECT assignment_id, "key", revision, status FROM judging_change ORDER BY revision',
            "SELECT id, CAST(COALESCE(draft, finished) AS TEXT) FROM judging_assignment",
            "SELECT id, revision, status, active_seconds FROM judging_assignment",
        )
        stored = {uuid.UUID(key).hex: revision for _, key, revision, _ in changes}
        assert len(stored) == len(changes)
        assert acknowledged.items() <= stored.items()

        sent = {key: entries for a in self.assessors for key, entries in a.sent.copy().items()}
        due, statuses = [], defaultdict(list)
        for assignment, key, _, status in changes:
            due += [(assignment, entry) for entry in sent[uuid.UUID(key).hex]]
            statuses[assignment].append(status)
        held = [(pk, key) for pk, text in judgments if text for key in json.loads(text)["entries"]]
        assert sorted(held) == sorted(set(due))
        for assignment, *standing in assignments:
            steps = statuses[assignment]
            assert standing == [len(steps), steps[-1] if steps else "open", 2 * len(steps)]

    def enqueue(self, action, campaign=1):
        """A job of freezing.py, on the first case."""
        self.query(
            "INSERT INTO campaigns_job (campaign_id, action, subject, revision, priority, status,"
            f" attempts, error, created_at) VALUES ({campaign}, 'tests.faults.freezing.{action}',"
            " '1', 1, 0, 'pending', 0, '', CURRENT_TIMESTAMP)"
        )

    def frozen_in_a_job(self, worker, action="score_case"):
        """Have a worker score the first case, and stop between computing and storing."""
        self.enqueue(action)

        def frozen():
            assert not self.query("SELECT error FROM campaigns_job WHERE status = 'failed'")
            return worker.status() == psutil.STATUS_STOPPED

        wait_until(frozen, "the worker to freeze")

    def frozen_job_ends(self):
        """Its status and number of attempts."""
        ended = "action LIKE 'tests.%' AND status IN ('done', 'failed')"
        asked = f"SELECT status, attempts FROM campaigns_job WHERE {ended}"
        return wait_until(lambda: self.query(asked), "the job to end")[0]


class ServerSetup(Setup):
    """The commands of docker-compose.yml, on PostgreSQL and Redis."""

    def __init__(self, home, sessions, address, redis):
        super().__init__(home, sessions, DATABASE_URL=address, REDIS_URL=redis.url)
        self.redis = redis

    def web(self):
        _, _, *flags = SERVICES["web"]["command"]
        self.server = self.serve(*flags, "--host", "127.0.0.1")
        return self.server

    def worker(self, **variables):
        """With a data folder of its own, as on another machine."""
        home = str(self.home.with_name(uuid.uuid4().hex))
        return self.start(*SERVICES["worker"]["command"][1:], MASTABA_HOME=home, **variables)

    def connect(self):
        link = psycopg2.connect(self.environment["DATABASE_URL"])
        link.set_session(isolation_level="REPEATABLE READ")
        return link

"""1,000 assessors who each act every five seconds: alone, during an import, and during scoring.

An action is one answer or one mark, as the workspace sends it; the last of an item also fetches the
next. The import is `mastaba import` of 42,048 summaries (30 MB), which the worker then scores,
while an organizer keeps downloading the scores of the campaign that is being judged.
Clients, server, worker and database share this machine.
"""

import gc
import json
import resource
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.server_figures import chosen_parts, heading, row, timed
from tests import crowd
from tests.processes import PostgreSQL, Redis, Server, Site

ASSESSORS = 1000
PACE_SECONDS = 5
PHASE_SECONDS = 20
IMPORT_SECONDS = 120
# Enough that nobody runs out of work.
JUDGED_TOPICS = 64
IMPORTED_TOPICS = 288


def write_summaries(path: Path, topics: int) -> Path:
    """A summary table in the shape of TAC 2008."""
    peers = dict.fromkeys(crowd.MODELS, "human") | dict.fromkeys(map(str, range(69)), "system")
    with path.open("w") as file:
        for place in ({"topic": f"T{n}", "set": s} for n in range(topics) for s in "AB"):
            for peer, kind in peers.items():
                text = crowd.invented_text(f"{place} {peer}")
                line = {**place, "words": 100, "peer": peer, "kind": kind, "text": text}
                print(json.dumps(line), file=file)
    return path


@contextmanager
def site_on(database: str, home: Path) -> Iterator[Site]:
    with ExitStack() as stack:
        variables = {}
        if database == "postgresql":
            variables["DATABASE_URL"] = stack.enter_context(PostgreSQL()).url()
            variables["REDIS_URL"] = stack.enter_context(Redis()).url
        yield stack.enter_context(Site(home, **variables))


@contextmanager
def acting(assessors: list[crowd.Assessor]) -> Iterator[None]:
    stop, start = threading.Event(), time.monotonic()

    def act(assessor: crowd.Assessor, due: float) -> None:
        time.sleep(max(0, due - time.monotonic()))
        for _ in assessor.actions():
            due = max(due + PACE_SECONDS, time.monotonic())
            if stop.wait(due - time.monotonic()):
                return

    threads = [
        threading.Thread(target=act, args=[each, start + PACE_SECONDS * place / len(assessors)])
        for place, each in enumerate(assessors)
    ]
    for thread in threads:
        thread.start()
    try:
        time.sleep(2 * PACE_SECONDS)
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def watch(
    label: str,
    server: Server,
    assessors: list[crowd.Assessor],
    longest: float,
    going: Callable[[], bool] = lambda: True,
) -> None:
    for each in assessors:
        each.seconds.clear()
    end = time.monotonic() + longest
    with timed(server) as cost:
        while time.monotonic() < end and going():
            time.sleep(1)
    times = [1000 * seconds for each in assessors for seconds in each.seconds]
    centiles = statistics.quantiles(times, n=100)
    errors = sum(len(each.failures) for each in assessors)
    figures = (centiles[49], centiles[94], max(times), errors, 1000 * cost.cpu / len(times))
    row(label, cost.wall, len(times) / cost.wall, *figures)


def measure(database: str, folder: Path) -> None:
    summaries = write_summaries(folder / "summaries.jsonl", IMPORTED_TOPICS)
    with site_on(database, folder / "home") as site:
        sessions = crowd.populate(
            site, ASSESSORS, tac={"kinds": ["rate", "match"], "topics": JUDGED_TOPICS}
        )
        server = site.serve()
        server.wait_for((site.home / "worker-alive").exists, "the worker")
        assessors = [crowd.Assessor(server, "tac", session) for session in sessions]
        organizer = crowd.Assessor(server, "tac", sessions[0])

        def scoring() -> bool:
            return organizer.request("GET", "/api/campaigns/tac/exports/scores/")[0] in (200, 409)

        with acting(assessors):
            watch(f"{database}, alone", server, assessors, PHASE_SECONDS)
            command = site.start("import", "more", summaries)
            importing = lambda: command.main.poll() is None  # noqa: E731
            watch(f"{database}, importing", server, assessors, IMPORT_SECONDS, importing)
            assert not command.main.poll(), command.log
            watch(f"{database}, scoring", server, assessors, PHASE_SECONDS, scoring)


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * ASSESSORS), most))
    # Else a thousand waiting threads would each wake every 5 ms, and take a core from the server.
    sys.setswitchinterval(1)
    # The collector would stop all clients for up to half a second, and then let them go at once.
    gc.disable()
    databases = chosen_parts(__doc__, ["sqlite", "postgresql"])
    times = ("Median ms", "p95 ms", "Slowest ms")
    heading("Phase", "Seconds", "Requests a second", *times, "Errors so far", "CPU ms a request")
    for database in databases:
        with tempfile.TemporaryDirectory() as scratch:
            measure(database, Path(scratch))


if __name__ == "__main__":
    main()

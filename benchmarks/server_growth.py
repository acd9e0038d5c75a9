"""How import, scoring and export grow from TAC's size to ten times that, and with a second worker.

The commands run on SQLite, in a language without BE, and their times include Python's start. The
workers run on PostgreSQL and Redis, in English, so with BE where the parser is installed.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.server_crowd import site_on, write_summaries
from benchmarks.server_figures import chosen_parts, heading, row, timed
from tests import crowd
from tests.processes import MASTABA, Site, wait_until

TAC_TOPICS = 48
SUMMARIES_OF_A_TOPIC = 2 * 73
JUDGED = {"kinds": ["rate", "match"], "judged": True}
COSTED = [sys.executable, "-m", "benchmarks.process_cost", *MASTABA]


def commands(folder: Path) -> None:
    heading("Command", "Summaries", "Seconds", "CPU seconds", "Peak MB")
    for topics in (TAC_TOPICS, 10 * TAC_TOPICS):
        site = Site(folder / str(topics))
        crowd.populate(site, 8, tac={**JUDGED, "topics": topics, "language": "de"})
        summaries = write_summaries(folder / "summaries.jsonl", topics)
        for name, arguments in {
            "score": ["tac"],
            "export scores": ["tac", "scores"],
            "export judgments": ["tac", "judgments"],
            "import": ["more", summaries],
        }.items():
            cpu, wall, peak = json.loads(
                site.run(name.split()[0], *arguments, program=COSTED).stdout
            )
            row(name, f"{topics * SUMMARIES_OF_A_TOPIC:,}", wall, cpu, peak)
    print()


def workers(folder: Path) -> None:
    heading("Workers", "Seconds to score 7,008 summaries", "Their CPU seconds", "MB each")
    for count in (1, 2):
        with site_on("postgresql", folder / f"web-{count}") as site:
            _score_with(count, site)


def _score_with(count: int, site: Site) -> None:
    sessions = crowd.populate(site, 8, tac=JUDGED)
    organizer = crowd.Assessor(site.serve("--no-worker"), "tac", sessions[0])
    homes = [site.home.with_name(f"worker-{count}-{number}") for number in range(count)]
    team = [site.start("worker", MASTABA_HOME=str(home)) for home in homes]
    wait_until(lambda: all((home / "worker-alive").exists() for home in homes), "the workers")

    def scored() -> bool:
        status, answer = organizer.request("GET", "/api/campaigns/tac/exports/scores/")
        assert status == 200 or b"failed" not in answer, answer
        return bool(status == 200)

    with timed(*team) as cost:
        wait_until(scored, "the scores", seconds=1800, pause=1)
    row(count, cost.wall, cost.cpu, max(each.main.memory_info().rss for each in team) / 2**20)


def main() -> None:
    parts = {"commands": commands, "workers": workers}
    for part in chosen_parts(__doc__, parts):
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))


if __name__ == "__main__":
    main()

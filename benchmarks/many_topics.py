"""Times every job, export, analysis, page, action and command on a study of many topics.

Run as `python -m benchmarks.many_topics [--scale 10] [--postgresql [URL]] [--without PART]`.
Scale 1 has 5,000 topics, four systems, a reference and 1,000 assessors. Texts of 100 words and
their judgments are drawn at random, and BE is off. CPU time includes that of a local PostgreSQL.
`--preset` chooses the kind of task: two ratings of each summary, a checklist of ten units for each
topic, comparisons of pairs, or up to three errors in each summary.

With `--keep FOLDER` the study stays, and a later run leaves out the jobs that make it. The commands
change it, so give them a copy.
"""

import argparse
import gc
import json
import logging
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import django

from benchmarks.costs import database_cpu, heading, measured
from benchmarks.wide_pages import load, time_actions, time_pages
from benchmarks.wide_study import (
    ASSESSORS,
    SYSTEMS,
    TOPICS,
    add_peer,
    build,
    judge,
    settle,
    work_off,
)


def time_planning(campaign: Any) -> None:
    from django.db import transaction

    from assessment.material import removal
    from assessment.planning import planner
    from assessment.results.reference_peers import actions as reference_peers

    with measured("Planning"):
        planner.plan_soon(campaign)
        work_off(campaign)
    judge(campaign)
    late = add_peer(campaign, "late")
    settle()
    with measured("Slotting in one late run"):
        planner.follow_up_soon(campaign)
        work_off(campaign)
    assert campaign.assignments.filter(finished_at=None).count() >= campaign.cases.count()
    with measured("Removing that run"):
        removal.remove(late)
        work_off(campaign)
    with measured("Adding the baseline `lead`"):
        reference_peers.choose(campaign, ["lead"], judged=True)
        work_off(campaign)
    assert campaign.assignments.filter(finished_at=None).count() >= campaign.cases.count()
    reference_peers.choose(campaign, [])
    work_off(campaign)
    settle()
    with transaction.atomic():
        planner.set_options(campaign, repeats=0.05)
        with measured("Adding 5% of hidden repeats"):
            assert planner.plan(campaign).added
        transaction.set_rollback(True)
    campaign.refresh_from_db()
    settle()


def time_jobs(campaign: Any) -> None:
    from assessment.quality import report as quality
    from assessment.results.refresh import refresh
    from assessment.results.releases.actions import make_release

    with measured("All scores"):
        refresh(campaign)
        work_off(campaign)
    settle()
    with measured("A release"):
        make_release(campaign)
        work_off(campaign)
    with measured("The quality report"):
        quality.current(campaign)
        work_off(campaign)
    settle()


def time_care(campaign: Any) -> None:
    """Adds overlap, checks, groups, an exclusion and a link, so that their pages have rows."""
    from django.db import transaction

    from assessment.campaigns import groups
    from assessment.planning import planner, staff
    from assessment.quality import exclusions
    from assessment.quality import report as quality
    from assessment.quality.known import authoring
    from assessment.results.refresh import refresh

    if campaign.crowd_links.exists():
        return
    organizer = campaign.memberships.get(role="organizer").person
    people = staff.taking_part(campaign)
    groups.set_group(campaign, [one.pk for one in people[::2]], "experts")
    groups.set_group(campaign, [one.pk for one in people[1::2]], "crowd")
    authoring.set_rules(campaign, for_assessors=False)
    for source in campaign.assignments.order_by("pk")[:5]:
        with transaction.atomic():
            authoring.confirm(authoring.begin(source, organizer, "check", take=True))
    with measured("Adding 10% of overlap"):
        planner.set_options(campaign, overlap=0.1)
        planner.plan(campaign)
    with measured("Mixing in checks"):
        authoring.set_rules(campaign, for_assessors=True)
        work_off(campaign)
    with measured("Excluding an assessor"):
        exclusions.exclude(campaign, people[0], "Careless.", None)
        work_off(campaign)
    judge(campaign)
    campaign.crowd_links.create(name="Link", places=ASSESSORS, batch_size=SYSTEMS, consent="Agree.")
    settle()
    refresh(campaign)
    work_off(campaign)
    with measured("The quality report, with overlap and groups"):
        quality.current(campaign)
        work_off(campaign)
    settle()


def time_exports(campaign: Any) -> None:
    from assessment.exchange.exporting.catalogue import EXPORTS

    for name, export in EXPORTS.items():
        with measured(f"Export `{name}`"):
            for _ in export.chunks(campaign):
                pass


def time_analyses(campaign: Any) -> None:
    """The first reads the scores, and later ones find some tests made."""
    from assessment.results.analyses.cache import Results
    from assessment.results.analyses.queries import FIRST_PAGE, REPORT, Query

    campaign.answers.all().delete()

    def analyse(name: str) -> None:
        with measured(f"Analysis `{name}`"):
            results.tables(Query(name))
            work_off(campaign)

    Results(campaign)
    work_off(campaign)
    results = Results(campaign)
    analyse(FIRST_PAGE)
    for name in results.outline().analyses:
        if name != FIRST_PAGE:
            analyse(name)
    with measured("The whole report"):
        results.file(Query(REPORT, {}, "html"))
        work_off(campaign)


def time_machine(campaign: Any) -> None:
    """People's judgments come in once more as a machine's, which is removed afterwards."""
    from assessment.exchange.exporting.catalogue import EXPORTS
    from assessment.exchange.importing.actions import import_files
    from assessment.exchange.importing.changes import Options
    from assessment.machines import actions, trust
    from assessment.results.refresh import refresh
    from scoring.formats.files import File
    from tests.cast import client_of

    tables = (EXPORTS[name] for name in ("ratings", "preferences", "presence", "errors"))
    files = [File(f"{it.name}.csv", b"".join(it.chunks(campaign))) for it in tables]
    files = [file for file in files if file.data.count(b"\n") > 1]
    heading("A machine", "Wall s", "CPU s", "Queries")
    with measured("Importing its judgments"):
        import_files(campaign.slug, files, Options(machine="copy"))
    with measured("Scoring them"):
        refresh(campaign)
        work_off(campaign)
    with measured("Holding them against people's"):
        trust.TRUSTS.quickly(campaign)
        work_off(campaign)
    client = client_of(campaign.memberships.get(role="organizer").person)
    for path in ("c/wide/judges", "c/wide/machines/copy", "api/campaigns/wide/machines/copy/trust"):
        assert load(client, f"/{path}/").status == 200
        with measured(f"`/{path}/`"):
            load(client, f"/{path}/")
    with measured("Removing it"):
        actions.remove(campaign.machines.get())
    refresh(campaign)
    work_off(campaign)


def time_commands(campaign: Any) -> None:
    from django.conf import settings
    from django.db import connection

    from assessment.results.models import ScoreSheet
    from tests.processes import MASTABA

    # The commands would find the parser, and BE is for English only.
    campaign.language, folder = "de", settings.HOME.parent
    campaign.save(update_fields=["language"])
    ScoreSheet.objects.all().delete()
    heading("Command", "Wall s", "CPU s", "Peak MB")
    for command in (
        "score wide",
        "export wide scores-by-assessor > scores.csv",
        "export wide summaries > summaries.csv",
        "compare scores.csv --analysis overview",
        "import again summaries.csv",
        "backup saved",
        "restore saved",
    ):
        words, _, name = command.partition(" > ")
        shell = f'"$@" > {name or "output"}'
        costed = [sys.executable, Path(__file__).with_name("process_cost.py"), "sh", "-c", shell]
        before = database_cpu()
        connection.close()
        cost = subprocess.check_output([*costed, "sh", *MASTABA, *words.split()], cwd=folder)
        processor, wall, peak = json.loads(cost)
        processor += database_cpu() - before
        print(f"| `{command}` | {wall:.1f} | {processor:.1f} | {peak:.0f} |", flush=True)


PARTS = {
    "exports": time_exports,
    "analyses": time_analyses,
    "care": time_care,
    "pages": time_pages,
    "actions": time_actions,
    "machine": time_machine,
    "commands": time_commands,
}


def run(scale: float, preset: str, without: list[str]) -> None:
    from django.core.management import call_command
    from django.db import transaction
    from django.db.backends.signals import connection_created

    from assessment.campaigns import jobs
    from assessment.campaigns.models import Campaign
    from assessment.config.commands import tune_planner
    from scoring import parser

    connection_created.connect(tune_planner)
    parser.available = lambda: False
    jobs.wake_worker = lambda: None
    call_command("migrate", verbosity=0)
    heading("Work", "Wall s", "CPU s", "Queries")
    if (campaign := Campaign.objects.filter(slug="wide").first()) is None:
        with transaction.atomic():
            campaign = build(round(TOPICS * scale), preset)
        settle()
        time_planning(campaign)
        time_jobs(campaign)
    for name, part in PARTS.items():
        if name not in without:
            part(campaign)


def main() -> None:
    from tests.processes import PostgreSQL

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument(
        "--postgresql", nargs="?", const="own", help="by default a server of its own"
    )
    parser.add_argument(
        "--preset", default="ratings", choices=["ratings", "checklist", "comparison", "errors"]
    )
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--without", action="append", default=[], choices=PARTS)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.pop("DATABASE_URL", None)
        if arguments.postgresql == "own":
            os.environ["DATABASE_URL"] = stack.enter_context(PostgreSQL()).new_database("wide")
        elif arguments.postgresql:
            os.environ["DATABASE_URL"] = arguments.postgresql
        os.environ["MASTABA_HOME"] = str(folder.absolute() / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "assessment.config.settings"
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        django.setup()
        logging.disable(logging.WARNING)
        gc.set_threshold(50_000)  # As in a worker.
        run(arguments.scale, arguments.preset, arguments.without)


if __name__ == "__main__":
    main()

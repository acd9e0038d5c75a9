"""Times planning and the organizer's pages: `python -m benchmarks.oversight [--scale 10]`.

Scale 1 is TAC 2008's size: 48 topics with two sets, 72 runs, four models a set, eight assessors.
The texts and judgments are drawn at random. DATABASE_URL, if set, must name an empty database.
"""

import argparse
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import django

SCUS = 30


def build(topics: int) -> Any:
    from assessment.accounts.models import Person
    from assessment.campaigns.contents import complete_topic, live_cases
    from assessment.campaigns.models import Campaign, Role, Summary
    from assessment.campaigns.protocol import PRESETS

    draw, words = random.Random(0), [f"word{number}" for number in range(100)]
    campaign = Campaign(slug="large", name="Large campaign")
    campaign.protocol = PRESETS["tac2008"].protocol
    campaign.save()
    for number, role in enumerate([Role.ORGANIZER] + [Role.ASSESSOR] * 8):
        person = Person.objects.create(name=f"{role.label} {number}", email=f"{number}@example.org")
        campaign.memberships.create(person=person, role=role)
    for number in range(topics):
        topic = campaign.topics.create(code=f"T{number:03}", title="A title", narrative="Tell all.")
        complete_topic(topic)
        for document_set in topic.sets.all():
            for part in range(10):
                code, text = f"{document_set}-{part}", " ".join(words * 4)
                document_set.documents.create(campaign=campaign, code=code, text=text)
    cases = list(live_cases(campaign))
    for code in [*"ABCD", *map(str, range(72))]:
        peer = campaign.peers.create(code=code, kind="human" if code.isalpha() else "system")
        texts = (" ".join(draw.choices(words, k=100)) for _ in cases)
        Summary.objects.bulk_create(
            Summary(case=case, peer=peer, text=text, submitted_text=text, is_model=code.isalpha())
            for case, text in zip(cases, texts, strict=True)
        )
    return campaign


def judge(campaign: Any) -> None:
    """Finish the work on three quarters of the topics, by writing its rows directly."""
    from django.utils import timezone

    from assessment.config import rows
    from assessment.judging import queue
    from assessment.judging.models import Version
    from assessment.kinds.pyramid.models import SCU, Pyramid

    draw, then = random.Random(1), timezone.now() - timedelta(days=2)
    marked = [{"parts": [{"start": 0, "end": 11, "model": 0}], "comment": ""}]
    cases = list(campaign.cases.order_by("pk"))
    for case in cases[: len(cases) * 3 // 4]:
        models = [{"author": "A", "text": "word1 word2"}]
        pyramid = Pyramid.objects.create(case=case, version=1, state="current", model_texts=models)
        uids = range(1, SCUS + 1)
        SCU.objects.bulk_create(
            SCU(pyramid=pyramid, uid=uid, label=f"Fact {uid}", contributors=marked) for uid in uids
        )
        work = case.assignments
        work.update(status="done", revision=1, active_seconds=40, changed_at=then, finished_at=then)
        judging = list(work.filter(kind__in=["rate", "match"]).select_related("summary"))
        for one in judging:
            if one.kind == "rate":
                keys = ("answer:readability", "answer:responsiveness")
                one.finished = Version(
                    {k: one.summary_id % 4 + draw.choice([1, 1, 2]) for k in keys}
                )
            else:
                match = {"contributors": marked, "comment": ""}
                matches = {f"match:{uid}": match for uid in draw.sample(uids[:7], 5)}
                one.finished = Version(matches, {"text": one.summary.text, "pyramid": pyramid.key})
        rows.update(judging, ["finished"])
    queue.open_ready(campaign)


def report(name: str, action: Callable[[], object], repeats: int = 1) -> None:
    clock, processor = [], []
    for _ in range(repeats):
        started, used = time.perf_counter(), time.process_time()
        action()
        clock.append(time.perf_counter() - started)
        processor.append(time.process_time() - used)
    times = (f"{1000 * statistics.median(series):,.0f}" for series in (clock, processor))
    print(f"| {name} | {' | '.join(times)} |", flush=True)


def time_pages(campaign: Any, stage: str, only: int | None = None) -> None:
    from django.test import Client

    client = Client(headers={"host": "localhost"})
    organizer = campaign.memberships.get(role="organizer").person
    client.force_login(organizer, "assessment.accounts.authentication.PasswordBackend")
    paths = ["overview/", "plan/", "progress/", "assignments/"]
    if one := campaign.assignments.filter(kind="match").first():
        paths += [
            "assignments/?page=200",
            f"assignments/?assessor={one.assessor_id}&status=unfinished",
            "assignments/?kind=rate&status=done",
            "assignments/?only=flagged",
            f"assignments/?peer={one.summary.peer_id}",
            *("quality/", "quality/disagreements/", "topics/", "documents/", "peers/"),
            f"topics/{one.topic_id}/",
            f"topics/{one.topic_id}/remove/",
            f"cases/{one.case_id}/",
            f"peers/{one.summary.peer_id}/",
            f"peers/{one.summary.peer_id}/remove/",
            f"summaries/{one.summary_id}/",
        ]
    for path in paths[:only]:

        def load(path: str = path) -> None:
            assert client.get(f"/c/large/{path}").status_code == 200

        report(f"{stage}: `{path}`", load, repeats=3)


def run(scale: int) -> None:
    from django.core.management import call_command
    from django.db import transaction

    from assessment.campaigns import jobs
    from assessment.material import removal
    from assessment.planning import moving, planner
    from assessment.quality import report as quality

    call_command("migrate", verbosity=0)
    with transaction.atomic():
        campaign = build(48 * scale)
    print("| What | Wall ms | CPU ms |\n|---|---:|---:|")
    time_pages(campaign, "Unplanned", only=2)
    planner.set_options(campaign, overlap=0.1, repeats=0.02)
    report("The planning job", lambda: planner.plan(campaign))
    time_pages(campaign, "Planned", only=3)
    with transaction.atomic():
        judge(campaign)
    quality.current(campaign)
    report("The quality job", lambda: jobs.run_to_end(campaign))
    time_pages(campaign, "Mostly judged")
    first, second = (m.person for m in campaign.memberships.filter(role="assessor")[:2])
    report(
        "Moving one assessor's work", lambda: moving.move_soon(campaign, second, assessor=first.pk)
    )
    report("Its job", lambda: jobs.run_to_end(campaign))
    peer = campaign.peers.get(code="0")
    report("Archiving a run", lambda: removal.remove(peer))
    report("Bringing it back", lambda: removal.bring_back(peer))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\n{campaign.assignments.count():,} assignments; peak memory {peak:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--keep", metavar="FOLDER", help="a new MASTABA_HOME to leave it all in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["MASTABA_HOME"] = arguments.keep or home
        os.environ["DJANGO_SETTINGS_MODULE"] = "assessment.config.settings"
        django.setup()
        run(arguments.scale)


if __name__ == "__main__":
    main()

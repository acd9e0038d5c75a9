"""The quality report: computed on the spot while it is small, and by a job after that."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Sum, TextField
from django.db.models.functions import Cast

from assessment.campaigns import jobs
from assessment.campaigns.models import Campaign, Job
from assessment.judging.models import Purpose, QualityReport
from assessment.judging.tasks import grade
from assessment.planning import selection
from assessment.quality import measures
from assessment.quality.judgments import finished_work, read_judgments

JUDGMENTS_WITHOUT_A_JOB = 1500
SOURCES = {
    "assessors": "Between assessors",
    "identical": "On identical summaries",
    "repeats": "On hidden repeats",
}


@dataclass
class Report:
    agreement: list[measures.Alpha] = field(default_factory=list)
    leniency: list[measures.Leniency] = field(default_factory=list)
    consistency: list[measures.Consistency] = field(default_factory=list)
    differences: list[measures.Difference] = field(default_factory=list)
    stale: bool = False
    """Whether judgments have changed since. A job is then bringing it up to date."""


def compute(campaign: Campaign) -> Report:
    asked = (*grade.QUALITY, *grade.EXCESS, *campaign.protocol.questions)
    questions = {question.metric: question for question in asked}
    judgments = read_judgments(campaign)
    regular = [judgment for judgment in judgments if judgment.purpose == Purpose.REGULAR]
    items = measures.grouped(regular, lambda judgment: judgment.item)
    differences = [measures.difference("assessors", group, questions) for group in items]
    pairs: Counter[tuple[int | None, str]] = Counter()
    same = pairs.copy()
    for source, pair in measures.own_pairs(judgments):
        differences.append(measures.difference(source, pair, questions))
        pairs[pair[0].assessor, source] += 1
        same[pair[0].assessor, source] += differences[-1] is None
    return Report(
        list(measures.alphas(items, questions)),
        list(measures.leniencies(regular, questions)),
        [measures.Consistency(*key, count, same[key]) for key, count in pairs.items()],
        sorted(filter(None, differences), key=lambda one: (-one.size, one.assignments)),
    )


def current(campaign: Campaign) -> Report:
    if not finished_work(campaign)[JUDGMENTS_WITHOUT_A_JOB:].exists():
        return compute(campaign)
    stored = QualityReport.objects.filter(campaign=campaign)
    # As text, which msgspec turns into the report several times faster than by way of dicts.
    revision, data = stored.values_list("revision", Cast("data", TextField())).first() or (-1, "{}")
    report = msgspec.json.decode(data, type=Report)
    report.stale = revision != _revision(campaign)
    earlier = campaign.jobs.filter(action=jobs.action_name(measure_quality))
    if report.stale and not earlier.exclude(status=Job.Status.DONE).exists():
        earlier.filter(status=Job.Status.DONE).delete()
        jobs.enqueue(campaign, measure_quality, {"": 0})
    return report


def measure_quality(job: Job) -> None:
    # The revision is read first, so a change in between leaves the report stale.
    revision = _revision(job.campaign)
    data = msgspec.to_builtins(compute(job.campaign))
    with transaction.atomic():
        jobs.hold(job)
        QualityReport(campaign=job.campaign, revision=revision, data=data).save()


def differences(
    campaign: Campaign,
    report: Report,
    source: str = "assessors",
    assessor: int | None = None,
    settled: bool = False,
) -> list[measures.Difference]:
    """The widest first: those that await adjudication or, if `settled`, those that have it."""
    adjudications = finished_work(campaign).filter(purpose=Purpose.ADJUDICATION)
    adjudicated = set(adjudications.values_list("item", flat=True))
    return [
        one
        for one in report.differences
        if one.source == source
        and (one.item in adjudicated and source == "assessors") == settled
        and (assessor is None or assessor in one.assessors)
    ]


def with_judgments(page: list[measures.Difference]) -> list[dict[str, Any]]:
    ids = [pk for one in page for pk in one.assignments]
    found = {assignment.pk: assignment for assignment in selection.with_names(ids)}
    return [
        {"size": one.size, "words": one.words, "judgments": [found[pk] for pk in one.assignments]}
        for one in page
        if found.keys() >= set(one.assignments)
    ]


def _revision(campaign: Campaign) -> int:
    return int(campaign.cases.aggregate(total=Sum("revision", default=0))["total"])

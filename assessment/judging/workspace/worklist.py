"""An assessor's own work: what is left, what comes next, and what was done."""

from typing import Any
from uuid import UUID

from django.db.models import Count, F, Min, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign
from assessment.judging import queue
from assessment.judging.models import Assignment, Assignments, Status, Version
from assessment.judging.task import TASKS

STEPS_BACK = 50
_COUNTS = {
    "total": Count("pk"),
    **{status: Count("pk", filter=Q(status=status)) for status in Status.values},
}


def heading(assignment: Assignment) -> str:
    case, words = assignment.case, [assignment.topic.code]
    if case and case.document_set.label:
        words.append(f"set {case.document_set.label}")
    if case and case.words:
        words.append(f"{case.words} words")
    return ", ".join(words)


def is_blind(assignment: Assignment) -> bool:
    return TASKS[assignment.kind].is_blind(assignment, assignment.stored or Version())


def blind_topics(campaign: Campaign, work: Assignments) -> set[int]:
    """Those on which an answer is still to be given without knowing the topic."""
    owed = work.exclude(status=Status.DONE, draft__isnull=True).order_by()
    states = owed.values("topic_id", "kind", "unasked", "draft", "finished").distinct()
    return {row["topic_id"] for row in states if is_blind(Assignment(campaign=campaign, **row))}


def resume(campaign: Campaign, person: Person) -> Assignment | None:
    """Where the person stopped: what they last changed if it is unfinished, else what follows."""
    changed = queue.work_of(campaign, person).filter(changed_at__isnull=False)
    last = changed.order_by("-changed_at").first()
    if last and last.state == Status.OPEN:
        return last
    return queue.next_for(campaign, person, last.token if last else None)


def by_kind(work: Assignments) -> list[dict[str, Any]]:
    rows = {row["kind"]: dict(row) for row in work.order_by().values("kind").annotate(**_COUNTS)}
    return [rows[kind] | {"title": task.title} for kind, task in TASKS.items() if kind in rows]


def by_topic(work: Assignments) -> QuerySet[Any, Any]:
    """Topics with open work come first. `number` stands for the id of a blind one."""
    return (
        work.values("topic", code=F("topic__code"))
        .annotate(**_COUNTS, first_open=Min("position", filter=Q(status=Status.OPEN)))
        .annotate(number=Window(RowNumber(), order_by="topic"))
        .order_by(F("first_open").asc(nulls_last=True), "topic")
    )


def latest_first(work: Assignments) -> Assignments:
    return work.order_by(F("changed_at").desc(nulls_last=True), "position")


def before(assignment: Assignment) -> list[UUID]:
    """What its assessor worked on before it, the latest first."""
    work = queue.work_of(assignment.campaign, assignment.assessor)
    earlier = work.filter(changed_at__lt=assignment.changed_at or timezone.now())
    return list(earlier.order_by("-changed_at").values_list("token", flat=True)[:STEPS_BACK])

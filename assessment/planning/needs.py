"""The work that the protocol needs. The planner, Overview, results and releases all ask here."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from math import ceil
from typing import Any, cast

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Least
from django.db.models.lookups import LessThan

from assessment.campaigns.contents import count_of, live_cases, model_summaries
from assessment.campaigns.models import Campaign, Case, Summary, Topic
from assessment.judging.models import Assignment, Assignments, Purpose, live_assignments
from assessment.judging.task import TASKS, Drawing, Need, Task, unfinished, writing_kinds
from assessment.planning.sample import in_sample

_PATHS: dict[Any, tuple[str, str]] = {
    Topic: ("topic", "pk"),
    Case: ("case", "document_set__topic"),
    Summary: ("summary", "case__document_set__topic"),
}
"""For each sort of subject: what an assignment calls it, and the way to its topic."""


def planned_work() -> Assignments:
    return live_assignments().filter(purpose=Purpose.REGULAR)


def tasks_on(campaign: Campaign) -> list[Task]:
    protocol = campaign.protocol
    return [task for task in TASKS.values() if task.is_on(protocol)]


def unassigned(campaign: Campaign) -> dict[str, int]:
    """For each kind of task, the assignments that are wanted and that nobody has."""
    counts = {
        task.name: task.lacking(campaign)
        if isinstance(task, Drawing)
        else sum(_lacking(campaign, task, _seats(campaign, task)))
        for task in tasks_on(campaign)
    }
    return {kind: count for kind, count in counts.items() if count}


def advice(campaign: Campaign) -> list[str]:
    drawing = (task for task in tasks_on(campaign) if isinstance(task, Drawing))
    return [said for task in drawing if (said := task.advice(campaign))]


def needs(
    campaign: Campaign, task: Task, topics: QuerySet[Topic], only_new: bool = False
) -> list[Need]:
    """The items behind that count, on some topics. `only_new` skips all that was ever planned."""
    if isinstance(task, Drawing):
        return task.draw(campaign, topics, only_new)
    every = _seats(campaign, task)
    name, to_topic = _PATHS[every.model]
    seats = every.filter(**{f"{to_topic}__in": topics})
    if name == "summary":
        # Else SQLite reads every summary of the campaign to find those of one topic.
        seats = every.filter(case__in=Case.with_staged.filter(document_set__topic__in=topics))
    if only_new:
        ever = Assignment.objects.filter(kind=task.name, **{name: OuterRef("pk")})
        seats = seats.exclude(Exists(ever))
    case: Any = {"topic": Value(0), "case": F("pk"), "summary": F("case")}[name]
    rows = seats.values_list("pk", to_topic, case, "wanted", "filled")
    more = _overlapping(campaign, task, every, seats, topics)
    short = [
        row
        for row in (rows if more else rows.filter(filled__lt=F("wanted")))
        if row[4] < row[3] + (row[0] in more)
    ]
    if not short:
        return []
    cases = live_cases(campaign).filter(document_set__topic__in=topics).order_by()
    of_cases = {} if name == "topic" else {one.pk: one for one in cases}
    of_topics = {one.document_set.topic_id: one.document_set.topic for one in of_cases.values()}
    of_topics = of_topics or topics.in_bulk()
    found = [
        Need(
            of_topics[topic], of_cases.get(case), wanted + (pk in more), (pk,) * (name == "summary")
        )
        for pk, topic, case, wanted, _ in sorted(short)
        if topic in of_topics
    ]
    return task.brief(campaign, found)


def _seats(campaign: Campaign, task: Task) -> QuerySet[Any]:
    """Its subjects in the sample, each with the number of people `wanted` and of seats `filled`."""
    subjects, protocol = task.subjects(campaign).order_by(), campaign.protocol
    subjects = subjects.filter(in_sample(campaign, _PATHS[subjects.model][1], task))
    if "wanted" not in subjects.query.annotations:
        subjects = subjects.annotate(
            wanted=Value(protocol.judgments_per_item if task.shared else 1)
        )
    work = planned_work().filter(kind=task.name)
    own = work.filter(**{_PATHS[subjects.model][0]: OuterRef("pk")})
    # An item has as many judgments as its least answered part. Parts that go together count once.
    partial = (
        work.filter(campaign=campaign, unasked__gt="").values_list("unasked", flat=True).distinct()
    )
    lists = list(partial) if (parts := task.parts(protocol)) else []
    groups = {frozenset(each for each in lists if part in each.split()) for part in parts}
    counts = [count_of(own.exclude(unasked__in=group)) for group in groups if group]
    filled: Any = Least(*counts, counts[0]) if counts else count_of(own)
    return cast(QuerySet[Any], subjects.annotate(filled=filled))


def _lacking(campaign: Campaign, task: Task, seats: QuerySet[Any]) -> tuple[int, int]:
    """The empty seats, and how many more items should have an extra one, for the overlap."""
    groups = list(seats.values_list("wanted", "filled").annotate(n=Count("*")))
    empty = sum(max(wanted - filled, 0) * n for wanted, filled, n in groups)
    share = round(campaign.protocol.overlap * sum(n for *_, n in groups)) if task.shared else 0
    over = sum(n for wanted, filled, n in groups if filled > wanted)
    return empty, max(share - over, 0)


def _overlapping(
    campaign: Campaign,
    task: Task,
    every: QuerySet[Any],
    seats: QuerySet[Any],
    topics: QuerySet[Topic],
) -> set[int]:
    """Those of the seats' subjects that are to get one judgment more."""
    # No more than their own share, however much the other topics lack.
    overlap = campaign.protocol.overlap if task.shared else 0
    share = ceil(overlap * seats.count()) if overlap else 0
    if not share:
        return set()
    in_play = campaign.topics.filter(Q(assessor__isnull=False) | Q(pk__in=topics))
    every = every.filter(**{f"{_PATHS[every.model][1]}__in": in_play})
    free = seats.filter(filled__lte=F("wanted")).values_list("pk", _PATHS[every.model][1])
    # By lot within a topic, and from the topics in turn, so that every assessor is compared.
    turns: defaultdict[int, Iterator[int]] = defaultdict(count)
    drawn = sorted(sorted(free, key=lambda row: lot(row[0])), key=lambda row: next(turns[row[1]]))
    return {pk for pk, _ in drawn[: min(_lacking(campaign, task, every)[1], share)]}


def cases_in_use(campaign: Campaign) -> QuerySet[Case]:
    """A set that has no summary, and gets none written, has nothing to judge or to wait for."""
    if any(task.writes for task in tasks_on(campaign)):
        return live_cases(campaign)
    return live_cases(campaign).filter(Exists(Summary.objects.filter(case=OuterRef("pk"))))


def awaiting_models(campaign: Campaign) -> Q:
    """The cases whose models are being written, or are about to be."""
    being_written = Q(unfinished("case", lambda task: task.writes, "pk"))
    if not any(task.writes for task in tasks_on(campaign)):
        return being_written
    writing = planned_work().filter(case=OuterRef("pk"), kind__in=writing_kinds())
    models = count_of(model_summaries().filter(case=OuterRef("pk")))
    return being_written | Q(~Exists(writing), LessThan(models, campaign.protocol.models_per_set))


def lot(*key: object) -> bytes:
    """A sort key that looks random, and is the same each time."""
    return blake2b(repr(key).encode(), digest_size=8).digest()

"""Making the plan. Planning again adds only what is missing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count, islice

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from assessment.accounts.models import Person
from assessment.campaigns import jobs
from assessment.campaigns.contents import complete_topic, live_summaries
from assessment.campaigns.models import Campaign, Job, Topic
from assessment.campaigns.protocol import Protocol
from assessment.campaigns.setup import lock_campaign
from assessment.judging import queue, saving
from assessment.judging.models import Assignment, Kind, Plan
from assessment.judging.models.assignment import STARTED
from assessment.planning import selection, staff
from assessment.planning.needs import Survey
from assessment.planning.repeats import missing_repeats
from assessment.planning.staffing import Seat, Staffing
from scoring.errors import InputError

ROWS_AT_ONCE = 500
"""For one transaction, which on SQLite keeps all assessors waiting."""
SUMMARIES_WITHOUT_A_JOB = 1000


@dataclass(frozen=True)
class Planned:
    added: dict[str, int]
    """New assignments, by kind of task."""
    unfilled: dict[str, int]
    """Assignments that are needed, but that nobody who takes part may do."""


@transaction.atomic
def set_options(
    campaign: Campaign,
    assessors: Collection[Person] | None = None,
    common_queue: bool | None = None,
    **protocol: float,
) -> None:
    """Change what is given. `protocol` takes fields of the protocol, such as `overlap`."""
    lock_campaign(campaign)
    try:
        campaign.protocol = msgspec.convert(campaign.protocol_data | protocol, Protocol)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
    campaign.save(update_fields=["protocol_data"])
    stored = staff.plan_of(campaign)
    if common_queue is not None:
        stored.common_queue = common_queue
    if assessors is not None:
        by_role = staff.assessor_ids(campaign)
        stored.taking_part = {
            str(person.pk): person in assessors
            for person in staff.possible_judges(campaign)
            if (person in assessors) != (person.pk in by_role)
        }
    stored.save()


@transaction.atomic
def add_empty_topics(campaign: Campaign, number: int) -> None:
    """For assessors to develop."""
    lock_campaign(campaign)
    taken = set(Topic.with_staged.filter(campaign=campaign).values_list("code", flat=True))
    free = (code for code in (f"T{n:03}" for n in count(1)) if code not in taken)
    for code in islice(free, number):
        complete_topic(campaign.topics.create(code=code))


def plan(campaign: Campaign, topics: QuerySet[Topic] | None = None) -> Planned:
    """Assign every task of the protocol that is not assigned yet, on all topics or some."""
    require_people(campaign)
    Plan.objects.get_or_create(campaign=campaign)
    topics = (campaign.topics.all() if topics is None else topics).filter(archived=False)
    _take_back_conflicted(campaign, topics)
    staffing = Staffing(campaign, Survey(campaign, topics).needs())
    _store_topic_assessors(staffing.choose_topic_assessors())
    seats = sorted(staffing.seats(), key=lambda seat: seat.need.topic.pk)
    added = _store(campaign, map(_assignment, seats))
    added += _store(campaign, missing_repeats(campaign, topics, staffing.people))
    _store_unfilled(campaign, topics, staffing.unfilled)
    return Planned(dict(added), dict(sum(staffing.unfilled.values(), Counter[str]())))


def _store_unfilled(
    campaign: Campaign, topics: QuerySet[Topic], unfilled: dict[str, Counter[str]]
) -> None:
    """Kept, as nobody is looking when a job or a late run makes the plan."""
    planned = set(topics.values_list("code", flat=True))
    with transaction.atomic():
        stored = Plan.objects.select_for_update().get(campaign=campaign)
        others = {code: counts for code, counts in stored.unfilled.items() if code not in planned}
        stored.unfilled = others | unfilled
        stored.save(update_fields=["unfilled"])


def require_people(campaign: Campaign) -> None:
    if not staff.taking_part(campaign):
        raise InputError(
            "Nobody takes part yet. Invite an assessor, or choose yourself: "
            "an organizer may judge too."
        )


def plan_soon(campaign: Campaign, topics: QuerySet[Topic] | None = None) -> Planned | None:
    """Plan all topics, or some that have an assessor. Many are left to a job, giving None."""
    scope = campaign.topics.all() if topics is None else topics
    summaries = live_summaries().filter(case__document_set__topic__in=scope)
    if not summaries[SUMMARIES_WITHOUT_A_JOB:].exists():
        return plan(campaign, scope)
    require_people(campaign)
    jobs.enqueue(campaign, assign_work, {"all" if topics is None else "assigned": 0}, priority=-1)
    return None


def assign_work(job: Job) -> None:
    # Running twice does no harm, as the constraints let each slot be filled once.
    if job.subject == "all":
        plan(job.campaign)
    elif staff.taking_part(job.campaign):
        plan(job.campaign, job.campaign.topics.exclude(assessor=None))


def is_planning(campaign: Campaign) -> bool:
    planning = campaign.jobs.filter(action=jobs.action_name(assign_work))
    return planning.filter(status__in=jobs.UNFINISHED).exists()


def follow_up(campaign: Campaign, topic_id: int) -> None:
    """Slot in what has just been added to a topic, if the topic's work is assigned already."""
    topic = campaign.topics.filter(pk=topic_id, assessor__isnull=False)
    if topic.exists() and staff.taking_part(campaign):
        plan(campaign, topic)


def _take_back_conflicted(campaign: Campaign, topics: QuerySet[Topic]) -> None:
    """Free the slots that a conflict of interest, declared after planning, rules out."""
    work = selection.select(campaign, only="conflicted").filter(topic__in=topics).exclude(STARTED)
    if affected := set(work.values_list("topic", flat=True)):
        with transaction.atomic():
            saving.lock_topics(*affected)
            work.delete()


def _store_topic_assessors(topics: list[Topic]) -> None:
    by_assessor = defaultdict(list)
    for topic in topics:
        by_assessor[topic.assessor_id].append(topic.pk)
    for assessor, ids in by_assessor.items():
        Topic.objects.filter(pk__in=ids).update(assessor=assessor)


def _assignment(seat: Seat) -> Assignment:
    need = seat.need
    ids = [text.pk if text else None for text in (need.summary, need.model)]
    subject = need.case or need.topic
    return Assignment.of(Kind(need.kind), subject, *ids, slot=seat.slot, assessor_id=seat.assessor)


def _store(campaign: Campaign, assignments: Iterable[Assignment]) -> Counter[str]:
    added: Counter[str] = Counter()
    remaining = iter(assignments)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        topics = {assignment.topic_id for assignment in batch}
        with transaction.atomic():
            saving.lock_topics(*topics)
            batch = _still_wanted(batch, topics)
            Assignment.objects.bulk_create(batch, ignore_conflicts=True)
            queue.open_ready(campaign, topic__in=topics)
        added.update(str(assignment.kind) for assignment in batch)
    return added


def _still_wanted(batch: list[Assignment], topic_ids: set[int]) -> list[Assignment]:
    """Without those whose topic or summary was removed while the plan was being made."""
    live = Topic.objects.filter(pk__in=topic_ids, archived=False)
    topics = set(live.values_list("pk", flat=True))
    named = {pk for row in batch for pk in (row.summary_id, row.model_id) if pk}
    summaries = {None, *live_summaries().filter(pk__in=named).values_list("pk", flat=True)}
    return [r for r in batch if r.topic_id in topics and {r.summary_id, r.model_id} <= summaries]

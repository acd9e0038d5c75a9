"""Making the plan. Planning again adds only what is missing."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from assessment.accounts.models import Person
from assessment.campaigns import jobs
from assessment.campaigns.contents import complete_topic, live_summaries
from assessment.campaigns.locks import lock_campaign, lock_topics
from assessment.campaigns.models import Campaign, Case, Job, Topic
from assessment.campaigns.protocol_rules import protocol_from
from assessment.config import rows
from assessment.judging import queue
from assessment.judging.assignments import NewWork, shown_by, store_many, withdraw_for_good
from assessment.judging.examiners import examiner
from assessment.judging.models import STARTED, Assignment, Plan, Status
from assessment.judging.task import TASKS
from assessment.planning import kept, selection, staff
from assessment.planning.needs import needs, planned_work, tasks_on
from assessment.planning.repeats import place_repeats
from assessment.planning.staffing import Staffing
from assessment.planning.workload import UNASSIGNED
from scoring.errors import InputError

SUMMARIES_WITHOUT_A_JOB = 1000
ASSIGNMENTS_AT_ONCE = 1000
TOPICS_IN_A_JOB = 20
"""As many ids as its subject holds."""
ANALYSED_AFTER = 10
"""Batches. By then enough rows tell their shape, and a pass over them is still short."""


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
    old, campaign.protocol = campaign.protocol, protocol_from(campaign.protocol_data | protocol)
    campaign.save(update_fields=["protocol_data"])
    if old.judged_priorities != campaign.protocol.judged_priorities:
        # An empty summary scores zero, unjudged, if its run is one of those judged by hand.
        Case.touch(campaign=campaign)
    stored = staff.plan_of(campaign)
    if common_queue is not None:
        stored.common_queue = common_queue
    if assessors is not None:
        by_role, chosen = staff.assessor_ids(campaign), {person.pk for person in assessors}
        stored.taking_part = {
            str(pk): pk in chosen
            for pk in staff.possible_judges(campaign).values_list("pk", flat=True)
            if (pk in chosen) != (pk in by_role)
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


def plan(
    campaign: Campaign, topics: QuerySet[Topic] | None = None, only_new: bool = False
) -> Planned:
    """Assign what the protocol needs, on all topics or some."""
    require_people(campaign)
    topics = (campaign.topics.all() if topics is None else topics).filter(archived=False)
    if not only_new:
        _take_back_conflicted(campaign, topics)
    wanted = [
        (task, need)
        for task in tasks_on(campaign)
        for need in needs(campaign, task, topics, only_new)
    ]
    if only_new and not wanted:
        return Planned({}, {})
    staffing = Staffing(campaign, wanted, only_new)
    _store_topic_assessors(staffing.choose_topic_assessors())
    added = _store(campaign, staffing.assignments())
    added += _extend(staffing.extended)
    if added or not only_new:
        added += _store(campaign, place_repeats(campaign, topics, staffing.people))
        examiner().planned(campaign)
    _store_unfilled(
        campaign,
        set() if only_new else set(topics.values_list("code", flat=True)),
        staffing.unfilled,
    )
    return Planned(dict(added), dict(sum(staffing.unfilled.values(), Counter[str]())))


@transaction.atomic
def _store_unfilled(
    campaign: Campaign, planned: set[str], unfilled: dict[str, Counter[str]]
) -> None:
    """Kept, as nobody is looking when a job or a late run makes the plan."""
    stored, _ = Plan.objects.select_for_update().get_or_create(campaign=campaign)
    stored.unfilled = {
        code: n for code, n in stored.unfilled.items() if code not in planned
    } | unfilled
    stored.save(update_fields=["unfilled"])


def unfilled(campaign: Campaign, unassigned: dict[str, int]) -> dict[str, int]:
    """Of what is unassigned, that which nobody was free for when it was last planned."""
    return dict(
        sum(map(Counter, staff.plan_of(campaign).unfilled.values()), Counter[str]())
        & Counter(unassigned)
    )


def require_people(campaign: Campaign) -> None:
    if not staff.can_plan(campaign):
        raise InputError(
            "Nobody takes part yet. Invite an assessor and wait until they have joined, or choose "
            "yourself: an organizer may judge too."
        )


def plan_soon(campaign: Campaign, topics: QuerySet[Topic] | None = None) -> Planned | None:
    """Plan all topics, or some. Many summaries are left to jobs, giving None."""
    require_people(campaign)
    if has_many_summaries(campaign.topics.all() if topics is None else topics):
        names = ["all"] if topics is None else map(str, topics.values_list("pk", flat=True))
        subjects = map(",".join, rows.in_groups(names, TOPICS_IN_A_JOB))
        jobs.enqueue(campaign, assign_work, dict.fromkeys(subjects, 0), priority=-1)
        return None
    with transaction.atomic():
        lock_campaign(campaign)
        return plan(campaign, topics)


def has_many_summaries(topics: QuerySet[Topic], most: int | None = None) -> bool:
    summaries = live_summaries().filter(case__document_set__topic__in=topics)
    return summaries[most or SUMMARIES_WITHOUT_A_JOB :].exists()


def assign_work(job: Job) -> None:
    """Running twice does no harm, as each slot is filled once."""
    campaign = job.campaign
    if job.subject == "assigned":
        follow_up(campaign, campaign.topics.all())
    elif job.subject == "all":
        plan(campaign)
    else:
        plan(campaign, campaign.topics.filter(pk__in=job.subject.split(",")))
    # So that whoever waits for the plan then finds what it has left.
    if job.subject.isalpha() and kept.is_large(campaign):
        UNASSIGNED.keep(job)


def is_planning(campaign: Campaign) -> bool:
    return jobs.under_way(campaign, assign_work)


def _assigned(campaign: Campaign) -> QuerySet[Topic]:
    """A topic that was planned for a crowd alone has no assessor."""
    if not staff.plan_of(campaign).common_queue:
        return campaign.topics.exclude(assessor=None)
    planned = planned_work().filter(topic=OuterRef("pk"), batch=None)
    return campaign.topics.filter(Q(assessor__isnull=False) | Q(Exists(planned)))


def follow_up(campaign: Campaign, topics: Iterable[Any]) -> None:
    """Slot in what has just been added to these topics, where their work is assigned already."""
    assigned = _assigned(campaign).filter(pk__in=topics)
    if assigned.exists() and staff.can_plan(campaign):
        plan(campaign, assigned, only_new=True)


def follow_up_soon(campaign: Campaign) -> None:
    """On all topics. The caller holds no lock, or all of them."""
    if has_many_summaries(_assigned(campaign)):
        jobs.enqueue(campaign, assign_work, {"assigned": 0}, priority=-1)
    else:
        follow_up(campaign, campaign.topics.all())


def _take_back_conflicted(campaign: Campaign, topics: QuerySet[Topic]) -> None:
    """Free the slots that a conflict of interest, declared after planning, rules out."""
    work = selection.select(campaign, only="conflicted").filter(topic__in=topics).exclude(STARTED)
    if affected := set(work.values_list("topic", flat=True)):
        with transaction.atomic():
            lock_topics(*affected)
            withdraw_for_good(work.filter(topic__in=affected))


def _store_topic_assessors(topics: list[Topic]) -> None:
    for some in rows.in_groups(sorted(topics, key=lambda topic: topic.pk)):
        with transaction.atomic():
            rows.update(some, ["assessor"])


def _store(campaign: Campaign, assignments: Iterable[NewWork | Assignment]) -> Counter[str]:
    """In short transactions, since on SQLite each keeps all assessors waiting."""
    added: Counter[str] = Counter()
    # Where all is judging, hardly anything waits, and changing a row costs half of adding it.
    opened = all(task.shared for task in tasks_on(campaign))
    status = Status.OPEN if opened else Status.WAITING
    for done, batch in enumerate(rows.in_groups(assignments, ASSIGNMENTS_AT_ONCE)):
        if done == ANALYSED_AFTER:
            rows.analyse(Assignment)
        topics = {assignment.topic_id for assignment in batch}
        with transaction.atomic():
            lock_topics(*topics)
            store_many(batch := _still_wanted(batch, topics), status.value)
            # Nothing waits for the judging of summaries.
            only_judging = all(TASKS[kind].shared for kind in {one.kind for one in batch})
            turn = queue.open_ready if only_judging and not opened else queue.settle
            turn(campaign, topic__in=rows.among(topics))
        added.update(assignment.kind for assignment in batch)
    return added


def _extend(extended: dict[int, tuple[str, int, str]]) -> Counter[str]:
    """Ask more of these assignments. What was finished of them counts meanwhile."""
    for ids in rows.in_groups(sorted(extended, key=extended.__getitem__)):
        with transaction.atomic():
            lock_topics(*{extended[pk][1] for pk in ids})
            for unasked in {extended[pk][2] for pk in ids}:
                alike = [pk for pk in ids if extended[pk][2] == unasked]
                Assignment.objects.filter(pk__in=alike).update(unasked=unasked)
            Assignment.objects.filter(pk__in=ids, status=Status.DONE).update(status=Status.OPEN)
    return Counter(kind for kind, _, _ in extended.values())


def _still_wanted(batch: list[Any], topic_ids: set[int]) -> list[Any]:
    """Without those that were removed, or given out by another plan, while this one was made."""
    live = Topic.objects.filter(pk__in=rows.among(topic_ids), archived=False)
    topics = set(live.values_list("pk", flat=True))
    shown = [shown_by(row.item) for row in batch]
    named = live_summaries().filter(pk__in=rows.among({pk for each in shown for pk in each}))
    summaries = set(named.values_list("pk", flat=True))
    items = rows.among({row.item for row in batch})
    held = Assignment.with_staged.filter(archived=False, item__in=items)
    taken = list(held.values_list("item", "purpose", "slot", "assessor"))
    slots = {(item, purpose, slot) for item, purpose, slot, _ in taken}
    holders = {(item, purpose, person) for item, purpose, _, person in taken if person}
    return [
        row
        for row, own in zip(batch, shown, strict=True)
        if row.topic_id in topics
        and summaries.issuperset(own)
        and (row.item, row.purpose, row.slot) not in slots
        and (row.item, row.purpose, row.assessor_id) not in holders
    ]

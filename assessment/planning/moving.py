"""Giving work to someone else. Its history goes with it; finished judgments keep their author."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from assessment.accounts.models import Person
from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Topic
from assessment.judging import queue, saving
from assessment.judging.models import Assignment, Kind, Purpose, Status
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import Assignments, live_assignments
from assessment.planning import planner, staff
from assessment.planning.needs import JUDGING
from scoring.errors import InputError

TOPICS_AT_ONCE = 10
_NOT_BOTH = {Kind.PYRAMID: Kind.REVIEW, Kind.REVIEW: Kind.PYRAMID}


@dataclass(frozen=True)
class Moved:
    moved: int
    kept: dict[str, int]
    """How many stayed where they were, for each reason."""


def move(campaign: Campaign, work: Assignments, to: Person | None) -> Moved:
    """Move assignments to a person or, for None, to the common queue."""
    if to and not staff.possible_judges(campaign).filter(pk=to.pk).exists():
        raise InputError(f"{to} cannot sign in to this campaign as an assessor or organizer.")
    work = work.filter(campaign=campaign, archived=False).exclude(assessor=to)
    outcomes: Counter[str] = Counter()
    for topics in _topics_in_turn(work):
        outcomes += _move_within(campaign, topics, work.filter(topic__in=topics), to)
    return Moved(outcomes.pop("", 0), dict(outcomes))


def withdraw(campaign: Campaign, work: Assignments) -> int:
    """Delete those of the assignments that hold no work, and say how many."""
    unstarted, count = work.filter(campaign=campaign).exclude(STARTED), 0
    for topics in _topics_in_turn(unstarted):
        with transaction.atomic():
            saving.lock_topics(*topics)
            _, deleted = unstarted.filter(topic__in=topics).delete()
            _tidy_repeats(topics)
            queue.open_ready(campaign, topic__in=topics)
        count += deleted.get(Assignment._meta.label, 0)
    return count


def assign_topics(campaign: Campaign, topics: QuerySet[Topic], person: Person) -> Moved:
    """Make a person the assessor of these topics: of the work left on them, and of new work."""
    chosen = campaign.topics.filter(pk__in=list(topics.values_list("pk", flat=True)))
    work = live_assignments().filter(topic__in=chosen, purpose=Purpose.REGULAR)
    work = work.exclude(kind__in=[Kind.WRITE, Kind.REVIEW]).exclude(status=Status.DONE)
    # The work of the topic's assessor until now, then first judgments that are anyone else's.
    inherited = move(campaign, work.filter(assessor=F("topic__assessor")), person).moved
    chosen.update(assessor=person)
    planner.set_options(campaign, assessors=[*staff.taking_part(campaign), person])
    planner.plan_soon(campaign, chosen)
    rest = move(campaign, work.filter(slot=0), person)
    return Moved(inherited + rest.moved, rest.kept)


def _topics_in_turn(work: Assignments) -> Iterator[list[int]]:
    """The work's topics, a few at a time, so that no transaction is long."""
    ids = sorted(set(work.order_by().values_list("topic", flat=True).distinct()))
    for start in range(0, len(ids), TOPICS_AT_ONCE):
        yield ids[start : start + TOPICS_AT_ONCE]


class _Receiver:
    """What someone has to do with some topics already."""

    def __init__(self, campaign: Campaign, topics: list[int], person: Person | None) -> None:
        self.person = person
        own = live_assignments().filter(topic__in=topics, assessor=person)
        held = list(own.values_list("item", "kind", "case")) if person else []
        self.items = {item for item, _, _ in held}
        self.tasks = {(kind, case) for _, kind, case in held}
        written = live_summaries().filter(case__document_set__topic__in=topics, peer__author=person)
        self.written = set(written.values_list("case", flat=True)) if person else set()
        conflicted = staff.conflicted(campaign).items()
        self.teams = {team for team, people in conflicted if person and person.pk in people}

    def take(self, row: Any) -> str:
        """The reason why they cannot, or nothing if they now have it."""
        if row.status == Status.DONE or (row.kind == Kind.WRITE and row.summary):
            return "finished work keeps its author"
        if row.purpose == Purpose.ADJUDICATION:
            return "an adjudication stays with its organizer"
        if self.person is None:
            return "" if row.kind in JUDGING else "only matching, grading and rating can be queued"
        if row.item in self.items or (row.kind == Kind.WRITE and row.case in self.written):
            return f"{self.person} has the same item already"
        if row.summary__peer__team in self.teams:
            return f"{self.person} has a conflict of interest"
        if (_NOT_BOTH.get(row.kind), row.case) in self.tasks:
            return "nobody reviews their own pyramid"
        self.items.add(row.item)
        self.tasks.add((row.kind, row.case))
        return ""


@transaction.atomic
def _move_within(
    campaign: Campaign, topics: list[int], work: Assignments, to: Person | None
) -> Counter[str]:
    saving.lock_topics(*topics)
    receiver = _Receiver(campaign, topics, to)
    fields = ("pk", "item", "kind", "purpose", "status", "topic", "case", "summary", "assessor")
    rows = work.exclude(purpose=Purpose.REPEAT).order_by("kind", "slot")
    outcomes: Counter[str] = Counter()
    given_up: dict[int | None, list[Any]] = defaultdict(list)
    for row in rows.values_list(*fields, "summary__peer__team", named=True):
        reason = receiver.take(row)
        outcomes[reason] += 1
        if not reason:
            given_up[row.assessor].append(row)
    chosen_repeats = list(work.filter(purpose=Purpose.REPEAT).values_list("pk", flat=True))
    for giver, given in given_up.items():
        Assignment.objects.filter(pk__in=[row.pk for row in given]).update(assessor=to)
        if to and giver:
            _hand_over(giver, given, to)
    # A repeat that could not follow its original would stay with someone who is being relieved.
    stranded = live_assignments().filter(pk__in=chosen_repeats).exclude(assessor=to)
    stranded.exclude(STARTED).delete()
    _tidy_repeats(topics)
    return outcomes


def _hand_over(giver: int, given: list[Any], to: Person) -> None:
    """Repeats follow their originals, and a topic follows the last of its assessor's work."""
    theirs = live_assignments().filter(assessor=giver)
    repeats = theirs.filter(purpose=Purpose.REPEAT, item__in=[row.item for row in given])
    repeats.exclude(STARTED).update(assessor=to)
    topics = {row.topic for row in given}
    left = theirs.filter(topic__in=topics, purpose=Purpose.REGULAR).exclude(status=Status.DONE)
    emptied = topics - set(left.values_list("topic", flat=True))
    Topic.objects.filter(pk__in=emptied, assessor=giver).update(assessor=to)


def _tidy_repeats(topics: list[int]) -> None:
    """Drop the unstarted repeats of items that their assessor no longer has."""
    work = live_assignments().filter(topic__in=topics)
    repeats = work.filter(purpose=Purpose.REPEAT).exclude(STARTED)
    if found := list(repeats.values_list("pk", "item", "assessor")):
        originals = set(work.filter(purpose=Purpose.REGULAR).values_list("item", "assessor"))
        orphans = [pk for pk, item, person in found if (item, person) not in originals]
        Assignment.objects.filter(pk__in=orphans).delete()

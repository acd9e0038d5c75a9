"""Which work is open, and what comes next for an assessor."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Exists, Min, OuterRef

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign, Team
from assessment.config.prepared import Update, first, prepared, prepared_update
from assessment.judging.models import Assignment, Purpose, Status
from assessment.judging.tasks import task_for
from assessment.judging.tasks.base import Assignments, live_assignments

SHOWN = ("summary", "topic", "case__document_set")
"""What showing an assignment reads, for `select_related`."""


def open_ready(campaign: Campaign, **which: object) -> None:
    """Open the waiting assignments that now have what they need."""
    waiting = live_assignments().filter(campaign=campaign, status=Status.WAITING, **which)
    # Work on one case and model waits for the same thing, so one of each is asked first. That
    # spares a large campaign both a long scan and the write lock when nothing is ready.
    samples = defaultdict(list)
    for _, kind, *_, pk in waiting.values_list("topic", "kind", "case", "model").annotate(
        Min("pk")
    ):
        samples[kind].append(pk)
    for kind, ids in samples.items():
        task, protocol = task_for(kind), campaign.protocol
        ready = task.ready(live_assignments().filter(pk__in=ids), protocol)
        if topics := set(ready.values_list("topic", flat=True)):
            task.ready(waiting.filter(kind=kind, topic__in=topics), protocol).update(
                status=Status.OPEN
            )


def work_of(campaign: Campaign, person: Person | None) -> Assignments:
    """A person's assignments in their order; for None, the common queue."""
    return live_assignments().filter(campaign=campaign, assessor=person).order_by("position")


def on_offer(campaign: Campaign, person: Person) -> Assignments:
    """The open part of the common queue that this person may take."""
    # Naming every purpose lets SQLite use the unique index, not read everything of theirs.
    own = live_assignments().filter(
        item=OuterRef("item"), purpose__in=Purpose.values, assessor=person
    )
    conflicts = Team.objects.filter(conflicted__person=person, pk=OuterRef("summary__peer__team"))
    offered = work_of(campaign, None).filter(status=Status.OPEN)
    return offered.filter(~Exists(own), ~Exists(conflicts))


def next_for(
    campaign: Campaign,
    person: Person,
    after: UUID | None = None,
    skip: Collection[UUID] = (),
    kind: str | None = None,
) -> Assignment | None:
    """The person's open assignment that follows `after`; at the end, the first of what is left;
    failing that, one taken from the common queue."""
    own = _first_open(campaign, person, after, list(skip), kind)
    if after and not own:
        own = _first_open(campaign, person, None, list(skip), kind)
    return first(own) or _take(campaign, person, kind)


@prepared
def _first_open(
    campaign: Campaign, person: Person, after: UUID | None, skip: list[UUID], kind: str | None
) -> Assignments:
    own = work_of(campaign, person)
    if after:
        own = own.filter(position__gt=own.filter(token=after).values("position"))
    own = own.filter(status=Status.OPEN, **({"kind": kind} if kind else {}))
    return own.exclude(token__in=skip).select_related(*SHOWN)[:1]


@prepared
def _first_on_offer(campaign: Campaign, person: Person, kind: str | None) -> Assignments:
    offered = on_offer(campaign, person).filter(**({"kind": kind} if kind else {}))
    return offered.select_related(*SHOWN).select_for_update(skip_locked=True, of=["self"])[:1]


@prepared_update
def _give(assignment: int, person: int) -> Update:
    return Assignment.with_staged.filter(pk=assignment), {"assessor": person}


def _take(campaign: Campaign, person: Person, kind: str | None) -> Assignment | None:
    while True:
        # Two requests of one person may pick two slots of one item; the constraint refuses one.
        with suppress(IntegrityError), transaction.atomic():
            assignment = first(_first_on_offer(campaign, person, kind))
            if assignment:
                assignment.assessor = person
                _give(assignment.pk, person.pk)
            return assignment

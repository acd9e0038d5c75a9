"""Changing a case's units. The page, the API and a writer's finish all come here."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from assessment.accounts.models import Person
from assessment.campaigns.contents import live_cases
from assessment.campaigns.locks import lock_campaign, lock_topics
from assessment.campaigns.models import Campaign, Case
from assessment.config.editions import require_seen
from assessment.config.rows import in_groups
from assessment.judging import history, queue
from assessment.judging.assignments import withdraw_for_good
from assessment.judging.models import (
    ANSWERED_ONCE,
    STARTED,
    Assignments,
    Status,
    lasting_assignments,
    live_assignments,
)
from assessment.kinds.checklist import units
from assessment.kinds.checklist.models import UnitList
from assessment.kinds.checklist.units import Unit
from assessment.kinds.pyramid import versions
from scoring.errors import InputError

CHECK, WRITE, REVIEW = "checklist", "write_units", "review_units"
BEING_WRITTEN = (
    "An assessor is writing these units. Wait until they finish, or discard their draft first."
)


class Effect(NamedTuple):
    """What a new list does to finished judgments."""

    judgments: int
    asked: list[Unit]
    """The units that some of them lack."""
    reopened: int
    dropped: list[Unit]
    """The units whose answers no longer count."""


def finished_checks(case: int | None) -> Assignments:
    work = lasting_assignments().filter(case=case, kind=CHECK, finished__isnull=False)
    return work.exclude(purpose__in=ANSWERED_ONCE)


def foresee(case: Case, proposed: Sequence[Unit], same_meaning: Collection[str]) -> Effect:
    units.check_units(proposed)
    held = units.of_case(case.pk)
    new = held.numbered(proposed, same_meaning)
    done = list(filter(None, finished_checks(case.pk).values_list("finished", flat=True)))
    asked = [it for it in _beyond(new, held.units) if any(units.lacks(v, [it]) for v in done)]
    reopened = sum(units.lacks(version, asked) for version in done)
    return Effect(len(done), asked, reopened, _beyond(held.units, new))


def _beyond(some: list[Unit], others: list[Unit]) -> list[Unit]:
    numbers = {unit.number for unit in others}
    return [unit for unit in some if unit.number not in numbers]


@transaction.atomic
def correct(
    case: Case,
    organizer: Person,
    proposed: Sequence[Unit],
    same_meaning: Collection[str] = (),
    seen: object = None,
) -> None:
    topic = case.document_set.topic_id
    lock_topics(topic)
    require_seen(seen, units.of_case(case.pk).edition, "The list of units")
    if being_written().filter(case=case).exists():
        raise InputError(BEING_WRITTEN)
    store(case.pk, organizer, proposed, f"Set by {organizer}", same_meaning)
    withdraw_for_good(needless([case.pk]))
    queue.settle(case.campaign, topic=topic)


def store(
    case: int,
    person: Person,
    proposed: Sequence[Unit],
    origin: str,
    same_meaning: Collection[str] = (),
) -> None:
    """Finished judgments that lack a new unit reopen for it, and count meanwhile on the others.

    The caller holds the topic's lock.
    """
    units.check_units(proposed)
    held = units.of_case(case)
    if (new := held.numbered(proposed, same_meaning)) == held.units:
        return
    UnitList.objects.create(case_id=case, units=msgspec.to_builtins(new), origin=origin[:300])
    Case.touch(pk=case)
    for one in finished_checks(case):
        assert one.finished is not None
        was, due = (units.lacks(one.finished, each) for each in (held.units, new))
        if was != due:
            one.status = Status.OPEN if due else Status.DONE
            history.record(one, person, {}, {}, note="The units changed")


def being_written() -> Assignments:
    return lasting_assignments().filter(kind=WRITE, draft__isnull=False, excluded=False)


def needless(cases: Collection[int]) -> Assignments:
    """The planned writing, and its review, that units from elsewhere leave nothing to do."""
    work = live_assignments().filter(case__in=cases)
    written = work.filter(STARTED, kind=WRITE).values("case")
    return work.filter(kind__in=[WRITE, REVIEW]).exclude(STARTED).exclude(case__in=written)


def with_only_a_pyramid(campaign: Campaign) -> QuerySet[Case]:
    free = live_cases(campaign).exclude(pk__in=being_written().values("case"))
    return free.filter(versions.has_current("pk"), ~units.has_units("pk"))


@transaction.atomic
def take_from_pyramids(campaign: Campaign) -> int:
    """For each case without units: a copy of its SCUs' labels and weights. Gives their number."""
    lock_campaign(campaign)
    cases = {case.pk: case for case in with_only_a_pyramid(campaign)}
    for some in in_groups(cases):
        held, rows = units.of_cases(some), []
        for pk, pyramids in versions.of_cases(some).items():
            assert pyramids.current is not None
            scus = pyramids.scus(pyramids.current.key)
            proposed = [
                Unit(str(uid), scus[uid]["label"], weight=float(len(models)))
                for uid, models in versions.contributing(scus).items()
                if models
            ]
            try:
                units.check_units(proposed)
            except InputError as error:
                raise InputError(f"The pyramid of {cases[pk].document_set}: {error}") from None
            listed = msgspec.to_builtins(held[pk].numbered(proposed))
            origin = f"Taken from version {pyramids.current.version} of the pyramid"
            rows.append(UnitList(case_id=pk, units=listed, origin=origin))
        UnitList.objects.bulk_create(rows)
        withdraw_for_good(needless(some))
        queue.settle(campaign, case__in=some)
    return len(cases)

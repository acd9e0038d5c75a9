"""The append-only history of an assignment."""

from typing import Any

from django.utils import timezone

from assessment.accounts.models import Person
from assessment.config.prepared import Update, insert, prepared_update
from assessment.judging.models import Assignment, Change
from assessment.judging.tasks.base import Entries

_PROGRESS = [
    "revision",
    "status",
    "summary",
    "active_seconds",
    "flag",
    "flag_resolved",
    "changed_at",
    "finished_at",
]


def applied(entries: Entries, changed: Entries) -> Entries:
    return {key: value for key, value in (entries | changed).items() if value is not None}


def difference(old: Entries, new: Entries) -> Entries:
    """The change that turns `old` into `new`."""
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def record(
    assignment: Assignment, person: Person, before: Entries, changed: Entries, **details: Any
) -> None:
    """Save the assignment at its next revision. The caller holds the lock on its topic."""
    assignment.revision += 1
    assignment.changed_at = timezone.now()
    _store_progress(assignment.pk, *map(assignment.serializable_value, _PROGRESS))
    change = Change(
        assignment=assignment,
        revision=assignment.revision,
        person=person,
        before={key: before.get(key) for key in changed},
        after=changed,
        status=assignment.status,
        **details,
    )
    insert(change)


@prepared_update
def _store_progress(pk: int, *values: Any) -> Update:
    return Assignment.with_staged.filter(pk=pk), dict(zip(_PROGRESS, values, strict=True))


def entries_at(assignment: Assignment, entries: Entries, revision: int) -> Entries:
    """Wind the present entries back. Revision 0 is empty, or what an import brought."""
    later = assignment.changes.filter(revision__gt=revision).order_by("-revision")
    for before in later.values_list("before", flat=True):
        entries = applied(entries, before)
    return entries

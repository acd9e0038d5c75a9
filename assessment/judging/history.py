"""The append-only history of an assignment."""

from typing import Any

import msgspec

from assessment.accounts.models import Person
from assessment.config.prepared import Update, insert, prepared_update
from assessment.judging.models import Assignment, Change, Entries, Version
from assessment.judging.task import TASKS

_PROGRESS = [
    *("revision", "status", "active_seconds", "flag", "flag_resolved"),
    *("changed_at", "finished_at", "taken_at", "unasked"),
]


def record(
    assignment: Assignment, person: Person, before: Entries, changed: Entries, **details: Any
) -> None:
    """Save the assignment at its next revision. The caller holds the lock on its topic."""
    assignment.revision += 1
    versions = (
        v and msgspec.json.encode(v).decode() for v in (assignment.finished, assignment.draft)
    )
    _store(assignment.pk, *versions, *(getattr(assignment, name) for name in _PROGRESS))
    change = Change(
        assignment=assignment,
        revision=assignment.revision,
        person=person,
        before={key: before.get(key) for key in changed},
        after=changed,
        status=assignment.state,
        **details,
    )
    insert(change)


@prepared_update
def _store(pk: int, *values: Any) -> Update:
    names = ["finished", "draft", *_PROGRESS]
    return Assignment.with_staged.filter(pk=pk), dict(zip(names, values, strict=True))


def latest(assignment: Assignment) -> Version:
    """Where the history has led, before anything is carried over to newer material."""
    task = TASKS[assignment.kind]
    return assignment.stored or (Version() if task.shared else task.standing(assignment))


def version_at(assignment: Assignment, revision: int) -> Version | None:
    """Revision 0 is empty, or what an import brought. None if its material has been replaced."""
    later = assignment.changes.filter(revision__gt=revision).order_by("-revision")
    steps, version = later.values_list("before", "basis_before"), latest(assignment)
    for before, basis in steps:
        version = Version(version.changed(before | {"flag": None}).entries, basis or version.basis)
    return version if len(steps) == assignment.revision - revision else None

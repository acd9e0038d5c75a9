"""The one way in which a judgment changes."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from assessment.accounts.models import Person
from assessment.campaigns.models import Case, Topic
from assessment.config.prepared import Update, first, prepared, prepared_update
from assessment.judging import history
from assessment.judging.models import Assignment, Change, Status
from assessment.judging.queue import open_ready
from assessment.judging.suggestions import record
from assessment.judging.tasks import task_for
from assessment.judging.tasks.base import Entries, Note, Task
from scoring.errors import InputError

FLAG = "flag"
"""The entry, in every kind of task, for a comment to the organizer."""
_STANDING = ("revision", "status", "archived", "assessor_id")
_NUL_IN_JSON = re.compile(rb"(?<!\\)(\\\\)*\\u0000")


@dataclass(frozen=True)
class Edit:
    base: int
    """The revision that the edit was made on."""
    entries: Entries = field(default_factory=dict)
    finish: bool = False
    key: uuid.UUID = field(default_factory=uuid.uuid4)
    seconds: float = 0
    shown: Sequence[Any] = ()
    note: str = ""


@dataclass(frozen=True)
class Receipt:
    revision: int
    status: str
    problems: list[str]
    """Why it is not finished although that was asked, or it was before."""


class Conflict(Exception):
    """The judgment has moved on since the revision that an edit was made on."""


def entries_of(assignment: Assignment) -> Entries:
    entries = task_for(assignment.kind).read(assignment)
    return entries | {FLAG: assignment.flag} if assignment.flag else entries


def why_locked(assignment: Assignment) -> str:
    if assignment.archived or assignment.campaign.archived:
        return "This work is archived."
    if assignment.status == Status.WAITING:
        return "This task is waiting for earlier work to be finished."
    return task_for(assignment.kind).locked(assignment)


def lock_topics(*topic_ids: int) -> None:
    """Take turns with all other changes to the judgments of these topics.

    One lock covers a pyramid and its matches, which change together. On SQLite every transaction
    has the whole database to itself already.
    """
    if topic_ids and connection.features.has_select_for_update:
        _locked_topics(list(topic_ids))


@prepared
def _locked_topics(ids: list[int]) -> QuerySet[Topic, tuple[int]]:
    topics = Topic.with_staged.filter(pk__in=ids).order_by("pk")
    return topics.select_for_update(no_key=True).values_list("pk")


@transaction.atomic
def save(assignment: Assignment, person: Person, edit: Edit) -> Receipt:
    """Apply an edit once, whole or not at all. The caller has checked that `person` may."""
    _lock_and_refresh(assignment)
    if applied := first(_changes_with_key(assignment, edit.key)):
        return Receipt(applied.revision, applied.status, [])
    if edit.base != assignment.revision:
        raise Conflict
    shown = record.checked(edit.shown)
    task = task_for(assignment.kind)
    before = entries_of(assignment)
    typed = {key: _convert(task, key, value) for key, value in edit.entries.items()}
    changed = _storable(typed)
    judged = {key: value for key, value in typed.items() if key != FLAG}
    if (judged or edit.finish) and (reason := why_locked(assignment)):
        raise InputError(reason)
    if FLAG in typed:
        assignment.flag, assignment.flag_resolved = typed[FLAG] or "", False
    if judged:
        task.write(assignment, judged, before)

    was_done = assignment.status == Status.DONE
    problems = []
    if edit.finish or (judged and was_done):
        entries = history.applied(before, changed)
        problems = task.problems(assignment, entries)
        assignment.status = Status.OPEN
        if not problems and (edit.finish or not task.reopens_on_edit):
            assignment.status = Status.DONE
            assignment.finished_at = assignment.finished_at or timezone.now()
            task.finish(assignment, entries, person)
        if assignment.case_id and (was_done or not problems):
            _touch(assignment.case_id)
    assignment.active_seconds += edit.seconds
    history.record(
        assignment,
        person,
        before,
        changed,
        key=edit.key,
        shown=_storable(shown),
        note=edit.note,
    )
    if shown:
        record.tally(assignment, person, shown)
    if edit.finish and not problems and task.opens_others:
        open_ready(assignment.campaign, topic=assignment.topic_id)
    return Receipt(assignment.revision, assignment.status, problems)


@transaction.atomic
def replace(
    assignment: Assignment, person: Person, entries: Entries, note: str, finish: bool = False
) -> Receipt:
    """Make the judgment equal to `entries`, as one more step in its history."""
    _lock_and_refresh(assignment)
    changed = history.difference(entries_of(assignment), entries)
    changed.pop(FLAG, None)
    return save(assignment, person, Edit(assignment.revision, changed, finish, note=note))


def _lock_and_refresh(assignment: Assignment) -> None:
    """Keep the caller from acting on a row that changed before the lock was taken."""
    lock_topics(assignment.topic_id)
    stored = first(_standing(assignment.pk))
    if stored is None or stored[-1] != assignment.assessor_id:
        raise InputError("This task has just been given to someone else.")
    if stored != tuple(getattr(assignment, name) for name in _STANDING):
        assignment.refresh_from_db()


@prepared
def _standing(pk: int) -> QuerySet[Assignment, tuple[Any, ...]]:
    return Assignment.with_staged.filter(pk=pk).values_list(*_STANDING)


@prepared
def _changes_with_key(assignment: Assignment, key: uuid.UUID) -> QuerySet[Change]:
    return Change.objects.filter(assignment=assignment, key=key)


@prepared_update
def _touch(case: int) -> Update:
    """`Case.touch`, compiled once."""
    return Case.with_staged.filter(pk=case), {"revision": F("revision") + 1}


def _convert(task: Task, key: str, value: Any) -> Any:
    prefix, colon, _ = key.partition(":")
    shape = Note if key == FLAG else task.shapes.get(prefix + colon)
    if shape is None:
        raise InputError(f"This task has no entry {key!r}.")
    try:
        return None if value is None else msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"The entry {key!r} is not valid: {error}") from None


def _storable(value: Any) -> Any:
    """As JSON values, without the characters that a database cannot hold."""
    try:
        encoded = msgspec.json.encode(value)
    except UnicodeError:
        raise InputError("The text holds half of a surrogate pair.") from None
    if _NUL_IN_JSON.search(encoded):
        raise InputError("The text holds a NUL character.")
    return msgspec.json.decode(encoded)

"""What every kind of task provides.

Whatever its kind, a judgment travels as *entries*: a map from keys such as `scu:12` or
`answer:readability` to small values. A change names the entries that it sets, and gives None for
those that it removes. Saving, history, undo and conflicts work on entries alone; a task turns them
into rows and back.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from django.db.models import Exists, OuterRef, QuerySet
from msgspec import Meta

from assessment.accounts.models import Person
from assessment.campaigns.models import Case, Summary
from assessment.campaigns.protocol import Protocol
from assessment.judging.models import Assignment, Kind, Status
from scoring.errors import InputError
from scoring.text import sentence_spans

Entries = dict[str, Any]
Assignments = QuerySet[Assignment]
Note = Annotated[str, Meta(max_length=10_000)]


class Task(ABC):
    shapes: ClassVar[Mapping[str, Any]]
    """The type of each entry, by its key or, for `scu:12`, by `scu:`."""
    reopens_on_edit: ClassVar[bool] = False
    """Whether an edit to finished work counts only once it is finished again."""
    opens_others: ClassVar[bool] = True

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        """Those of the waiting assignments that have all that they need.

        By default that is the topic and the case's models, whose writers must see no summary.
        """
        return waiting.exclude(unfinished(Kind.TOPIC, "topic")).exclude(
            unfinished(Kind.WRITE, "case")
        )

    def locked(self, assignment: Assignment) -> str:
        """The reason, if other work now depends on this staying as it is."""
        return ""

    def edition(self, assignment: Assignment) -> int:
        """The version of what it is judged against, where its revision does not cover that."""
        return 0

    @abstractmethod
    def context(self, assignment: Assignment) -> dict[str, Any]:
        """What the screen shows beside the entries. Nothing in it may identify a peer."""

    @abstractmethod
    def read(self, assignment: Assignment) -> Entries:
        """The stored judgment, as JSON values."""

    @abstractmethod
    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        """Store entries that have been converted to `shapes`, or raise InputError."""

    @abstractmethod
    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        """What stands in the way of finishing."""

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:  # noqa: B027
        """Hand finished work on to the rest of the campaign."""


def named(entries: Entries, prefix: str) -> Iterator[tuple[str, Any]]:
    """The entries whose key is `prefix:name`, by name."""
    for key, value in entries.items():
        head, _, name = key.partition(":")
        if head == prefix:
            yield name, value


def numbered(entries: Entries, prefix: str) -> dict[int, Any]:
    found = dict(named(entries, prefix))
    for name in found:
        if not (name.isdecimal() and len(name) < 10 and name == str(int(name))):
            raise InputError(f"The entry {prefix}:{name} needs a number after the colon.")
    return {int(name): value for name, value in found.items()}


def live_assignments() -> Assignments:
    return Assignment.objects.filter(archived=False)


def unfinished(kind: Kind, shared: str) -> Exists:
    """Whether work of this kind is left on the outer assignment's `topic` or `case`."""
    others = live_assignments().filter(kind=kind, **{shared: OuterRef(shared)})
    return Exists(others.exclude(status=Status.DONE))


def case_of(assignment: Assignment) -> Case:
    assert assignment.case is not None
    return assignment.case


def sentences_of(assignment: Assignment, text: str) -> list[tuple[int, int]]:
    return sentence_spans(text, assignment.campaign.language)


def text_of(summary: Summary | None) -> str:
    assert summary is not None
    return summary.text or ""

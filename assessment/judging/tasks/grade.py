"""Grading a peer against a model as in DUC 2001: `unit:N` for each model unit, and six answers."""

from typing import Annotated, Any

import msgspec
from django.db.models import Exists, OuterRef

from assessment.campaigns.models import Summary
from assessment.campaigns.protocol import Protocol, Question
from assessment.judging import units
from assessment.judging.models import Assignment, Grade, Kind, Status
from assessment.judging.tasks import answers
from assessment.judging.tasks.base import (
    Assignments,
    Entries,
    Task,
    live_assignments,
    numbered,
    text_of,
)
from scoring.errors import InputError

AMOUNTS = ("None", "Hardly any", "Some", "Most", "All")


def _amount(metric: str, title: str, text: str) -> Question:
    return Question(metric, title, text, low=0, high=4, labels=AMOUNTS)


QUALITY = (
    _amount("grammaticality", "Grammaticality", "How much of the summary is grammatical?"),
    _amount("cohesion", "Cohesion", "How many sentences fit with those around them?"),
    _amount("organization", "Organization", "How much of the content is in a sensible order?"),
)
EXCESS = (
    _amount("excess-good", "Belong in the model", "How many unmarked units ought to be in it?"),
    _amount("excess-related", "Related", "How many are on the subject, but not needed?"),
    _amount("excess-bad", "Unrelated", "How many have nothing to do with the subject?"),
)


class GradeEntry(msgspec.Struct, forbid_unknown_fields=True):
    grade: Annotated[int, msgspec.Meta(ge=0, le=4)] | None = None
    peer_units: list[int] = []


class GradePeer(Task):
    shapes = {"unit:": GradeEntry, "answer:": float}
    opens_others = False

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        segmenting = live_assignments().filter(kind=Kind.SEGMENT, summary=OuterRef("model"))
        return waiting.filter(Exists(segmenting.filter(status=Status.DONE)))

    def context(self, assignment: Assignment) -> dict[str, Any]:
        return {
            "text": text_of(assignment.summary),
            "peer_units": self._peer_units(assignment),
            "model": text_of(assignment.model),
            "model_units": units.model_units(assignment.model_id),
            "grades": AMOUNTS,
            "quality": msgspec.to_builtins(QUALITY),
            "excess": msgspec.to_builtins(EXCESS),
        }

    def read(self, assignment: Assignment) -> Entries:
        grades = assignment.grades.values_list("unit", "grade", "peer_units")
        return answers.read(assignment) | {
            f"unit:{unit}": {"grade": grade, "peer_units": marked} for unit, grade, marked in grades
        }

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        peer_units = self._peer_units(assignment)
        # Stored from now on, so that a better sentence splitter cannot renumber them.
        Summary.objects.filter(pk=assignment.summary_id or 0, units__isnull=True).update(
            units=peer_units
        )
        answers.write(assignment, changed, before, QUALITY + EXCESS)
        entries: dict[int, GradeEntry | None] = numbered(changed, "unit")
        count = len(units.model_units(assignment.model_id))
        grades = []
        for unit, entry in entries.items():
            if entry is None:
                continue
            if not 1 <= unit <= count:
                raise InputError(f"The model has no unit {unit}.")
            if unknown := [n for n in entry.peer_units if not 1 <= n <= len(peer_units)]:
                raise InputError(f"The peer has no unit {unknown[0]}.")
            marked = sorted(set(entry.peer_units))
            grades.append(
                Grade(assignment=assignment, unit=unit, grade=entry.grade, peer_units=marked)
            )
        assignment.grades.filter(unit__in=entries).delete()
        Grade.objects.bulk_create(grades)

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        problems = answers.missing(entries, QUALITY)
        graded = numbered(entries, "unit")
        for unit in range(1, len(units.model_units(assignment.model_id)) + 1):
            grade, marked = (graded.get(unit, {}).get(key) for key in ("grade", "peer_units"))
            if marked and not grade:
                problems.append(f"Model unit {unit} has peer units but no grade.")
            elif grade and not marked:
                problems.append(f"Model unit {unit} has a grade but no peer unit.")
            elif grade is None:
                problems.append(f"Model unit {unit} is not graded.")
        used = {number for entry in graded.values() for number in entry["peer_units"]}
        if len(used) < len(self._peer_units(assignment)):
            problems += answers.missing(entries, EXCESS)
        return problems

    def _peer_units(self, assignment: Assignment) -> units.Units:
        return units.peer_units(assignment.summary, assignment.campaign.language)


TASK = GradePeer()

"""Splitting a model into model units. Without a `units` entry, the units are its sentences."""

from typing import Any

from assessment.accounts.models import Person
from assessment.judging import units
from assessment.judging.models import Assignment, Kind, ModelUnit
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import Entries, Task, live_assignments, text_of
from assessment.judging.tasks.spans import check_units


class Segment(Task):
    shapes = {"units": list[tuple[int, int]]}

    def locked(self, assignment: Assignment) -> str:
        grading = live_assignments().filter(STARTED, kind=Kind.GRADE, model=assignment.summary_id)
        return "Grading against these units has begun." if grading.exists() else ""

    def context(self, assignment: Assignment) -> dict[str, Any]:
        return {"text": text_of(assignment.summary), "sentences": self._sentences(assignment)}

    def read(self, assignment: Assignment) -> Entries:
        spans = assignment.model_units.order_by("start").values_list("start", "end")
        return {"units": [list(span) for span in spans]} if spans else {}

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        spans = changed["units"] or []
        if spans:
            check_units(spans, text_of(assignment.summary))
        assignment.model_units.all().delete()
        ModelUnit.objects.bulk_create(
            ModelUnit(assignment=assignment, start=start, end=end) for start, end in spans
        )

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        return [] if text_of(assignment.summary).strip() else ["The model has no text."]

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        if not entries.get("units"):
            self.write(assignment, {"units": self._sentences(assignment)}, entries)

    def _sentences(self, assignment: Assignment) -> units.Units:
        return units.sentences(assignment.summary, assignment.campaign.language)


TASK = Segment()

"""Writing a model summary."""

from typing import Annotated, Any

from django.conf import settings
from msgspec import Meta

from assessment.accounts.models import Person
from assessment.campaigns.contents import human_peer
from assessment.campaigns.models import Summary
from assessment.campaigns.protocol import Protocol
from assessment.judging.models import Assignment, Draft, Kind
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import (
    Assignments,
    Entries,
    Task,
    case_of,
    live_assignments,
    unfinished,
)
from assessment.planning.planner import follow_up
from scoring.text import word_count


class Write(Task):
    shapes = {"text": Annotated[str, Meta(max_length=1_000_000)]}

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        return waiting.exclude(unfinished(Kind.TOPIC, "topic"))

    def locked(self, assignment: Assignment) -> str:
        judging = live_assignments().filter(STARTED, case=assignment.case_id)
        if assignment.summary_id and judging.exclude(kind=Kind.WRITE).exists():
            return "Judging has begun on this set, so its model summaries can no longer change."
        return ""

    def context(self, assignment: Assignment) -> dict[str, Any]:
        return {"limit": self._limit(assignment)}

    def read(self, assignment: Assignment) -> Entries:
        draft = Draft.objects.filter(assignment=assignment).first()
        return {"text": draft.text} if draft and draft.text else {}

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        Draft(assignment=assignment, text=changed["text"] or "").save()

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        words, limit = word_count(entries.get("text", "")), self._limit(assignment)
        if words > limit:
            return [f"The summary has {words} words; the limit is {limit}."]
        return [] if words else ["The summary is empty."]

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        text = entries["text"]
        if assignment.summary is None:
            author = human_peer(assignment.campaign, assignment.assessor or person)
            assignment.summary = Summary.objects.create(case=case_of(assignment), peer=author)
        Summary.objects.filter(pk=assignment.summary.pk).update(
            submitted_text=text, text=text, is_model=True, units=None
        )
        # The planner reads from the database that this model is finished.
        assignment.save(update_fields=["status", "summary"])
        follow_up(assignment.campaign, assignment.topic_id)

    def _limit(self, assignment: Assignment) -> int:
        return case_of(assignment).words or int(settings.MAX_SUMMARY_WORDS)


TASK = Write()

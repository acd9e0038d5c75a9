"""Reviewing a pyramid before matching starts: approve it, or send it back with a comment."""

from typing import Any

from assessment.accounts.models import Person
from assessment.campaigns.protocol import Protocol
from assessment.judging import versions
from assessment.judging.models import Assignment, Kind, Review, Status
from assessment.judging.tasks.base import (
    Assignments,
    Entries,
    Note,
    Task,
    sentences_of,
    unfinished,
)


class ReviewPyramid(Task):
    shapes = {"approved": bool, "comment": Note}
    reopens_on_edit = True

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        return waiting.filter(versions.has_current()).exclude(unfinished(Kind.PYRAMID, "case"))

    def context(self, assignment: Assignment) -> dict[str, Any]:
        pyramid = versions.for_screen(versions.current(assignment.case_id))
        sentences = [sentences_of(assignment, text) for text in pyramid["models"]]
        return {"pyramid": pyramid, "sentences": sentences}

    def read(self, assignment: Assignment) -> Entries:
        review = Review.objects.filter(assignment=assignment).values("approved", "comment").first()
        return {key: value for key, value in (review or {}).items() if value not in (None, "")}

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        entries = before | changed
        approved, comment = entries.get("approved"), entries.get("comment") or ""
        Review(assignment=assignment, approved=approved, comment=comment).save()

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        if "approved" not in entries:
            return ["Approve the pyramid, or send it back."]
        if not entries["approved"] and not entries.get("comment", "").strip():
            return ["Say what should change."]
        return []

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        if not entries["approved"]:
            if builder := versions.builder(assignment.case_id):
                builder.status = Status.OPEN
                builder.save(update_fields=["status"])
            assignment.status = Status.WAITING


TASK = ReviewPyramid()

"""Developing a topic: its statement, and the documents of each set as `set:LABEL`."""

from typing import Any

from assessment.accounts.models import Person
from assessment.campaigns.models import Case, Document, Topic
from assessment.campaigns.protocol import Protocol
from assessment.judging.models import Assignment, Kind
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import Assignments, Entries, Note, Task, live_assignments, named
from scoring.errors import InputError

STATEMENT = ("title", "narrative")


class DevelopTopic(Task):
    shapes = {"title": Note, "narrative": Note, "set:": list[str]}

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        return waiting

    def locked(self, assignment: Assignment) -> str:
        work = live_assignments().filter(STARTED, topic=assignment.topic_id)
        if work.exclude(kind=Kind.TOPIC).exists():
            return "Work on this topic has begun, so only an organizer can change it now."
        return ""

    def context(self, assignment: Assignment) -> dict[str, Any]:
        chosen = Document.objects.filter(sets__topic=assignment.topic_id)
        return {
            "sets": self._labels(assignment),
            "documents": list(chosen.values("id", "code", "headline", "date")),
        }

    def read(self, assignment: Assignment) -> Entries:
        entries: Entries = dict(Topic.objects.values(*STATEMENT).get(pk=assignment.topic_id))
        for document_set in assignment.topic.sets.all():
            documents = document_set.documents.order_by("date", "code")
            entries[f"set:{document_set.label}"] = list(documents.values_list("code", flat=True))
        return {key: value for key, value in entries.items() if value}

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        statement = {field: changed[field] or "" for field in STATEMENT if field in changed}
        Topic.objects.filter(pk=assignment.topic_id).update(**statement)
        for label, codes in named(changed, "set"):
            document_set = assignment.topic.sets.filter(label=label).first()
            if document_set is None:
                raise InputError(f"This topic has no set “{label}”.")
            pool = assignment.campaign.documents.filter(code__in=codes or [])
            found = dict(pool.values_list("code", "pk"))
            if unknown := set(codes or []) - set(found):
                raise InputError(f"The pool has no document {min(unknown)}.")
            document_set.documents.set(found.values())
            Case.touch(document_set=document_set)

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        return [f"The {key} is empty." for key in STATEMENT if not entries.get(key, "").strip()] + [
            f"Set {label} has no documents." if label else "No documents are chosen."
            for label in self._labels(assignment)
            if not entries.get(f"set:{label}")
        ]

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        Topic.objects.filter(pk=assignment.topic_id).update(developer=assignment.assessor)

    def _labels(self, assignment: Assignment) -> list[str]:
        return list(assignment.topic.sets.order_by("position").values_list("label", flat=True))


TASK = DevelopTopic()

"""One person's piece of work, of any kind, and its history."""

import secrets
import uuid
from typing import Any, Self

from django.db import models
from django.db.models import Q

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign, Case, Staged, Summary, Topic


class Kind(models.TextChoices):
    """In the order in which a case is worked through."""

    TOPIC = "topic", "Develop a topic"
    WRITE = "write", "Write a model summary"
    PYRAMID = "pyramid", "Build a pyramid"
    REVIEW = "review", "Review a pyramid"
    MATCH = "match", "Match a peer"
    SEGMENT = "segment", "Segment a model"
    GRADE = "grade", "Grade a peer"
    RATE = "rate", "Rate a summary"


class Status(models.TextChoices):
    WAITING = "waiting"
    OPEN = "open"
    DONE = "done"


class Purpose(models.TextChoices):
    REGULAR = "regular"
    # Shown to its assessor like any other item; measures consistency and counts in no score.
    REPEAT = "repeat"
    # Once done, replaces the item's other judgments in the scores.
    ADJUDICATION = "adjudication"


_HIDING = ("archived", "batch")
_PACE = ("revision", "active_seconds", "created_at", "changed_at", "finished_at")


class Assignment(Staged):
    # The only id that an assessor sees: the row's own would betray the order of the peers.
    token = models.UUIDField(default=uuid.uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="assignments")
    kind = models.CharField(max_length=20, choices=Kind)
    topic = models.ForeignKey(Topic, models.RESTRICT, related_name="assignments")
    case = models.ForeignKey(
        Case, models.RESTRICT, null=True, related_name="assignments", db_index=False
    )
    # The summary that is matched, rated, graded or segmented, and the model it is graded against.
    summary = models.ForeignKey(
        Summary, models.RESTRICT, null=True, related_name="assignments", db_index=False
    )
    model = models.ForeignKey(Summary, models.RESTRICT, null=True, related_name="+")
    # The same for all assignments that judge one thing; each of them fills a slot.
    item = models.CharField(max_length=80)
    slot = models.PositiveSmallIntegerField(default=0)
    purpose = models.CharField(max_length=20, choices=Purpose, default=Purpose.REGULAR)
    # Null while it waits in the common queue.
    assessor = models.ForeignKey(Person, models.PROTECT, null=True, related_name="assignments")
    position = models.CharField(max_length=40)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    revision = models.PositiveIntegerField(default=0)
    active_seconds = models.FloatField(default=0)
    # Whether it arrived with the assessor's own earlier decisions proposed.
    prefilled = models.BooleanField(default=False)
    flag = models.TextField(blank=True)
    flag_resolved = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    # Whether it was archived with its topic or peer, and so comes back with them.
    archived_with_material = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "item", "purpose", "slot", condition=Q(archived=False), name="slot_filled_once"
            ),
            models.UniqueConstraint(
                "item",
                "purpose",
                "assessor",
                condition=Q(archived=False),
                name="assessor_judges_item_once",
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "assessor", "status", "position"]),
            # These hold every column that a count over a whole campaign reads, in its order.
            models.Index(
                fields=["campaign", "status", "topic", "kind", "case", "model", *_HIDING],
                name="work_by_topic",
            ),
            models.Index(
                fields=["campaign", "assessor", "status", "kind", *_HIDING, *_PACE],
                name="work_by_assessor",
            ),
            models.Index(fields=["summary", "kind", "purpose", *_HIDING], name="work_on_summary"),
            models.Index(fields=["case", "kind"], name="work_on_case"),
            models.Index(
                fields=["campaign", "flag_resolved"], condition=Q(flag__gt=""), name="flagged_work"
            ),
        ]

    @classmethod
    def of(
        cls,
        kind: Kind,
        subject: Topic | Case,
        summary_id: int | None = None,
        model_id: int | None = None,
        **fields: Any,
    ) -> Self:
        """An unsaved assignment, at a random place among those of its case and kind."""
        if isinstance(subject, Topic):
            case, topic_id, place = None, subject.pk, (0, 0)
        else:
            case, topic_id = subject, subject.document_set.topic_id
            place = (subject.document_set.position, subject.words)
        return cls(
            campaign_id=subject.campaign_id,
            kind=kind,
            topic_id=topic_id,
            case=case,
            summary_id=summary_id,
            model_id=model_id,
            item=f"{kind}:{subject.pk}:{summary_id or ''}:{model_id or ''}",
            position=f"{topic_id:010}{place[0]:03}{place[1]:06}"
            f"{Kind.values.index(kind):02}{secrets.randbelow(10**9):09}",
            **fields,
        )

    @property
    def started(self) -> bool:
        """Whether it holds work. Imported judgments are done without having a history."""
        return self.revision > 0 or self.finished_at is not None


STARTED = Q(revision__gt=0) | Q(finished_at__isnull=False)


class Change(models.Model):
    """One step in an assignment's history. Rows are only ever added."""

    assignment = models.ForeignKey(
        Assignment, models.RESTRICT, related_name="changes", db_index=False
    )
    # Made by the client, so that a change sent twice applies once.
    key = models.UUIDField(default=uuid.uuid4)
    revision = models.PositiveIntegerField()
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    # The entries that changed; null stands for an absent entry.
    before = models.JSONField()
    after = models.JSONField()
    status = models.CharField(max_length=10, choices=Status)
    # Why, where it was not the assessor's own edit.
    note = models.CharField(max_length=200, blank=True)
    # The suggestions that were in view for each decision in it.
    shown = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "revision", name="revision_used_once"),
            models.UniqueConstraint("assignment", "key", name="change_applied_once"),
        ]

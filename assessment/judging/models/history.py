"""What has happened to an assignment."""

import uuid

from django.db import models

from assessment.accounts.models import Person
from assessment.judging.models.assignment import Assignment, Status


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
    # The judgment's basis before, if this change gave it another.
    basis_before = models.JSONField(null=True)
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


class LateWork(models.Model):
    """Changes that arrived when the task was no longer their author's. An organizer decides."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="late_work")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    # As in an edit: what they were made on, and what they set.
    base = models.PositiveIntegerField()
    edition = models.PositiveBigIntegerField()
    entries = models.JSONField()
    finish = models.BooleanField()
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "person", "base", name="late_once")]

"""Background work. The row is the job; the broker only wakes a worker."""

from django.db import models
from django.db.models import Q

from assessment.campaigns.models.campaign import Campaign


class Job(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    # The dotted name of a function that takes the job.
    action = models.CharField(max_length=200)
    # What it works on, such as a case's id, and the revision of that input.
    subject = models.CharField(max_length=200, blank=True)
    revision = models.PositiveBigIntegerField(default=0)
    # Within a campaign, lower numbers run first.
    priority = models.SmallIntegerField(default=0)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    # Each claim counts up, which also tells a worker whether the job is still its own.
    attempts = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "campaign",
                "action",
                "subject",
                condition=Q(status="pending"),
                name="one_pending_job_for_a_subject",
            )
        ]
        indexes = [models.Index(fields=["status", "campaign", "priority", "id"])]

"""Finished analyses and their files. They are a cache: any row can be deleted."""

from django.db import models
from django.utils import timezone

from assessment.campaigns.models import Campaign


class Answer(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="answers", db_index=False)
    # A hash of the question.
    key = models.CharField(max_length=64)
    # The state of the campaign that it was made from; empty until it is made.
    stamp = models.CharField(max_length=64, blank=True)
    changed_at = models.DateTimeField(default=timezone.now)
    # Whether someone has asked for this file and not fetched it yet.
    awaited = models.BooleanField(default=False)
    question = models.JSONField(default=dict)
    # Why the question has no answer, such as an unknown metric.
    refusal = models.TextField(blank=True)
    content = models.BinaryField(default=bytes)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "key", name="one_answer_to_a_question")]

"""What assessors write, rate and grade."""

from django.db import models
from django.db.models import F, Q

from assessment.judging.models.assignment import Assignment


class Rating(models.Model):
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="ratings", db_index=False
    )
    metric = models.CharField(max_length=60)
    value = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "metric", name="rated_once")]


class Draft(models.Model):
    """A model summary as its writer has it. Finishing copies it into the campaign."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True)
    text = models.TextField(blank=True)


class Review(models.Model):
    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True)
    approved = models.BooleanField(null=True)
    comment = models.TextField(blank=True)


class ModelUnit(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="model_units")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "start", name="unit_starts_once"),
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="unit_not_empty"),
        ]


class Grade(models.Model):
    """How well some peer units cover one model unit. Units are numbered from 1, in text order."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="grades", db_index=False
    )
    unit = models.PositiveIntegerField()
    # Zero for "not covered"; null while peer units are marked but not graded yet.
    grade = models.PositiveSmallIntegerField(null=True)
    peer_units = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "unit", name="unit_graded_once"),
            models.CheckConstraint(condition=Q(grade__lte=4), name="grade_on_scale"),
        ]

"""Finished pyramids. JSON columns hold the shapes of `scoring.pyramid.structure`.

The tables belong to the app `judging`, under whose name databases and archives have them.
"""

import msgspec
from django.db import models
from django.db.models import Q

from assessment.campaigns.models import Case, Staged
from assessment.config.editions import new_key
from scoring.pyramid import structure


class Pyramid(Staged):
    """One version of a case's pyramid. Its SCUs never change."""

    class State(models.TextChoices):
        CURRENT = "current"
        EARLIER = "earlier"

    case = models.ForeignKey(Case, models.RESTRICT, related_name="pyramids")
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State)
    # What judgments know it by, also on another server; and the key of the version that it revises.
    key = models.CharField(max_length=20, default=new_key, db_index=True)
    parent = models.CharField(max_length=20, blank=True)
    # Its own copy of the models, which the contributors' offsets refer to.
    model_texts = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "judging"
        constraints = [
            models.UniqueConstraint("case", "version", name="version_used_once"),
            models.UniqueConstraint(
                "case", "state", condition=~Q(state="earlier"), name="one_draft_and_one_current"
            ),
        ]

    def plain(self) -> structure.Pyramid:
        scus = self.scus.order_by("uid").values("uid", "label", "contributors", "comment")
        return msgspec.convert({"models": self.model_texts, "scus": list(scus)}, structure.Pyramid)


class SCU(models.Model):
    pyramid = models.ForeignKey(Pyramid, models.CASCADE, related_name="scus", db_index=False)
    # Stays the same from version to version, and is never given to another SCU.
    uid = models.PositiveIntegerField()
    label = models.TextField()
    comment = models.TextField(blank=True)
    contributors = models.JSONField()
    # The uids that were merged into this SCU, and the one that it was split from.
    merged = models.JSONField(default=list)
    split_from = models.PositiveIntegerField(null=True)
    # Where its builder put it among the SCUs of its weight; if null, its uid says.
    place = models.FloatField(null=True)

    class Meta:
        app_label = "judging"
        constraints = [
            models.UniqueConstraint("pyramid", "uid", name="uid_used_once"),
            models.CheckConstraint(condition=Q(uid__gt=0), name="uid_positive"),
        ]

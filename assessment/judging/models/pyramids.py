"""Pyramids and matches. JSON columns hold the shapes of `scoring.pyramid.structure`."""

import msgspec
from django.db import models
from django.db.models import Q

from assessment.campaigns.models import Case, Staged
from assessment.judging.models.assignment import Assignment
from scoring.pyramid import structure


class Pyramid(Staged):
    """One version of a case's pyramid. Only a draft ever changes."""

    class State(models.TextChoices):
        DRAFT = "draft"
        CURRENT = "current"
        EARLIER = "earlier"

    case = models.ForeignKey(Case, models.RESTRICT, related_name="pyramids")
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # Its own copy of the models, which the contributors' offsets refer to.
    model_texts = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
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
        constraints = [
            models.UniqueConstraint("pyramid", "uid", name="uid_used_once"),
            models.CheckConstraint(condition=Q(uid__gt=0), name="uid_positive"),
        ]


class Annotation(models.Model):
    """A peer's matches belong to a version of the pyramid and to the text they were made on."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True)
    pyramid = models.ForeignKey(Pyramid, models.RESTRICT, related_name="annotations")
    text = models.TextField(blank=True)
    nothing_matches = models.BooleanField(default=False)
    # The uids of SCUs that came after this peer was matched, and that still need a look.
    recheck = models.JSONField(default=list)

    def plain(self) -> structure.Annotation:
        """Prefetch `matches` when converting many."""
        matches = [
            {"uid": match.uid, "contributors": match.contributors, "comment": match.comment}
            for match in self.matches.all()
        ]
        return msgspec.convert({"text": self.text, "matches": matches}, structure.Annotation)


class Match(models.Model):
    annotation = models.ForeignKey(
        Annotation, models.CASCADE, related_name="matches", db_index=False
    )
    # Zero collects the text that matches no SCU.
    uid = models.PositiveIntegerField()
    contributors = models.JSONField()
    comment = models.TextField(blank=True)

    class Meta:
        ordering = ["uid"]
        constraints = [models.UniqueConstraint("annotation", "uid", name="scu_matched_once")]

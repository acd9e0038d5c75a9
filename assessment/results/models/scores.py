"""Stored scores. All but uploaded ones are derived, and can be computed again."""

from django.db import models

from assessment.campaigns.models import Case


class ScoreSheet(models.Model):
    """What one scorer gave the summaries of one case."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="sheets", db_index=False)
    scorer = models.CharField(max_length=20)
    # The method and its options, the case's revision, and a hash of the input that was scored.
    signature = models.CharField(max_length=300, blank=True)
    revision = models.PositiveBigIntegerField(default=0)
    fingerprint = models.CharField(max_length=64, blank=True)
    # Metric -> a list of [peer's id, value, model's code, assessor], less what is empty at the end.
    values = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("case", "scorer", name="one_sheet_for_a_scorer")]
        # Each results page checks all sheets, and need read none of their values for that.
        indexes = [
            models.Index(
                fields=["case", "scorer", "revision", "signature", "fingerprint"],
                name="sheets_without_values",
            )
        ]


class Parse(models.Model):
    """The Basic Elements of a text, under a hash of the text and the parser's name."""

    key = models.CharField(max_length=64, primary_key=True)
    elements = models.JSONField()

"""What becomes of suggestions."""

from django.db import models

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign
from assessment.judging.models.assignment import Assignment


class SuggestionTally(models.Model):
    """The sums over `Change.shown`, kept up with each change, as a campaign has millions."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    assessor = models.ForeignKey(Person, models.PROTECT, related_name="+")
    source = models.CharField(max_length=20)
    offered = models.PositiveBigIntegerField(default=0)
    taken = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "assessor", "source", name="one_tally_for_a_source")
        ]


class Rejection(models.Model):
    """A proposal that its assessor has turned down. It is no work, and scores nothing."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="rejections", db_index=False
    )
    assessor = models.ForeignKey(Person, models.CASCADE, related_name="+")
    uid = models.PositiveIntegerField()
    sentence = models.PositiveIntegerField()
    source = models.CharField(max_length=20)
    recorded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "assignment", "assessor", "uid", "sentence", name="proposal_rejected_once"
            )
        ]

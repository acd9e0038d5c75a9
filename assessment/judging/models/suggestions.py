"""How often suggestions are taken."""

from django.db import models

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign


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

"""What it takes to undo an import or a link. These rows hold ids, so archives leave them out."""

from django.db import models

from assessment.accounts.models import Person
from assessment.campaigns.models.campaign import Campaign
from assessment.campaigns.models.staging import Batch


class Trace(models.Model):
    """A piece of the record of an import, in a shape of `exchange.undoing.record`."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="traces")
    shape = models.CharField(max_length=20)
    data = models.BinaryField()


class Link(models.Model):
    """An assessor whom only files name, and the account that has taken their place."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="links")
    stand_in = models.ForeignKey(Person, models.PROTECT, related_name="+")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    # In the shape of `planning.linking.HandedOver`.
    handed_over = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

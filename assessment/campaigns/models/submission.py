"""The receipt for a run that a team handed in."""

from django.db import models

from assessment.accounts.models import Person
from assessment.campaigns.models.material import Peer


class Submission(models.Model):
    peer = models.ForeignKey(Peer, models.CASCADE, related_name="submissions")
    person = models.ForeignKey(Person, models.PROTECT)
    file_name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    summaries = models.PositiveIntegerField(default=0)
    # One sentence for each summary that was over its word limit.
    cuts = models.JSONField(default=list)
    # Whether an organizer handed it in while teams could not.
    late = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

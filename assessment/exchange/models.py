"""Imports under way, and the uploads that wait for one."""

from django.db import models

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign


class Intake(models.Model):
    """The lease that lets one import at a time into a campaign."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    holder = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    # The ids of the people that the holder has added, who are no members until it publishes.
    newcomers = models.JSONField(default=list)
    # The protocol as the files implied it. Until someone changes it, further files refine it.
    implied_protocol = models.JSONField(null=True)


class Upload(models.Model):
    """Files on their way from the browser, through a preview, into the campaign."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        READING = "reading"
        PREVIEW = "preview"
        STORING = "storing"
        DONE = "done"
        REFUSED = "refused"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="uploads")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.RECEIVING)
    file_names = models.JSONField(default=list)
    options = models.JSONField(default=dict)
    # What the job is doing, and how far it has come with that.
    step = models.CharField(max_length=100, blank=True)
    percent = models.PositiveSmallIntegerField(null=True)
    # The files' columns and scales as they were understood; see `Understood`.
    understood = models.JSONField(default=dict)
    outcome = models.JSONField(null=True)
    problems = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)


class Chunk(models.Model):
    """A piece of an uploaded file. Workers share no disk with the web process."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    # The file's place in `Upload.file_names`. Its pieces are in the order of their ids.
    file = models.PositiveIntegerField()
    data = models.BinaryField()

"""Frozen results. Each `content` holds a shape of `results.releases.snapshot`, and no row's id."""

from django.db import models

from assessment.campaigns.models import Campaign, Team
from assessment.config.editions import edition_of


class Release(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="releases")
    # Null once it is discarded, until a job has deleted its rows.
    number = models.PositiveIntegerField(null=True)
    # The version of the snapshot's shapes.
    format = models.PositiveSmallIntegerField()
    note = models.TextField(blank=True)
    reveal_names = models.BooleanField(default=False)
    reveal_models = models.BooleanField(default=False)
    # Whether it waits for the organizer once it is made.
    preview = models.BooleanField(default=False)
    # What was unjudged or unscored when it was made, in sentences, and whether the organizer had
    # agreed to release incomplete results.
    missing = models.JSONField(default=list)
    confirmed = models.BooleanField(default=False)
    # The state of the campaign that it was made from, which tells whether a preview is outdated.
    source = models.CharField(max_length=100, blank=True)
    # Each peer's code -> its id in the tables. For organizers only.
    aliases = models.JSONField(default=dict)
    # Each metric, in order, with what it means.
    content = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    made_at = models.DateTimeField(null=True)
    published_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "number", name="release_numbered_once")]

    @property
    def edition(self) -> int:
        """Tells it from another that was given its number."""
        return edition_of(self.created_at)


class ReleasedTables(models.Model):
    """The anonymous tables of one metric."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="tables")
    metric = models.CharField(max_length=200)
    content = models.JSONField()


class ReleasedCase(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="cases")
    content = models.JSONField()


class ReleasedTeam(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="teams")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    content = models.JSONField(default=dict)


class ReleasedSummary(models.Model):
    team = models.ForeignKey(ReleasedTeam, models.CASCADE, related_name="summaries", db_index=False)
    # Counts the team's summaries from 1, in the order of the cases.
    number = models.PositiveIntegerField()
    case = models.ForeignKey(ReleasedCase, models.CASCADE, related_name="+")
    peer = models.CharField(max_length=200)
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("team", "number", name="summary_released_once")]

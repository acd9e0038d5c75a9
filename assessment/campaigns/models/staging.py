"""Rows that an import writes in short transactions, hidden until one commit publishes them all."""

from typing import ClassVar, Self, TypeVar

from django.db import models

from assessment.campaigns.models.campaign import Campaign

Row = TypeVar("Row", bound=models.Model)


class Batch(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    published = models.BooleanField(default=False, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # The files and folders as they were given, and how much of each thing they added.
    file_names = models.JSONField(default=list)
    added = models.JSONField(default=dict)
    # Undoing unpublishes it. Its rows are then deleted, and it stays for the list of imports.
    undone_at = models.DateTimeField(null=True)


class Published(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        # A subquery, not a join, so that updates stay single statements that lock their rows.
        return super().get_queryset().exclude(batch__in=Batch.objects.filter(published=False))


class Staged(models.Model):
    """A join skips `objects`: start a query from the staged model whose rows must be published."""

    batch = models.ForeignKey(Batch, models.CASCADE, null=True, editable=False, related_name="+")

    objects: ClassVar[Published[Self]] = Published()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

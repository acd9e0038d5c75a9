"""An import in words."""

from assessment.campaigns.models import Batch


def files_of(batch: Batch) -> str:
    first, more = batch.file_names[:2], len(batch.file_names) - 2
    return ", ".join(first) + f" and {more:,} more" * (more > 0) or "Unknown files"


def title_of(batch: Batch) -> str:
    return f"{files_of(batch)} (import {batch.pk})"


def counts_of(batch: Batch) -> str:
    most_first = sorted(batch.added.items(), key=lambda pair: (-pair[1], pair[0]))
    return ", ".join(f"{name} {count:,}" for name, count in most_first)

"""A campaign's stored scores, as rows of the score table."""

import hashlib
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from assessment.campaigns.models import Campaign
from assessment.results.models import ScoreSheet
from assessment.results.refresh import signatures
from scoring.scores import Score

UPLOADED = "uploaded"
"""The scorer's name on sheets that hold outside metrics, which nothing here can recompute."""


def score_rows(campaign: Campaign, metrics: Collection[str] | None = None) -> Iterator[Score]:
    """Streams case by case, in the order of topics, sets and word limits."""
    peers = _peers(campaign)
    place = ("case__document_set__topic__code", "case__document_set__label", "case__words")
    order = (place[0], "case__document_set__position", place[2], "scorer")
    sheets = _sheets(campaign).order_by(*order).values_list(*place, "values").iterator(50)
    for topic, label, words, values in sheets:
        for metric in sorted(values if metrics is None else values.keys() & metrics):
            for peer_id, value, *model in values[metric]:
                if peer_id in peers:
                    code, kind = peers[peer_id]
                    yield Score(topic, label, words or None, code, kind, metric, value, *model)


def version(campaign: Campaign) -> str:
    """Changes exactly when `score_rows` may, so that analyses can be kept until then."""
    sheets = _sheets(campaign).order_by("pk")
    state = [
        _peers(campaign),
        *sheets.values_list("case__document_set__topic__code", "fingerprint"),
    ]
    return hashlib.sha256(repr(state).encode()).hexdigest()


def _peers(campaign: Campaign) -> dict[int, tuple[str, Any]]:
    live = campaign.peers.filter(archived=False).order_by("pk")
    return {pk: (code, kind) for pk, code, kind in live.values_list("pk", "code", "kind")}


def _sheets(campaign: Campaign) -> QuerySet[ScoreSheet]:
    return ScoreSheet.objects.filter(
        case__campaign=campaign,
        case__document_set__topic__archived=False,
        scorer__in=[*signatures(campaign), UPLOADED],
    )

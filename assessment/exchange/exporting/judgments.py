"""Every judgment of every kind, one line of JSON for each, with its entries."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from assessment.campaigns.models import Campaign, Case
from assessment.exchange import assessors
from assessment.exchange.exporting.tables import target_of
from assessment.exchange.rows import in_groups
from assessment.judging.models import Annotation, Assignment, Grade, Kind, Match, Rating
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks import task_for
from assessment.judging.tasks.base import Entries

_NUMEROUS = (Kind.RATE, Kind.MATCH, Kind.GRADE)
_COLUMNS = (
    *("pk", "kind", "topic", "case", "summary__peer", "model__peer", "assessor", "purpose"),
    *("status", "archived", "finished_at", "changed_at", "active_seconds", "flag"),
)


def judgments(campaign: Campaign) -> Iterator[bytes]:
    labels = assessors.labels(campaign)
    topics = dict(campaign.topics.values_list("pk", "code"))
    peers = dict(campaign.peers.values_list("pk", "code"))
    cases = Case.objects.filter(campaign=campaign).select_related("document_set__topic")
    targets = {case.pk: target_of(case) for case in cases}
    work = campaign.assignments.filter(STARTED).order_by("pk").values_list(*_COLUMNS, named=True)
    encoder = msgspec.json.Encoder()
    for rows in in_groups(work.iterator(2000), 2000):
        entries = _entries(rows)
        yield encoder.encode_lines(
            {
                "task": row.kind,
                "topic": topics[row.topic],
                "set": targets[row.case].set if row.case else None,
                "words": targets[row.case].words if row.case else None,
                "peer": peers.get(row.summary__peer),
                "model": peers.get(row.model__peer),
                "assessor": labels.get(row.assessor),
                "purpose": row.purpose,
                "status": row.status,
                "archived": row.archived,
                "finished_at": row.finished_at,
                "changed_at": row.changed_at,
                "seconds": row.active_seconds,
                "flag": row.flag,
                "entries": entries[row.pk],
            }
            for row in rows
        )


def _entries(rows: list[Any]) -> dict[int, Entries]:
    """As each task reads them, but for the numerous kinds in a few queries."""
    entries: dict[int, Entries] = defaultdict(dict)
    ids: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        ids[row.kind if row.kind in _NUMEROUS else "other"].append(row.pk)
    ratings = Rating.objects.filter(assignment__in=ids[Kind.RATE] + ids[Kind.GRADE])
    for pk, metric, value in ratings.values_list("assignment", "metric", "value"):
        entries[pk][f"answer:{metric}"] = value
    grades = Grade.objects.filter(assignment__in=ids[Kind.GRADE]).order_by("assignment", "unit")
    for pk, unit, grade, marked in grades.values_list("assignment", "unit", "grade", "peer_units"):
        entries[pk][f"unit:{unit}"] = {"grade": grade, "peer_units": marked}
    matches = Match.objects.filter(annotation__in=ids[Kind.MATCH])
    unparsed = Cast("contributors", TextField())
    for pk, uid, comment, spans in matches.values_list("annotation", "uid", "comment", unparsed):
        entries[pk][f"match:{uid}"] = {"contributors": msgspec.Raw(spans), "comment": comment}
    empty = Annotation.objects.filter(pk__in=ids[Kind.MATCH], nothing_matches=True)
    for pk in empty.values_list("pk", flat=True):
        entries[pk]["nothing"] = True
    for assignment in Assignment.objects.filter(pk__in=ids["other"]).select_related("case"):
        entries[assignment.pk] = task_for(assignment.kind).read(assignment)
    return entries

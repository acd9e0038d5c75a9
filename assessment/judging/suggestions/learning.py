"""Whose decisions the matcher may learn from, and reading them as plain data."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import Count, F

from assessment.judging.models import Assignment, Kind, Match, Purpose, Pyramid, Status
from assessment.judging.tasks.base import Assignments, live_assignments
from scoring.pyramid.structure import Annotation


class Judged(NamedTuple):
    token: UUID
    assessor_id: int | None
    peer_id: int
    purpose: str
    annotation: Annotation


def judged_on(pyramid: Pyramid, assignments: Assignments) -> list[Judged]:
    """Those of these assignments that were matched against this version, the oldest first."""
    assignments = assignments.filter(annotation__pyramid=pyramid)
    matches: dict[int, list[dict[str, Any]]] = defaultdict(list)
    stored = Match.objects.filter(annotation__assignment__in=assignments)
    for pk, uid, contributors in stored.values_list("annotation", "uid", "contributors"):
        matches[pk].append({"uid": uid, "contributors": contributors})
    rows = assignments.order_by(F("finished_at").asc(nulls_first=True), "pk").values_list(
        "pk", "annotation__text", "token", "assessor", "summary__peer", "purpose"
    )
    return [
        Judged(
            token,
            assessor,
            peer,
            purpose,
            msgspec.convert({"text": text, "matches": matches[pk]}, Annotation),
        )
        for pk, text, token, assessor, peer, purpose in rows
    ]


def lessons_for(assignment: Assignment, pyramid: Pyramid) -> list[Judged]:
    """The assessor's own come last, so that theirs is the latest decision on a sentence.

    No judgment of the same summary is among them: a hidden repeat learns nothing from its original.
    """
    matching = live_assignments().filter(case=assignment.case_id, kind=Kind.MATCH)
    usable = matching.filter(status=Status.DONE).exclude(summary=assignment.summary_id)
    if _judged_independently(assignment, matching):
        usable = usable.filter(assessor=assignment.assessor_id)
    judged = judged_on(pyramid, usable)
    return sorted(judged, key=lambda each: each.assessor_id == assignment.assessor_id)


def _judged_independently(assignment: Assignment, matching: Assignments) -> bool:
    """Whether any peer of the set has two judges, or may get them when work is next assigned.

    Then nobody shares, as decisions could pass between the two by way of a third.
    """
    protocol = assignment.campaign.protocol
    if protocol.judgments_per_item > 1 or protocol.overlap:
        return True
    judges = matching.exclude(purpose=Purpose.REPEAT).values("summary").annotate(count=Count("pk"))
    return judges.filter(count__gt=1).exists()

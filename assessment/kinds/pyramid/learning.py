"""Whose decisions the matcher may learn from."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Count

from assessment.judging import counted
from assessment.judging.models import Assignment, Assignments, Purpose, live_assignments
from assessment.kinds.pyramid.models import Pyramid
from assessment.kinds.pyramid.versions import Versions, matched
from scoring.pyramid.structure import Annotation


class Lesson(NamedTuple):
    token: UUID
    own: bool
    annotation: Annotation


def lessons_for(assignment: Assignment, held: Versions, pyramid: Pyramid) -> list[Lesson]:
    """The assessor's own come last, so that theirs is the latest decision on a sentence.

    No judgment of the same summary is among them: a hidden repeat learns nothing from its original.
    """
    matching = live_assignments().filter(case=assignment.case_id, kind=assignment.kind)
    usable = matching.filter(finished_at__isnull=False).exclude(summary=assignment.summary_id)
    if _judged_independently(assignment, matching):
        usable = usable.filter(assessor=assignment.assessor_id)
    tokens = dict(usable.order_by("finished_at", "pk").values_list("pk", "token"))
    found = matched(counted.read(usable), {pyramid.case_id: held})
    read = {it.judgment.pk: it for it in found if it.pyramid == pyramid}
    lessons = (
        Lesson(token, read[pk].judgment.assessor == assignment.assessor_id, read[pk].plain())
        for pk, token in tokens.items()
        if pk in read
    )
    return sorted(lessons, key=lambda lesson: lesson.own)


def _judged_independently(assignment: Assignment, matching: Assignments) -> bool:
    """Whether any peer of the set has two judges, or may get them when work is next assigned.

    Then nobody shares, as decisions could pass between the two by way of a third.
    """
    protocol = assignment.campaign.protocol
    if protocol.judgments_per_item > 1 or protocol.overlap:
        return True
    judges = matching.exclude(purpose=Purpose.REPEAT).values("summary").annotate(count=Count("pk"))
    return judges.filter(count__gt=1).exists()

"""A campaign's finished judgments, reduced to the answers that can be compared."""

from collections import defaultdict
from dataclasses import dataclass, field

from assessment.campaigns.models import Campaign, Summary
from assessment.judging.models import SCU, Annotation, Grade, Kind, Match, Rating, Status
from assessment.judging.tasks.base import Assignments, live_assignments
from assessment.planning.needs import JUDGING, lot
from scoring.pyramid.structure import UNMATCHED

PRESENCE = "SCU presence"
GRADES = "Match grades"
"""The two measures that are not questions. No metric is spelled like them."""


@dataclass(slots=True)
class Judgment:
    pk: int
    item: str
    kind: str
    purpose: str
    assessor: int | None
    prefilled: bool
    summary: int
    model: int | None
    peer: int = 0
    text: tuple[int, bytes] | None = None
    """The same for identical summaries of one case."""
    ratings: dict[str, float] = field(default_factory=dict)
    grades: dict[int, int] = field(default_factory=dict)
    scus: tuple[int, ...] = ()
    pyramid: tuple[int, ...] = ()

    def answers(self) -> dict[tuple[str, int], float]:
        """By measure, and by SCU or model unit."""
        answers = {(metric, 0): value for metric, value in self.ratings.items()}
        answers |= {(GRADES, unit): grade for unit, grade in self.grades.items()}
        return answers | {(PRESENCE, uid): float(uid in self.scus) for uid in self.pyramid}

    def levels(self) -> dict[str, float]:
        """How much credit it gives, on each measure."""
        if self.kind == Kind.MATCH:
            return {PRESENCE: len(self.scus)}
        grades = self.grades.values()
        return self.ratings | ({GRADES: sum(grades) / len(grades)} if grades else {})


def finished_work(campaign: Campaign) -> Assignments:
    return live_assignments().filter(campaign=campaign, status=Status.DONE, kind__in=JUDGING)


def read_judgments(campaign: Campaign) -> list[Judgment]:
    work = finished_work(campaign)
    columns = ("pk", "item", "kind", "purpose", "assessor", "prefilled", "summary", "model")
    found = {row[0]: Judgment(*row) for row in work.values_list(*columns).iterator()}

    summaries = Summary.objects.filter(pk__in=work.values("summary"))
    about = {
        pk: (peer, (case, lot(" ".join(text.split()))) if text else None)
        for pk, peer, case, text in summaries.values_list("pk", "peer", "case", "text").iterator()
    }
    for judgment in found.values():
        judgment.peer, judgment.text = about.get(judgment.summary, (0, None))

    # Work that is finished while this runs is not in `found`, and waits for the next time.
    ratings = Rating.objects.filter(assignment__in=work)
    for pk, metric, value in ratings.values_list("assignment", "metric", "value").iterator():
        if pk in found:
            found[pk].ratings[metric] = value
    grades = Grade.objects.filter(assignment__in=work)
    for pk, unit, grade in grades.values_list("assignment", "unit", "grade").iterator():
        if pk in found:
            found[pk].grades[unit] = grade or 0
    matches = Match.objects.filter(annotation__in=work.values("pk")).exclude(uid=UNMATCHED)
    for pk, uid in matches.order_by().values_list("annotation", "uid").iterator():
        if pk in found:
            found[pk].scus += (uid,)
    pyramids: dict[int, tuple[int, ...]] = defaultdict(tuple)
    scus = SCU.objects.filter(pyramid__case__campaign=campaign)
    for pyramid, uid in scus.values_list("pyramid", "uid").iterator():
        pyramids[pyramid] += (uid,)
    annotations = Annotation.objects.filter(assignment__in=work)
    for pk, pyramid in annotations.values_list("pk", "pyramid").iterator():
        if pk in found:
            found[pk].pyramid = pyramids[pyramid]
    return list(found.values())

"""The tables that `mastaba import` reads: scores, summaries and ratings."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.exchange import assessors
from assessment.exchange.exporting.streams import csv_chunks
from assessment.judging.counted import finished
from assessment.judging.models import Kind, Purpose, Rating
from assessment.judging.tasks.base import Assignments
from assessment.results.table import score_rows
from scoring.formats.evaluation import Target
from scoring.scores import Score

_PLACE = ("topic", "set", "words", "peer")


def target_of(case: Case) -> Target:
    return Target(case.document_set.topic.code, case.document_set.label, case.words or None)


def counting(kind: Kind) -> Assignments:
    """The judgments that the scores rest on: an adjudication, else all the others."""
    rulings = finished().filter(item=OuterRef("item"), purpose=Purpose.ADJUDICATION)
    return finished().filter(kind=kind).exclude(Exists(rulings), purpose=Purpose.REGULAR)


def scores(campaign: Campaign) -> Iterator[bytes]:
    width = len(Score._fields) - (not campaign.protocol.grading)
    return csv_chunks(Score._fields[:width], (score[:width] for score in score_rows(campaign)))


def summaries(campaign: Campaign) -> Iterator[bytes]:
    """Each with its text as judged."""
    with_text = live_summaries().exclude(text=None).order_by("peer")
    rows = (
        (*target_of(case), *row)
        for case in live_cases(campaign)
        for row in with_text.filter(case=case).values_list("peer__code", "peer__kind", "text")
    )
    return csv_chunks((*_PLACE, "kind", "text"), rows)


def ratings(campaign: Campaign) -> Iterator[bytes]:
    labels = assessors.labels(campaign)
    columns = ("assignment__summary__peer__code", "assignment__assessor", "metric", "value")
    rows = (
        (
            *target_of(case),
            peer,
            labels.get(person, ""),
            metric,
            int(value) if value % 1 == 0 else value,
        )
        for case in live_cases(campaign)
        for peer, person, metric, value in Rating.objects.filter(
            assignment__in=counting(Kind.RATE).filter(case=case)
        )
        .order_by("assignment", "pk")
        .values_list(*columns)
    )
    return csv_chunks((*_PLACE, "assessor", "question", "value"), rows)

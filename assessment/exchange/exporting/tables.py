"""The tables that `mastaba import` reads: scores and summaries."""

from collections.abc import Iterator
from operator import attrgetter

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.exchange.exporting.streams import csv_chunks
from assessment.results.refresh import signatures
from assessment.results.scorers import SCORERS
from assessment.results.table import attributes, read_sheets, score_rows
from scoring.formats.evaluation import Target

PLACE = ("topic", "set", "words", "peer")


def target_of(case: Case) -> Target:
    return Target(case.document_set.topic.code, case.document_set.label, case.words or None)


def _score_columns(campaign: Campaign) -> list[str]:
    by_model = any(SCORERS[name].by_model for name in signatures(campaign))
    return [*PLACE, "kind", "metric", "value", *["model"] * by_model]


def scores(campaign: Campaign) -> Iterator[bytes]:
    columns = _score_columns(campaign)
    return csv_chunks(columns, map(attrgetter(*columns), score_rows(campaign)))


def scores_by_assessor(campaign: Campaign) -> Iterator[bytes]:
    """All that `mastaba compare` needs to reach the verdicts of the results pages."""
    columns, described = [*_score_columns(campaign), "assessor"], attributes(campaign)
    own = attrgetter(*columns)
    rows = (
        [*own(row), *(values.get(getattr(row, it.owner)) for it, values in described.items())]
        for _, sheet in read_sheets(campaign)
        for row in sheet
    )
    return csv_chunks([*columns, *map(":".join, described)], rows)


def summaries(campaign: Campaign) -> Iterator[bytes]:
    """Each with its text as judged."""
    with_text = live_summaries().exclude(text=None).order_by("peer")
    rows = (
        (*target_of(case), *row)
        for case in live_cases(campaign)
        for row in with_text.filter(case=case).values_list("peer__code", "peer__kind", "text")
    )
    return csv_chunks((*PLACE, "kind", "text"), rows)

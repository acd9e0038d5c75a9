"""The tables that `mastaba import` reads: scores and summaries."""

from collections.abc import Iterator

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.exchange.exporting.streams import csv_chunks
from assessment.results.refresh import signatures
from assessment.results.scorers import SCORERS
from assessment.results.table import score_rows
from scoring.formats.evaluation import Target
from scoring.scores import Score

PLACE = ("topic", "set", "words", "peer")


def target_of(case: Case) -> Target:
    return Target(case.document_set.topic.code, case.document_set.label, case.words or None)


def scores(campaign: Campaign) -> Iterator[bytes]:
    width = len(Score._fields) - (not any(SCORERS[name].by_model for name in signatures(campaign)))
    return csv_chunks(Score._fields[:width], (score[:width] for score in score_rows(campaign)))


def summaries(campaign: Campaign) -> Iterator[bytes]:
    """Each with its text as judged."""
    with_text = live_summaries().exclude(text=None).order_by("peer")
    rows = (
        (*target_of(case), *row)
        for case in live_cases(campaign)
        for row in with_text.filter(case=case).values_list("peer__code", "peer__kind", "text")
    )
    return csv_chunks((*PLACE, "kind", "text"), rows)

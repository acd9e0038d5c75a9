"""What rating adds to Mastaba."""

from collections.abc import Iterator

from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Campaign, Case
from assessment.campaigns.protocol import READABILITY, RESPONSIVENESS, Preset, Protocol
from assessment.config.rows import in_groups
from assessment.exchange.exporting.base import Export
from assessment.exchange.exporting.streams import csv_chunks
from assessment.exchange.exporting.tables import PLACE, target_of
from assessment.judging import assessors
from assessment.judging.counted import counted
from assessment.judging.task import named
from assessment.kinds.rating import importing
from assessment.kinds.rating.rate import Rate
from assessment.results.scorers.judged import Judged, JudgmentScorer


class Ratings(JudgmentScorer):
    name, kinds = "ratings", (Rate.name,)

    def signature(self, campaign: Campaign) -> str:
        return "rating|assessors:each" if campaign.protocol.questions else ""

    def read(self, case: Case) -> list[Judged]:
        rated = counted(case.campaign, Rate.name, case=case)
        return [Judged(one.peer, one.assessor, named(one.entries, "answer")) for one in rated]


def _table(campaign: Campaign) -> Iterator[bytes]:
    return csv_chunks((*PLACE, "assessor", "question", "value"), _rows(campaign))


def _rows(campaign: Campaign) -> Iterator[tuple[object, ...]]:
    labels, codes = assessors.labels(campaign), dict(campaign.peers.values_list("pk", "code"))
    metrics = [question.metric for question in campaign.protocol.questions]
    for cases in in_groups(live_cases(campaign), 50):
        places = {case.pk: (order, target_of(case)) for order, case in enumerate(cases)}
        rated = counted(campaign, Rate.name, case__in=cases)
        for one in sorted(rated, key=lambda one: places[one.case][0]):
            whose = *places[one.case][1], codes[one.peer], labels.get(one.assessor or 0, "")
            for metric in metrics:
                if (value := one.entries.get(f"answer:{metric}")) is not None:
                    yield *whose, metric, int(value) if value % 1 == 0 else value


PROVIDES = [
    *(Rate(), Ratings(), importing.Ratings()),
    Preset(
        "ratings",
        "Ratings only",
        "Rate any texts on your own questions. No documents or models are needed.",
        Protocol(questions=(READABILITY, RESPONSIVENESS)),
    ),
    Export(
        "ratings", "Ratings", "Each assessor's answers that count in the scores.", "csv", _table
    ),
]

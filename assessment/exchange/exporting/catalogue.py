"""The exports, by the word that names each in the command, the page and the API."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from assessment.campaigns.models import Campaign
from assessment.exchange.archive.writing import archive
from assessment.exchange.exporting import layouts, tables
from assessment.exchange.exporting.judgments import judgments
from assessment.exchange.snapshot import snapshot

_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl",
    "zip": "application/zip",
    "mastaba": "application/octet-stream",
}


@dataclass(frozen=True)
class Export:
    word: str
    title: str
    description: str
    suffix: str
    write: Callable[[Campaign], Iterator[bytes]]
    has_scores: bool = False
    """If so, it is refused while scores are stale."""

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[self.suffix]

    @property
    def is_text(self) -> bool:
        return self.suffix in ("csv", "jsonl")

    def file_name(self, campaign: Campaign) -> str:
        return f"{campaign.slug}-{self.word}.{self.suffix}"

    def chunks(self, campaign: Campaign) -> Iterator[bytes]:
        with snapshot():
            yield from self.write(Campaign.objects.get(pk=campaign.pk))


EXPORTS = {
    export.word: export
    for export in (
        Export(
            "scores", "Scores", "One row for each summary and metric.", "csv", tables.scores, True
        ),
        Export(
            "summaries", "Summaries", "Every summary, as it is judged.", "csv", tables.summaries
        ),
        Export(
            "ratings",
            "Ratings",
            "Each assessor's answers that count in the scores.",
            "csv",
            tables.ratings,
        ),
        Export(
            "judgments",
            "Judgments",
            "All work of every kind, with its assessor, time and seconds.",
            "jsonl",
            judgments,
        ),
        Export(
            "pyramids",
            "Pyramids",
            "Pyramids and peer annotations, as DUCView's .pyr and .pan files.",
            "zip",
            layouts.pyramids,
        ),
        Export(
            "sacrerouge",
            "For SacreROUGE",
            "Summaries, metrics, pyramids and annotations as JSON Lines.",
            "zip",
            layouts.for_sacrerouge,
            True,
        ),
        Export(
            "nist",
            "In NIST's layout",
            "Scores and averages, as TAC 2008 published them.",
            "zip",
            layouts.for_nist,
            True,
        ),
        Export(
            "archive",
            "Campaign archive",
            "Everything, with its history, to keep or to import on another server. "
            "It holds people's names and email addresses, but no passwords.",
            "mastaba",
            archive,
        ),
    )
}

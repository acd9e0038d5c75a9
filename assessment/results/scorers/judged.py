"""Scores from people's judgments. Each keeps its assessor, for the verdicts to allow for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from assessment.campaigns.models import Case
from assessment.results.scorers.base import Scored, Scorer


class Judged(NamedTuple):
    """The metrics of one judgment that counts."""

    peer_id: int
    assessor_id: int | None
    metrics: Mapping[str, float | None]
    model: str = ""


class JudgmentScorer(Scorer):
    """Reading is most of the work here, so `read` gives each judgment's metrics at once."""

    def score(self, case: Case, given: Iterable[Judged]) -> Iterator[Scored]:
        for peer_id, assessor_id, metrics, model in given:
            known = {metric: float(value) for metric, value in metrics.items() if value is not None}
            yield Scored(peer_id, known, model, assessor_id)

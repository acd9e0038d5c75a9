"""Scores from people's judgments. Several assessors' scores for one summary are averaged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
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
        values = defaultdict(list)
        for judged in given:
            for metric, value in judged.metrics.items():
                if value is not None:
                    values[judged.peer_id, judged.model, metric].append(value)
        for (peer_id, model, metric), each in values.items():
            yield Scored(peer_id, {metric: fmean(each)}, model)

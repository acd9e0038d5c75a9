"""Scores from people's judgments. Each keeps its assessor, for the verdicts to allow for."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from assessment.campaigns.models import Campaign
from assessment.results.scorers.base import Scored, Scorer


class Judged(NamedTuple):
    """The metrics of one judgment that counts."""

    case_id: int
    peer_id: int
    assessor_id: int | None
    metrics: Mapping[str, float | None]
    model: str = ""


class JudgmentScorer(Scorer):
    """Reading is most of the work here, so `read` gives each judgment's metrics at once."""

    @abstractmethod
    def judged(self, campaign: Campaign, cases: Sequence[int]) -> Iterable[Judged]:
        """All that counts on these cases."""

    def read(self, campaign: Campaign, cases: Sequence[int]) -> dict[int, list[Scored]]:
        found = defaultdict(list)
        for case_id, peer_id, assessor_id, metrics, model in self.judged(campaign, cases):
            known = {metric: float(value) for metric, value in metrics.items() if value is not None}
            found[case_id].append(Scored(peer_id, known, model, assessor_id))
        return found

    def score(self, campaign: Campaign, given: Sequence[list[Scored]]) -> Iterator[list[Scored]]:
        return iter(given)

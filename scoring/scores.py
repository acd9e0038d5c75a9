"""One row of the score table, which every scorer writes and every analysis reads."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Literal, NamedTuple

PeerKind = Literal["system", "baseline", "human"]


class Score(NamedTuple):
    topic: str
    set: str
    """The document set's label; empty where topics have one set."""
    words: int | None
    peer: str
    kind: PeerKind
    metric: str
    value: float
    model: str = ""
    """For coverage metrics, the author of the model that the peer was graded against."""
    assessor: str = ""
    """Who judged; empty where a program did, or it is not known."""


def averaged(scores: Iterable[Score]) -> list[Score]:
    """One row for each summary, metric and model, with the mean of its assessors."""
    rows = defaultdict(list)
    for score in scores:
        rows[score[:6], score.model].append(score)
    return [
        first._replace(value=fmean(row.value for row in (first, *rest)), assessor="")
        if rest or first.assessor
        else first
        for first, *rest in rows.values()
    ]

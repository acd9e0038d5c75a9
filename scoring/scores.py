"""One row of the score table, which every scorer writes and every analysis reads."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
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


_WHAT = itemgetter(0, 1, 2, 3, 4, 5, 7)
"""All of a row but its value and its assessor."""


def averaged(scores: Iterable[Score]) -> list[Score]:
    """One row for each summary, metric and model, with the mean of its assessors."""
    rows = list(scores)
    if not any(row.assessor for row in rows) and len(set(map(_WHAT, rows))) == len(rows):
        return rows
    alike = defaultdict(list)
    for row in rows:
        alike[_WHAT(row)].append(row.value)
    return [Score._make((*what[:6], fmean(of), what[6], "")) for what, of in alike.items()]

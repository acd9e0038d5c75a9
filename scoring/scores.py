"""One row of the score table, which every scorer writes and every analysis reads."""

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

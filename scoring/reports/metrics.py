"""What the analyses know about Mastaba's own metrics. Any other name is a plain score."""

from scoring import coverage

CONTENT = ("pyramid-jk", "pyramid")
RESPONSIVENESS = ("responsiveness", "content-responsiveness")
COVERAGE = ("precision", "degree-of-match", *coverage.RECALLS)
MANUAL = (
    *CONTENT,
    *RESPONSIVENESS,
    "readability",
    *COVERAGE,
    *coverage.RATINGS,
    "excess-difference",
)

COUNTS = ("scus", "repeats", "model-units", "peer-units")
"""Kept for averages and exports, and analysed only when asked for by name."""


def direction(metric: str) -> int:
    """+1 where a higher score is better, -1 where a lower one is."""
    return -1 if metric in ("excess-bad", "repeats") else 1


def is_overlap(metric: str) -> bool:
    return metric.startswith(("rouge-", "be-"))


def is_variant(metric: str) -> bool:
    """Whether it is the precision or F of a metric whose recall is the usual figure."""
    return is_overlap(metric) and metric.endswith(("-p", "-f"))

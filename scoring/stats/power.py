"""What a campaign can detect, four times in five, given how much its scores vary."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import scipy

from scoring.stats import studentized_range

POWER = 0.8
MOST_TOPICS = 1_000_000


class Design(NamedTuple):
    variance: float
    """Of one score, after what the test accounts for."""
    peers: int
    """How many are compared at once. With two, Tukey's test is the t-test."""
    df: Callable[[int], int]
    """The residual degrees of freedom at a number of topics."""


def one_way(variance: float, peers: int) -> Design:
    return Design(variance, peers, lambda topics: peers * (topics - 1))


def blocked(variance: float, peers: int) -> Design:
    return Design(variance, peers, lambda topics: (peers - 1) * (topics - 1))


def paired(variance: float, peers: int) -> Design:
    """Each pair has a variance of its own, and so the degrees of freedom of two peers."""
    return Design(variance, peers, lambda topics: topics - 1)


def detectable_difference(design: Design, topics: int) -> float:
    """The true difference of two means that is found, the right way round, with 80% power."""
    df = design.df(topics)
    critical_t = studentized_range.critical_value(design.peers, df) / math.sqrt(2)
    shift = float(scipy.special.nctdtrinc(df, 1 - POWER, critical_t))
    return shift * math.sqrt(2 * design.variance / topics)


def topics_needed(design: Design, difference: float) -> int | None:
    """None where even a million topics would not do."""

    def enough(topics: int) -> bool:
        return detectable_difference(design, topics) <= difference

    if not enough(MOST_TOPICS):
        return None
    # Fewer topics mean fewer degrees of freedom, so the square-root law is a lower bound.
    fewest = max(
        2, int(MOST_TOPICS * (detectable_difference(design, MOST_TOPICS) / difference) ** 2)
    )
    margin = 1
    while not enough(fewest + margin):
        margin *= 2
    return fewest + bisect_left(range(fewest, fewest + margin), True, key=enough)

"""The distribution behind Tukey's test, for thousands of pairs at once.

P(Q > q) is the tail of the range of k normal values at q * s, averaged over the distribution of
the estimated standard deviation s. SciPy integrates both anew for each q. Here the inner tail is
tabulated once for each k. Both integrands are smooth and vanish at the ends, so that the
trapezoid rule is accurate to about 1e-9.
"""

import math
from functools import lru_cache

import numpy as np

from scoring.stats.arrays import ALPHA, Floats

STEP = 0.01
WIDEST = 1600
"""In steps: no range of normal values is this wide."""


def survival(q: Floats, peers: int, df: float) -> Floats:
    """P(Q > q) for that many means; `df` may be infinite. NaN stays NaN."""
    cubics, steps = _range_tail(peers), np.nan_to_num(q, posinf=1e300) / STEP
    total = np.zeros(q.shape)
    for deviation, weight in zip(*_deviations(df), strict=True):
        place = np.minimum(steps * deviation, WIDEST - 1)
        cell = place.astype(int)
        a, b, c, d = cubics[:, cell]
        t = place - cell
        total += weight * (a + t * (b + t * (c + t * d)))
    return np.where(np.isnan(q), np.nan, total.clip(0, 1))


@lru_cache(maxsize=256)
def critical_value(peers: int, df: float) -> float:
    """The q that is exceeded with probability ALPHA."""
    low, high = 0.0, 256.0
    for _ in range(5):
        grid = np.linspace(low, high, 129)
        above = int((survival(grid, peers, df) > ALPHA).sum())
        low, high = grid[above - 1], grid[above]
    return float(low + high) / 2


@lru_cache(maxsize=32)
def _range_tail(peers: int) -> Floats:
    """P(range > w) at each step of w, as the coefficients of a cubic up to the next step."""
    reach, stride = 850, 10
    start = -reach - WIDEST
    normal = np.array([math.erfc(-i * STEP / math.sqrt(2)) / 2 for i in range(start, reach + 1)])
    largest = np.arange(-reach, reach + 1, stride)
    smallest = largest - np.arange(WIDEST + 1)[:, None]

    def density(steps: np.ndarray) -> Floats:
        return np.asarray(np.exp(-((steps * STEP) ** 2) / 2) / math.sqrt(2 * math.pi))

    between = normal[largest - start] - normal[smallest - start]
    inner = peers * stride * STEP * density(largest) * between ** (peers - 2)
    tail = 1 - (inner * between).sum(1)
    slope = -STEP * (peers - 1) * (inner * density(smallest)).sum(1)
    rise, left, right = np.diff(tail), slope[:-1], slope[1:]
    return np.stack([tail[:-1], left, 3 * rise - 2 * left - right, left + right - 2 * rise])


def _deviations(df: float) -> tuple[Floats, Floats]:
    """Values of s, evenly spaced in log s, with their probabilities."""
    if math.isinf(df):
        return np.ones(1), np.ones(1)
    spread = 1 / math.sqrt(2 * df)
    logs = np.arange(-8 * spread - 25 / df, 8 * spread, min(0.6 * spread, 0.04))
    weights = np.exp(df * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum()

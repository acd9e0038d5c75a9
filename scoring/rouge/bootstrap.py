"""ROUGE-1.5.5's bootstrap. Its seeds are fixed, so averages and intervals repeat exactly."""

from collections.abc import Iterator

import numpy as np

from scoring.rouge.arrays import Floats, Ints

_VALUES_AT_ONCE = 1 << 16  # Small enough for the processor's cache.


def resample_sums(table: Floats, resamples: int) -> Floats:
    """For each resample of the table's rows, the sum of each column, added in drawing order."""
    width = max(_VALUES_AT_ONCE // resamples, 16)
    blocks = []
    for start in range(0, table.shape[1], width):
        block = table[:, start : start + width].copy()
        totals = np.zeros((resamples, block.shape[1]))
        for rows in _draws(len(table), resamples):
            totals += block.take(rows, axis=0)
        blocks.append(totals)
    return np.hstack(blocks)


def _draws(count: int, resamples: int) -> Iterator[Ints]:
    """Resample s draws with POSIX `drand48` after `srand48(s)`. All advance together."""
    state = np.arange(resamples, dtype=np.uint64) << 16 | 0x330E
    for _ in range(count):
        state = (state * 0x5DEECE66D + 11) & (2**48 - 1)
        yield (state * (count / 2**48)).astype(np.int64)


def average_and_interval(estimates: Floats, confidence: float) -> Floats:
    """From a row for each resample, three rows: the average, the lower and the upper bound."""
    resamples = len(estimates)
    # The original reads past the end of its list at 100% confidence, and finds a zero there.
    ordered = np.vstack([np.sort(estimates, axis=0), np.zeros(estimates.shape[1])])
    tail = resamples * ((100 - confidence) / 2) / 100
    lower, upper = int(tail), int(resamples - tail - 1)
    fraction = resamples - tail - 1 - upper
    bounds = [ordered[at] + (ordered[at + 1] - ordered[at]) * fraction for at in (lower, upper)]
    return np.array([ordered.cumsum(axis=0)[-1] / resamples, *bounds])

"""Arithmetic that every statistic needs: gaps, ties and resampling in bounded memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

ALPHA = 0.05
SEED = 2008
NOISE = 1e-10
"""Values closer than this share of the largest one are equal: 0.3 - 0.1 ties with 0.2."""
BATCH_CELLS = 250_000


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Division that gives NaN, silently, where the divisor is zero."""
    return np.asarray(np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom)))


def mean(values: Floats, axis: int = -1) -> Floats:
    """The mean of what is present; NaN where nothing is."""
    present = ~np.isnan(values)
    return ratio(np.where(present, values, 0).sum(axis), present.sum(axis))


def noise(values: Floats) -> float:
    """The largest difference among these values that rounding alone can cause."""
    return NOISE * float(np.fmax.reduce(np.abs(values), axis=None, initial=0.0))


def rank_span(values: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The first and last place, from 1, of each value's run of ties along the last axis."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, -1)
    places = np.arange(1, values.shape[-1] + 1, dtype=np.int32)
    apart = np.ones((*values.shape[:-1], len(places) + 1), dtype=bool)
    apart[..., 1:-1] = ~(np.diff(ordered) <= tolerance)
    starts = np.maximum.accumulate(apart[..., :-1] * places, axis=-1)
    ends = np.where(apart[..., 1:], places, len(places))[..., ::-1]
    first, last = np.empty(values.shape), np.empty(values.shape)
    np.put_along_axis(first, order, starts, -1)
    np.put_along_axis(last, order, np.minimum.accumulate(ends, axis=-1)[..., ::-1], -1)
    first[np.isnan(values)] = last[np.isnan(values)] = np.nan
    return first, last


def midranks(values: Floats) -> Floats:
    """Ranks from the lowest value up; ties share the mean of their places."""
    first, last = rank_span(values, noise(values))
    return (first + last) / 2


def standings(values: Floats) -> Floats:
    """Ranks from the highest value down; ties share the best of their places."""
    return rank_span(-values, noise(values))[0]


def batches(count: int, cells_each: int) -> Iterator[slice]:
    """Slices of `count` items, each small enough to work on at once."""
    size = max(1, BATCH_CELLS // max(1, cells_each))
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def times_drawn(picks: Integers, count: int) -> Floats:
    """How often each of `count` items occurs in each row of picks."""
    cells = picks + count * np.arange(len(picks))[:, None]
    return np.bincount(cells.ravel(), minlength=len(picks) * count).reshape(-1, count).astype(float)


def resample(count: int, draws: int, random: np.random.Generator) -> Floats:
    """Bootstrap weights, draws by items."""
    return times_drawn(random.integers(count, size=(draws, count)), count)


def weighted_means(values: Floats, weights: Floats) -> Floats:
    """Each row's mean under each draw's weights: draws by rows."""
    present = ~np.isnan(values)
    return ratio(weights @ np.where(present, values, 0).T, weights @ present.T.astype(float))


def percentile_interval(draws: Floats) -> tuple[Floats, Floats]:
    """The central 95% along the first axis, leaving out draws that gave no value."""
    ordered = np.sort(draws, axis=0)
    last = np.maximum((~np.isnan(draws)).sum(axis=0, keepdims=True) - 1, 0)

    def quantile(share: float) -> Floats:
        below, above = (
            np.take_along_axis(ordered, nearest(share * last).astype(int), 0)
            for nearest in (np.floor, np.ceil)
        )
        return np.asarray((below + (above - below) * (share * last % 1))[0])

    return quantile(ALPHA / 2), quantile(1 - ALPHA / 2)

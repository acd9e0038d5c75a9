"""The few array idioms that the counting rests on."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

AT_ONCE = 1 << 20
"""How long an array may get where the work grows faster than the texts."""


def offsets(sizes: Ints) -> Ints:
    """Where each of the pieces starts when they are laid end to end, then where the last ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each start and size, laid end to end."""
    bounds = offsets(sizes)
    values = (starts - bounds[:-1]).repeat(sizes)
    values += np.arange(bounds[-1])
    return values


def owners(sizes: Ints) -> Ints:
    """For pieces laid end to end, the number of the piece at each position."""
    return np.arange(len(sizes)).repeat(sizes)


def runs(values: Ints) -> tuple[Ints, Ints]:
    """The start and the length of each run of equal values."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    bounds = changes.nonzero()[0]
    return bounds[:-1], bounds[1:] - bounds[:-1]


def distinct(values: Ints) -> Ints:
    """In ascending order. Sorts its argument in place."""
    values.sort()
    return values[runs(values)[0]]


def portions(sizes: Ints) -> list[slice]:
    """Consecutive slices whose sizes add up to about `AT_ONCE`, which bounds memory."""
    if sizes.sum() <= AT_ONCE:
        return [slice(0, len(sizes))]
    starts, counts = runs(sizes.cumsum() // AT_ONCE)
    return list(map(slice, starts, starts + counts))


def sums(bins: Ints, values: Ints | Floats, count: int) -> Floats:
    """The sum of the values in each bin, added in order, as ROUGE-1.5.5 adds them."""
    return np.bincount(bins, values, count).astype(float, copy=False)

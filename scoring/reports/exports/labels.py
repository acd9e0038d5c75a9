"""Finds room for the names in a scatter plot, so that none covers another, or a point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

Point = tuple[float, float]

MARKER_RADIUS = 4
_RINGS = 20
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


class Label(NamedTuple):
    x: float
    y: float
    """Its centre."""
    leader: Point | None
    """Where a line from its point should end, if it had to move away from that."""


def place(
    points: Sequence[Point], sizes: Sequence[Point | None], low: Point, high: Point
) -> list[Label | None]:
    """For each point that has a size, a label of that size between the corners `low` and `high`.

    Lengths are in points or pixels. A name for which there is no room is left out.
    """
    taken = np.array([(x, y, MARKER_RADIUS, MARKER_RADIUS) for x, y in points], dtype=float)
    labels: list[Label | None] = [None] * len(points)
    for index, size in enumerate(sizes):
        if size is None:
            continue
        half = np.array(size) / 2
        for label in _candidates(points[index], size):
            centre = np.array(label[:2])
            inside = (centre - half >= low).all() and (centre + half <= high).all()
            if inside and (abs(taken[:, :2] - centre) >= taken[:, 2:] + half).any(axis=1).all():
                labels[index] = label
                taken = np.vstack([taken, (*centre, *half + 0.5)])
                break
    return labels


def _candidates(point: Point, size: Point) -> Iterator[Label]:
    """Nearest first."""
    (x, y), (width, height) = point, size
    for ring in range(_RINGS):
        gap = MARKER_RADIUS + 0.1 + ring * height * 0.6
        for across, up in _DIRECTIONS:
            edge = x + across * gap, y + up * gap
            centre = edge[0] + across * width / 2, edge[1] + up * height / 2
            yield Label(*centre, edge if ring else None)

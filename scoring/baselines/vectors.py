"""Sentences as sparse vectors of whatever they hold: words, stems, groups or pairs."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]


def incidence(bags: Sequence[Iterable[Hashable]]) -> csr_array:
    """A row for each bag and a column for each item, with 1 where the bag holds the item."""
    numbers: dict[Hashable, int] = {}
    rows = [sorted({numbers.setdefault(item, len(numbers)) for item in bag}) for bag in bags]
    columns = np.array([column for row in rows for column in row], dtype=int)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(numbers) or 1))


def unit_vectors(bags: Sequence[Iterable[Hashable]]) -> csr_array:
    """Rows whose products are cosines. An item weighs more the fewer bags hold it."""
    held = incidence(bags)
    weighted = held * np.log1p(len(bags) / held.sum(axis=0).clip(1))
    lengths = np.sqrt(weighted.power(2).sum(axis=1)).clip(1e-9)
    return csr_array(weighted / lengths[:, None])

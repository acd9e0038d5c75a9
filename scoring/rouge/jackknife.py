"""NIST's jackknifing, which lets the authors of the models be compared with the systems."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic

import numpy as np

from scoring.errors import InputError
from scoring.rouge.arrays import Floats, Ints, owners, sums
from scoring.rouge.options import Metric, Options
from scoring.rouge.pairs import Counts, Group, T
from scoring.rouge.pooling import Selections, pool, scores


class Jackknife(Generic[T]):
    """With k models there are k subsets of k - 1.

    A model's author is scored on the subset without their own summary, and any other peer gets
    its mean over all k. A lone model is the only subset, and its author gets no score.
    """

    def __init__(self, sets: Iterable[tuple[Mapping[str, T], Mapping[str, T]]]) -> None:
        """From the models and the peers of each document set."""
        self.names: list[list[str]] = []
        self.groups: list[Group[T]] = []
        pairs: list[int] = []
        sizes: list[int] = []
        subset_counts: list[int] = []
        first_pair = 0
        for models, peers in sets:
            if not (k := len(models)):
                raise InputError("There is no model summary to score against.")
            others = {name: summary for name, summary in peers.items() if name not in models}
            authors = {name: peers.get(name, own) for name, own in models.items() if k > 1}
            self.names.append([*others, *authors])
            self.groups.append(Group([*others.values(), *authors.values()], list(models.values())))
            counts = [k] * len(others) + [1] * len(authors)
            pairs += (first_pair + _pairs(k, len(others))).tolist()
            sizes += [max(k - 1, 1)] * sum(counts)
            subset_counts += counts
            first_pair += k * len(counts)
        self._subset_counts = np.array(subset_counts, np.int64)
        self._selections = Selections(np.array(pairs, np.int64), np.array(sizes, np.int64))

    def scores(self, counts: Counts, metric: Metric, options: Options) -> Floats:
        """Rows of recall, precision and F, with a column for each of `names`, set after set."""
        each = scores(pool(counts, self._selections, metric, options), metric, options)
        peer, count = owners(self._subset_counts), len(self._subset_counts)
        return np.array([sums(peer, row, count) for row in each]) / self._subset_counts


@lru_cache(maxsize=100)
def _pairs(k: int, others: int) -> Ints:
    """Those of one set that are pooled, subset after subset, for the others and the authors."""
    if k == 1:
        return np.arange(others)
    subsets = (~np.eye(k, dtype=bool)).nonzero()[1].reshape(k, -1)
    peer = np.arange(others + k).repeat([k] * others + [1] * k)
    return np.ravel(peer[:, None] * k + subsets[np.arange(len(peer)) % k])

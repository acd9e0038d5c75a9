"""NIST's jackknifing, which lets the authors of the models be compared with the systems."""

from collections.abc import Mapping
from typing import Generic

import numpy as np

from scoring.errors import InputError
from scoring.rouge.arrays import Floats, sums
from scoring.rouge.options import Metric, Options
from scoring.rouge.pairs import Counts, Group, T
from scoring.rouge.pooling import Selections, pool, scores


class Jackknife(Generic[T]):
    """With k models there are k subsets of k - 1.

    A model's author is scored on the subset without their own summary, and any other peer gets
    its mean over all k. A lone model is the only subset, and its author gets no score.
    """

    def __init__(self, models: Mapping[str, T], peers: Mapping[str, T]) -> None:
        if not models:
            raise InputError("There is no model summary to score against.")
        k = len(models)
        others = {name: summary for name, summary in peers.items() if name not in models}
        authors = {name: peers.get(name, own) for name, own in models.items() if k > 1}
        self.names = [*others, *authors]
        self.group = Group([*others.values(), *authors.values()], list(models.values()))

        subsets = (~np.eye(k, dtype=bool)).nonzero()[1].reshape(k, -1) if k > 1 else np.array([[0]])
        self._subset_counts = np.array([k] * len(others) + [1] * len(authors), np.int64)
        self._peer = np.arange(len(self.names)).repeat(self._subset_counts)
        subset = np.arange(len(self._peer)) % k
        pairs = self._peer[:, None] * k + subsets[subset]
        self._selections = Selections(pairs.ravel(), np.full(len(pairs), subsets.shape[1]))

    def scores(self, counts: Counts, metric: Metric, options: Options) -> Floats:
        """Rows of recall, precision and F, with a column for each of `names`."""
        each = scores(pool(counts, self._selections, metric, options), metric, options)
        totals = np.array([sums(self._peer, row, len(self.names)) for row in each])
        return totals / self._subset_counts

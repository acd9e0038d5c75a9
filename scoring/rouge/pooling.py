"""From counts to recall, precision and F, with ROUGE-1.5.5's pooling and rounding."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from scoring.rouge.arrays import Floats, Ints, offsets, owners, sums
from scoring.rouge.options import Metric, Options
from scoring.rouge.pairs import Counts
from scoring.rouge.weighted_lcs import power

DECIMALS = 5


class Overlap(NamedTuple):
    recall: float
    precision: float
    f: float


class Selections(NamedTuple):
    """Which pairs are pooled into each score: `sizes` many of `pairs`, in order."""

    pairs: Ints
    sizes: Ints


def pool(counts: Counts, selections: Selections, metric: Metric, options: Options) -> Floats:
    """Three rows, with a column for each selection: model units, peer units and hits."""
    pairs, sizes = selections
    selection = owners(sizes)
    if options.best_model:
        recall = _root(ratio(counts.hits[pairs], counts.ranking_total[pairs]), metric)
        recall = recall if metric.uses_sentences else rounded(recall)
        pairs = pairs[np.lexsort((-recall, selection))[offsets(sizes)[:-1]]]
        selection = np.arange(len(sizes))
    return np.array([sums(selection, row[pairs], len(sizes)) for row in counts[:3]])


def scores(totals: Floats, metric: Metric, options: Options) -> Floats:
    """Three rows: recall, precision and F. F is made from the other two once they are rounded."""
    recall, precision = (rounded(_root(ratio(totals[2], row), metric)) for row in totals[:2])
    return np.array([recall, precision, rounded(f_measure(recall, precision, options.alpha))])


def f_measure(recall: Floats, precision: Floats, alpha: float) -> Floats:
    return ratio(precision * recall, (1 - alpha) * precision + alpha * recall)


def ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 0)


def rounded(values: Floats) -> Floats:
    """As `%.5f` rounds. Scaling can move a value across a tie, so near one Python decides."""
    scaled = values * 10**DECIMALS
    nearest: Floats = np.rint(scaled)
    near_tie = (np.abs(scaled - nearest) > 0.499999).nonzero()[0]
    nearest /= 10**DECIMALS
    nearest[near_tie] = [round(value, DECIMALS) for value in values[near_tie].tolist()]
    return nearest


def _root(ratios: Floats, metric: Metric) -> Floats:
    return power(ratios, 1 / metric.parameter) if metric.family == "w" else ratios


def by_summary(names: Sequence[str], tables: Iterable[Floats]) -> list[dict[str, Overlap]]:
    """Turns a table of scores for each metric into a dictionary for each summary."""
    overlap = partial(tuple.__new__, Overlap)  # Three times as fast as calling the class.
    columns = [map(overlap, zip(*table.tolist(), strict=True)) for table in tables]
    return list(map(dict, map(zip, repeat(names), zip(*columns, strict=True))))

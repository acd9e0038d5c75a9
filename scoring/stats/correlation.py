"""Correlation coefficients and their classical tests.

A coefficient works along the last axis, on two arrays that have their gaps in the same places.
"""

import math
from collections.abc import Callable

import numpy as np
import scipy

from scoring.stats.arrays import ALPHA, NOISE, Floats, mean, midranks, noise, rank_span, ratio


def pearson(x: Floats, y: Floats) -> Floats:
    dx, dy = deviations(x), deviations(y)
    return ratio(np.vecdot(dx, dy), np.sqrt(np.vecdot(dx, dx) * np.vecdot(dy, dy))).clip(-1, 1)


def spearman(x: Floats, y: Floats) -> Floats:
    return pearson(midranks(x), midranks(y))


def kendall(x: Floats, y: Floats) -> Floats:
    """Tau-b: concordant minus discordant pairs, over the pairs untied in each."""
    width, present = x.shape[-1], np.count_nonzero(~np.isnan(x), axis=-1)
    ranks, untied = [], []
    for values in (x, y):
        first, last = rank_span(values, noise(values))
        ranks.append(
            np.ascontiguousarray(np.moveaxis(first, -1, 0), np.min_scalar_type(-width - 1))
        )
        untied.append((present * (present - 1) - (last - first).sum(-1)) / 2)
    agreement = np.zeros_like(ranks[0])
    for shift in range(1, width):
        sx, sy = (np.sign(rank[shift:] - rank[:-shift]) for rank in ranks)
        agreement[shift:] += sx * sy
    # A gap is at place 0 in both, so it counted as concordant with everything present.
    return ratio(agreement.sum(0) - present * (width - present), np.sqrt(untied[0] * untied[1]))


COEFFICIENTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "pearson": pearson,
    "spearman": spearman,
    "kendall": kendall,
}


def p_value(r: float, n: int) -> float:
    """Two-sided, by the t distribution, for Pearson's and Spearman's coefficients."""
    return float(scipy.special.betainc((n - 2) / 2, 0.5, 1 - r * r)) if n > 2 else math.nan


def fisher_interval(coefficient: str, r: float, n: int) -> tuple[float, float]:
    reach = -scipy.special.ndtri(ALPHA / 2) * _fisher_error(coefficient, r, n)
    return math.tanh(_fisher_z(r) - reach), math.tanh(_fisher_z(r) + reach)


def fisher_test(coefficient: str, first: float, second: float, n: int) -> float:
    """Whether two correlations differ, taking them as independent, as the TAC 2008 paper did."""
    error = math.hypot(_fisher_error(coefficient, first, n), _fisher_error(coefficient, second, n))
    return math.erfc(abs(_fisher_z(first) - _fisher_z(second)) / error / math.sqrt(2))


def williams_test(first: float, second: float, between: float, n: int) -> float:
    """Whether two metrics' correlations with one reference differ, given that between the two."""
    if n < 4 or between > 1 - NOISE:
        return math.nan
    determinant = max(0, 1 - first**2 - second**2 - between**2 + 2 * first * second * between)
    spread = 2 * (n - 1) / (n - 3) * determinant + (first + second) ** 2 / 4 * (1 - between) ** 3
    t = (first - second) * np.sqrt(ratio((n - 1) * (1 + between), spread))
    return float(2 * scipy.special.stdtr(n - 3, -abs(t)))


def _fisher_z(r: float) -> float:
    return math.atanh(r * (1 - 1e-15))


def _fisher_error(coefficient: str, r: float, n: int) -> float:
    """The standard error of z; for Spearman's coefficient, Bonett and Wright's."""
    variance = 1 + r * r / 2 if coefficient == "spearman" else 1
    return math.sqrt(variance / (n - 3)) if n > 3 else math.nan


def deviations(values: Floats) -> Floats:
    """From the mean; zero for a gap, and for rounding noise."""
    centred = values - mean(values)[..., None]
    return np.where(np.abs(centred) > noise(values), centred, 0)

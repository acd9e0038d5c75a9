"""Correlation coefficients and their classical tests.

A coefficient works along the last axis, on two arrays that have their gaps in the same places.
"""

import math
from collections.abc import Callable

import numpy as np
import scipy

from scoring.stats.arrays import ALPHA, NOISE, Floats, mean, midranks, noise, ratio


def pearson(x: Floats, y: Floats) -> Floats:
    dx, dy = _deviations(x), _deviations(y)
    return ratio(np.vecdot(dx, dy), np.sqrt(np.vecdot(dx, dx) * np.vecdot(dy, dy))).clip(-1, 1)


def spearman(x: Floats, y: Floats) -> Floats:
    return pearson(midranks(x), midranks(y))


def kendall(x: Floats, y: Floats) -> Floats:
    """Tau-b: concordant minus discordant pairs, over the pairs untied in each."""
    ranks = [
        np.ascontiguousarray(np.moveaxis(midranks(values), -1, 0), np.float32) for values in (x, y)
    ]
    agreement, untied_x, untied_y = np.zeros((3, *x.shape[:-1]))
    for place in range(1, x.shape[-1]):
        sx, sy = (
            (rank[:place] > rank[place]).view(np.int8) - (rank[:place] < rank[place])
            for rank in ranks
        )
        agreement += (sx * sy).sum(0, dtype=np.int32)
        untied_x += np.abs(sx).sum(0, dtype=np.int32)
        untied_y += np.abs(sy).sum(0, dtype=np.int32)
    return ratio(agreement, np.sqrt(untied_x * untied_y))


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


def _deviations(values: Floats) -> Floats:
    deviations = values - mean(values)[..., None]
    return np.where(np.abs(deviations) > noise(values), deviations, 0)

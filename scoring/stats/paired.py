"""Tests on the differences between two peers, topic by topic. Each row is one pair."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy

from scoring.stats.anova import sum_of_squares
from scoring.stats.arrays import SEED, Floats, Integers, batches, noise, rank_span, ratio
from scoring.stats.studentized_range import survival

EXACT_PAIRS = 25
PERMUTATIONS = 9999
TINY_SKEW = 1e-6
_SIGNS = 1 - 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1).astype(np.float32)
"""The eight that each byte stands for."""


class SignedRank(NamedTuple):
    lead: Floats
    """The sum of the signed ranks: positive where the first peer is ahead."""
    p: Floats


class TTest(NamedTuple):
    t: float
    p: float
    pairs: int


def paired_t(first: Floats, second: Floats) -> TTest:
    differences = (first - second)[~np.isnan(first - second)]
    pairs = len(differences)
    if pairs < 2:
        return TTest(np.nan, np.nan, pairs)
    variance = sum_of_squares(differences - differences.mean(), first) / (pairs - 1)
    t = float(ratio(differences.mean(), np.sqrt(variance / pairs)))
    return TTest(t, float(2 * scipy.special.stdtr(pairs - 1, -abs(t))), pairs)


def skewed_t(first: Floats, second: Floats) -> Floats:
    """The two-sided p of the paired t-test, with the Cornish-Fisher term for skew (Johnson, 1978).

    A peer that mostly wins by a little and now and then loses by a lot seems ahead until those
    losses are drawn. So p is 0, no objection, unless the longer tail points against the lead.
    It is also 0 where all margins are of one size: equal peers then win and lose alike.
    """
    differences, tolerance = first - second, max(noise(first), noise(second))
    present = ~np.isnan(differences)
    pairs, differences = present.sum(-1), np.where(present, differences, 0)
    lead = ratio(differences.sum(-1), pairs)
    centred = (differences - lead[:, None]) * present
    squares = centred * centred
    deviation = np.sqrt(ratio(squares.sum(-1), pairs))
    skew = ratio(np.vecdot(squares, centred), pairs * deviation**3)
    doubted = skew * np.sign(lead) < -TINY_SKEW
    sizes = np.abs(differences[doubted])
    smallest = np.where(sizes > tolerance, sizes, np.inf).min(-1)
    doubted[doubted] = sizes.max(-1) > smallest + tolerance

    pairs, p = pairs[doubted], np.zeros(len(lead))
    t = np.abs(lead[doubted]) / deviation[doubted] * np.sqrt(pairs - 1)
    bend = np.abs(skew[doubted]) / (6 * np.sqrt(pairs))
    # The quantile q of a symmetric t that skew moves to this t: t = q + bend * (2q² + 1).
    excess = np.maximum(t - bend, 0)
    quantile = 2 * excess / (1 + np.sqrt(1 + 8 * bend * excess))
    # The range of two means is √2 |t|. This spares the default ranking the loading of SciPy.
    for count in np.unique(pairs):
        own = pairs == count
        p[np.flatnonzero(doubted)[own]] = survival(quantile[own] * np.sqrt(2), 2, count - 1)
    return p


def wilcoxon(first: Floats, second: Floats) -> SignedRank:
    """The two-sided signed-rank test. Topics with equal scores are dropped.

    It is exact up to 25 pairs, ties or not, and beyond that normal with the correction for ties.
    """
    differences, tolerance = first - second, max(noise(first), noise(second))
    sizes = np.abs(differences)
    start, end = rank_span(np.where(sizes > tolerance, sizes, np.nan), tolerance)
    ranks = (start + end) / 2
    lead = np.where(differences > 0, ranks, -ranks).sum(-1)
    pairs = np.count_nonzero(ranks, axis=-1)

    p = 2 * scipy.special.ndtr(-ratio(np.abs(lead), np.sqrt(np.square(ranks).sum(-1))))
    if (exact := pairs <= EXACT_PAIRS).any():
        doubled = np.sort(start + end, axis=-1)[exact, -EXACT_PAIRS:]
        patterns, pattern = np.unique(doubled, axis=0, return_inverse=True)
        below = np.array([_rank_sum_distribution(tuple(each)) for each in patterns.tolist()])
        smaller_sum = (ranks.sum(-1) - np.abs(lead))[exact].astype(int)
        p[exact] = np.minimum(1, 2 * below[pattern, smaller_sum])
    p[np.isnan(differences).all(-1)] = np.nan
    return SignedRank(lead, p)


@lru_cache(maxsize=1024)
def _rank_sum_distribution(doubled_ranks: tuple[int, ...]) -> Floats:
    """P(those with a plus sign add up to at most w), by w. Doubling makes midranks whole."""
    chance = np.zeros(EXACT_PAIRS * (EXACT_PAIRS + 1) // 2 + 1)
    chance[0] = 1
    for rank in filter(None, doubled_ranks):
        chance[rank:] += chance[:-rank]
        chance /= 2
    return chance.cumsum()


def holm(p: Floats) -> Floats:
    """Holm's step-down correction. Tests that could not be made do not count."""
    order = np.argsort(p)
    remaining = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * remaining))
    return adjusted


def sign_flips(topics: int, draws: int) -> Iterator[Floats]:
    """Batches of rows of +1 and -1: every such row if `draws` allows, else a sample.

    The first row is all +1, which is the data as observed.
    """
    if 2**topics <= draws + 1:
        yield np.array(list(product((1, -1), repeat=topics)), np.float32)
        return
    for packed in _drawn_flips(topics, draws):
        yield _SIGNS.take(packed, axis=0).reshape(len(packed), -1)[:, :topics]


@lru_cache(maxsize=2)
def _drawn_flips(topics: int, draws: int) -> Sequence[Integers]:
    """Eight to a byte. Drawing takes longer than testing few peers, and all metrics draw alike."""
    random = np.random.default_rng(SEED)
    drawn = [
        np.packbits(random.integers(2, size=(batch.stop - batch.start, topics)).astype(bool), 1)
        for batch in batches(draws + 1, topics // 10)
    ]
    drawn[0][0] = 0
    return drawn


def standardized_differences(first: Floats, second: Floats) -> Floats:
    """Differences scaled to length 1. Their sum rises with the paired t, whatever their signs."""
    differences = first - second
    differences = np.where(np.abs(differences) > noise(first), differences, 0)
    length = np.linalg.norm(differences, axis=-1, keepdims=True)
    return np.nan_to_num(ratio(differences, length)).astype(np.float32)

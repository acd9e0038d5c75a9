"""How closely a metric follows the assessors, with bootstrap intervals and a permutation test.

At system level the peers' means are correlated. At summary level the peers' scores are correlated
within each topic, and the results averaged. All arrays have their gaps in the same places.
"""

from typing import Literal

import numpy as np

from scoring.stats.arrays import (
    NOISE,
    SEED,
    Floats,
    Integers,
    batches,
    mean,
    midranks,
    percentile_interval,
    ratio,
    resample,
    times_drawn,
    weighted_means,
)
from scoring.stats.correlation import COEFFICIENTS
from scoring.stats.paired import sign_flips

Level = Literal["system", "summary"]
LEVELS: tuple[Level, ...] = ("system", "summary")
DRAWS = 999
PERMUTATIONS = 1999


def correlate(metric: Floats, manual: Floats, level: Level, coefficient: str) -> float:
    if level == "system":
        return float(COEFFICIENTS[coefficient](mean(metric), mean(manual)))
    return float(mean(COEFFICIENTS[coefficient](metric.T, manual.T)))


def bootstrap_interval(
    metric: Floats, manual: Floats, level: Level, coefficient: str, draws: int = DRAWS
) -> tuple[float, float]:
    """Resamples both peers and topics, since a metric is meant for new systems on new topics."""
    peers, topics = metric.shape
    random, found = np.random.default_rng(SEED), np.empty(draws)
    for batch in batches(draws, max(peers, topics)):
        picks = random.integers(peers, size=(batch.stop - batch.start, peers))
        weights = resample(topics, len(picks), random)
        if level == "system":
            x, y = (
                np.take_along_axis(weighted_means(scores, weights), picks, 1)
                for scores in (metric, manual)
            )
            found[batch] = COEFFICIENTS[coefficient](x, y)
        else:
            by_topic = _within_topics(metric, manual, picks, coefficient)
            weights[np.isnan(by_topic)] = 0
            found[batch] = ratio(np.nansum(weights * by_topic, axis=1), weights.sum(1))
    low, high = percentile_interval(found.clip(-1, 1))
    return float(low), float(high)


def permutation_test(
    first: Floats,
    second: Floats,
    manual: Floats,
    level: Level,
    coefficient: str,
    draws: int = PERMUTATIONS,
) -> float:
    """The two-sided p that two metrics follow the assessors equally well.

    The standardized metrics swap their scores for random topics and, at system level, peers.
    """
    measure = COEFFICIENTS[coefficient]
    signs: Floats = sign_flips(manual.shape[1], draws).astype(float)
    if level == "summary":
        a, b = measure(first.T, manual.T), measure(second.T, manual.T)
        differences = np.subtract(*_swapped_means(a[None], b[None], signs))[:, 0]
    else:
        first, second = (ratio(x - np.nanmean(x), np.nanstd(x)) for x in (first, second))
        repeated = np.resize(signs, (draws + 1, signs.shape[1]))
        a, b = _swapped_means(first, second, repeated)
        swapped = np.random.default_rng(SEED + 1).random(a.shape) < 0.5
        swapped[0] = False
        target = np.broadcast_to(mean(manual), a.shape)
        differences = measure(np.where(swapped, b, a), target)
        differences -= measure(np.where(swapped, a, b), target)
    if np.isnan(differences[0]):
        return np.nan
    sizes = np.abs(differences[~np.isnan(differences)])
    return float((sizes >= sizes[0] - NOISE).mean())


def _swapped_means(first: Floats, second: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Both arrays' row means, draws by rows, after swapping the columns whose sign is negative."""
    both, kept = np.hstack([first, second]), (signs + 1) / 2
    return (
        weighted_means(both, np.hstack([kept, 1 - kept])),
        weighted_means(both, np.hstack([1 - kept, kept])),
    )


def _within_topics(metric: Floats, manual: Floats, picks: Integers, coefficient: str) -> Floats:
    """The coefficient of each draw of peers in each topic: draws by topics.

    A peer drawn twice is a weight of two, which turns the sums over pairs into matrix products.
    """
    drawn = times_drawn(picks, len(metric)).astype(np.float32)
    found = np.empty((len(picks), metric.shape[1]))
    ranks = np.stack([midranks(metric.T), midranks(manual.T)])
    for topic, (x, y) in enumerate(zip(metric.T, manual.T, strict=True)):
        judged = ~np.isnan(x)
        weights = drawn[:, judged]
        sx, sy = (np.sign(r[:, None] - r) for r in ranks[:, topic, judged].astype(np.float32))
        if coefficient == "spearman":
            # Peers above minus peers below is twice the centred midrank.
            rx, ry = weights @ sx, weights @ sy
            sums = [np.vecdot(weights * a, b) for a, b in ((rx, ry), (rx, rx), (ry, ry))]
        else:
            if coefficient == "pearson":
                sx, sy = _pair_differences(x[judged], sx), _pair_differences(y[judged], sy)
            sums = [
                np.vecdot(weights @ (a * b), weights) for a, b in ((sx, sy), (sx, sx), (sy, sy))
            ]
        found[:, topic] = ratio(sums[0], np.sqrt(sums[1] * sums[2]))
    return found


def _pair_differences(values: Floats, signs: Floats) -> Floats:
    """Scaled to at most 1, which single precision can square whatever the metric's range."""
    differences = np.abs(values[:, None] - values) * signs
    return np.asarray(differences / (differences.max() or 1), dtype=np.float32)

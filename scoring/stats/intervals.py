"""Bootstrap intervals over topics for each peer's mean and rank."""

from typing import NamedTuple

import numpy as np

from scoring.stats import anova
from scoring.stats.arrays import (
    SEED,
    Floats,
    batches,
    mean,
    percentile_interval,
    resample,
    standings,
    weighted_means,
)

DRAWS = 1999


class Intervals(NamedTuple):
    low: Floats
    high: Floats
    best_rank: Floats
    worst_rank: Floats


def mean_intervals(scores: Floats, blocked: bool = False, draws: int = DRAWS) -> Intervals:
    """Every peer gets the same draw of topics, so a hard topic moves no rank.

    With `blocked` the means are least-squares means, the topic effects being taken as known.
    A peer with one topic gets no interval: all its draws are alike, which shows no certainty.
    """
    random, topics = np.random.default_rng(SEED), scores.shape[1]
    centres = anova.blocked(scores).means if blocked else mean(scores)
    effects = mean(scores - centres[:, None], axis=0) if blocked else np.zeros(topics)
    means = np.empty((draws, len(scores)))
    for batch in batches(draws, topics):
        weights = resample(topics, batch.stop - batch.start, random)
        means[batch] = weighted_means(scores - effects, weights)
        means[batch] += weighted_means(effects[None], weights)
    low, high = percentile_interval(means)
    # A draw that misses all of a peer's topics must not promote those below it.
    ranks = standings(np.where(np.isnan(means), centres, means))
    best, worst = percentile_interval(np.where(np.isnan(means), np.nan, ranks))
    enough = (~np.isnan(scores)).sum(1) > 1
    bounds = (low, high, np.floor(best), np.ceil(worst))
    return Intervals(*(np.where(enough, bound, np.nan) for bound in bounds))

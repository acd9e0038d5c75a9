"""Analysis of variance: one factor, and peers with topics as blocks."""

from typing import NamedTuple

import numpy as np
import scipy

from scoring.stats.arrays import Floats, Integers, Mask, mean, noise, ratio


class Effect(NamedTuple):
    """What a factor explains, and what is left."""

    df: int
    squares: float
    residual_df: int
    residual_squares: float

    @property
    def mean_square(self) -> float:
        return float(ratio(self.squares, self.df))

    @property
    def residual_mean_square(self) -> float:
        return float(ratio(self.residual_squares, self.residual_df))

    @property
    def f(self) -> float:
        return float(ratio(self.mean_square, self.residual_mean_square))

    @property
    def p(self) -> float:
        return float(scipy.special.fdtrc(self.df, self.residual_df, self.f))


class BlockedFit(NamedTuple):
    means: Floats
    """Least-squares means: what each row would average over all the blocks."""
    variances: Floats
    """Of each difference of means, in units of the residual variance; NaN if nothing links them."""
    effect: Effect
    """Of the rows, once the blocks are accounted for."""


def sum_of_squares(deviations: Floats, values: Floats) -> float:
    """Rounding noise counts as zero, so that constant scores have no variance."""
    return float(np.square(deviations[np.abs(deviations) > noise(values)]).sum())


def one_way(values: Floats, levels: Integers) -> Effect:
    """The Columbia paper's SS(x): how much the squared error falls when x is known."""
    _, level, counts = np.unique(levels, return_inverse=True, return_counts=True)
    fitted = (np.bincount(level, values) / counts)[level]
    return Effect(
        df=len(counts) - 1,
        squares=sum_of_squares(fitted - values.mean(), values),
        residual_df=len(values) - len(counts),
        residual_squares=sum_of_squares(values - fitted, values),
    )


def one_way_by_row(scores: Floats) -> Effect:
    present = ~np.isnan(scores)
    return one_way(scores[present], np.nonzero(present)[0])


def blocked(scores: Floats) -> BlockedFit:
    """Fits score = row + column by least squares. No row or column may be empty."""
    present = ~np.isnan(scores)
    seen = present.astype(float)
    centred = scores - mean(scores, axis=0)
    information = np.diag(seen.sum(1)) - (seen / seen.sum(0)) @ seen.T
    linked = linked_rows(seen)
    # Adding the mean of each linked part fixes its free constant and changes no difference.
    inverse = np.linalg.inv(information + linked / linked.sum(1))
    rows = inverse @ np.nansum(centred, axis=1)
    columns = mean(scores - rows[:, None], axis=0)
    residual = sum_of_squares(scores - rows[:, None] - columns, scores)
    df = len(scores) - round(float((1 / linked.sum(1)).sum()))
    reachable = (linked @ seen) > 0
    own = np.diag(inverse)
    return BlockedFit(
        means=rows + reachable @ columns / reachable.sum(1),
        variances=np.where(linked, np.abs(own[:, None] + own - 2 * inverse), np.nan),
        effect=Effect(
            df=df,
            squares=max(0.0, sum_of_squares(centred, scores) - residual),
            residual_df=int(present.sum()) - scores.shape[1] - df,
            residual_squares=residual,
        ),
    )


def linked_rows(seen: Floats) -> Mask:
    """Which rows a chain of shared columns joins."""
    linked = seen @ seen.T > 0
    while not np.array_equal(wider := linked.astype(float) @ linked > 0, linked):
        linked = wider
    return np.asarray(linked)

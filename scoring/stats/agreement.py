"""Krippendorff's alpha: one minus observed over expected disagreement among assessors."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from scoring.stats.arrays import SEED, Floats, batches, percentile_interval, ratio

Level = Literal["nominal", "ordinal", "interval"]


class Agreement(NamedTuple):
    alpha: float | None
    """None where no item was judged twice, or every answer is the same."""
    low: float | None
    high: float | None
    """The 95% bootstrap interval over items; None with fewer than two."""
    items: int
    """Items judged at least twice. The others say nothing about agreement."""

    @property
    def sentence(self) -> str:
        if not self.items:
            return "No item has been judged twice, so agreement cannot be measured."
        if self.alpha is None:
            return "Every answer is the same, so agreement cannot be told from chance."
        verdict = "high" if self.alpha >= 0.8 else "moderate" if self.alpha >= 0.667 else "low"
        interval = "" if self.low is None else f" (95% interval {self.low:.2f} to {self.high:.2f})"
        return (
            f"Agreement is {verdict}: alpha is {self.alpha:.2f}{interval} on {self.items} "
            f"item{'s' * (self.items != 1)}, where 1 is perfect and 0 is chance."
        )


def krippendorff_alpha(
    items: Iterable[Iterable[float]], level: Level, draws: int = 1999
) -> Agreement:
    """`items` holds, for each item, the answers of the assessors who judged it."""
    answered = (tuple(sorted(answers)) for answers in items)
    # Items with the same answers are interchangeable, so the work grows with the patterns only.
    patterns = Counter(answers for answers in answered if len(answers) > 1)
    total = patterns.total()
    values = sorted({answer for answers in patterns for answer in answers})
    if len(values) < 2:
        return Agreement(None, None, None, total)
    column = {value: index for index, value in enumerate(values)}
    counts = np.zeros((len(patterns), len(values)))
    for row, answers in enumerate(sorted(patterns)):
        np.add.at(counts[row], [column[answer] for answer in answers], 1)
    seen = np.array([patterns[answers] for answers in sorted(patterns)], dtype=float)
    scale = np.array(values, dtype=float) - values[0]
    alpha = float(_alpha(counts, seen[None], scale, level)[0])
    if total < 2:
        return Agreement(alpha, None, None, total)
    random = np.random.default_rng(SEED)
    weights = (
        random.multinomial(total, seen / total, size=batch.stop - batch.start).astype(float)
        for batch in batches(draws, len(patterns))
    )
    low, high = percentile_interval(
        np.concatenate([_alpha(counts, batch, scale, level) for batch in weights])
    )
    return Agreement(alpha, float(low), float(high), total)


def _alpha(counts: Floats, weights: Floats, scale: Floats, level: Level) -> Floats:
    """Alpha for each row of item weights. `counts` is items by values."""
    answers, totals = counts.sum(1), weights @ counts
    pooled = totals.sum(1)
    if level == "nominal":
        within = answers**2 - (counts**2).sum(1)
        overall = pooled**2 - (totals**2).sum(1)
    else:
        # The ordinal distance is the interval distance between the values' midranks.
        places = totals.cumsum(1) - totals / 2 if level == "ordinal" else scale[None]
        within = answers * (places**2 @ counts.T) - (places @ counts.T) ** 2
        overall = pooled * (totals * places**2).sum(1) - (totals * places).sum(1) ** 2
    observed = (weights * within / (answers - 1)).sum(1)
    expected = np.where((totals > 0).sum(1) > 1, overall / (pooled - 1), 0)
    return 1 - ratio(observed, expected)

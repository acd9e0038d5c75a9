"""Correlating single summaries, which is all that a study of two or three systems allows."""

from collections.abc import Iterator

import numpy as np

from scoring.reports.dataset import Dataset
from scoring.reports.options import Options
from scoring.reports.table import METRIC, Column, Table
from scoring.reports.wording import GROUP_LABELS, titled
from scoring.stats.arrays import SEED
from scoring.stats.correlation import COEFFICIENTS
from scoring.stats.metric_correlation import DRAWS, pooled_interval

FEWEST_SUMMARIES = 3
COLUMNS = [
    *(METRIC, Column("n", "n", "count"), Column("pearson", "Pearson")),
    *(Column("low", "From"), Column("high", "To"), Column("spearman", "Spearman")),
]
NOTE = (
    "All summaries are pooled, so differences between topics and between peers both count. "
    "Pearson's 95% interval resamples topics."
)


def pooled_correlations(data: Dataset, options: Options) -> Iterator[Table]:
    reference = options.references(data)[0]
    for part in options.parts(data):
        rows = []
        for metric in options.candidates(data, reference):
            panel = data.panel([metric, reference], [part], options.peers)
            if panel.n < FEWEST_SUMMARIES:
                continue
            scores, manual = panel.layers
            x, y = (layer[~np.isnan(layer)] for layer in panel.layers)
            r, rho = (float(COEFFICIENTS[name](x, y)) for name in ("pearson", "spearman"))
            if not np.isnan(r):
                rows.append((metric, panel.n, r, *pooled_interval(scores, manual), rho))
        rows.sort(key=lambda row: -row[2])
        sentence = f"This needs a metric beside {reference}, on three summaries whose scores vary."
        if rows:
            sentence = (
                f"On the single summaries of {GROUP_LABELS[options.peers]}, {rows[0][0]} follows "
                f"{reference} {'most closely ' * (len(rows) > 1)}with a Pearson correlation of "
                f"{rows[0][2]:.3f}."
            )
        yield Table(
            titled(f"Single summaries against {reference}", [part]),
            sentence,
            COLUMNS,
            rows,
            max((row[1] for row in rows), default=0),
            [reference, *(row[0] for row in rows)],
            [part],
            [NOTE] * bool(rows),
            {"draws": DRAWS, "seed": SEED},
        )

"""The smallest difference that a campaign can detect, and the topics that a chosen one needs."""

from collections.abc import Iterator
from statistics import median_high
from typing import Any

from scoring.reports.dataset import Dataset, Panel
from scoring.reports.options import Options
from scoring.reports.table import Column, Table
from scoring.reports.wording import count, number, titled
from scoring.stats import anova, power
from scoring.stats.arrays import ALPHA

COLUMNS = [
    Column("test", "Test", "text"),
    Column("topics", "Topics", "count"),
    Column("detectable", "Smallest detectable difference"),
]


def detectable(data: Dataset, options: Options) -> Iterator[Table]:
    wanted = options.difference
    needs = [Column("needed", f"Topics to detect {wanted:g}", "count")] if wanted else []
    for metric, part, panel in options.panels(data):
        title = titled(f"Power on {metric}", [part])
        designs = _designs(panel)
        if not designs:
            sentence = "Power cannot be estimated: it needs two peers whose scores vary by topic."
            yield Table(title, sentence, metrics=[metric], parts=[part])
            continue
        topics = max(2, median_high(panel.counts.tolist()))
        rows: list[list[Any]] = [
            [test, topics, power.detectable_difference(design, topics)]
            + ([power.topics_needed(design, wanted)] if wanted else [])
            for test, design in designs.items()
        ]
        sentence = (
            f"With {topics} topics and {len(panel.peers)} peers, Tukey's test finds a true "
            f"difference of {number(rows[0][2])} in {metric} four times in five"
        )
        if wanted:
            needed = count(rows[0][3], "topic") if rows[0][3] else "over a million topics"
            sentence += f"; a difference of {wanted:g} needs {needed}"
        notes = [f"Peers were judged on different topics; this holds for those with {topics}."]
        yield Table(
            title,
            f"{sentence}.",
            COLUMNS + needs,
            rows,
            panel.n,
            [metric],
            [part],
            notes * panel.uneven,
            {"alpha": ALPHA, "power": power.POWER},
        )


def _designs(panel: Panel) -> dict[str, power.Design]:
    peers = len(panel.peers)
    plain = anova.one_way_by_row(panel.scores).residual_mean_square
    blocked = anova.blocked(panel.scores).effect.residual_mean_square
    designs = {
        "All pairs, Tukey": power.one_way(plain, peers),
        "All pairs, topics as blocks": power.blocked(blocked, peers),
        "One pair chosen beforehand, paired t-test": power.blocked(blocked, 2),
    }
    return {test: design for test, design in designs.items() if design.variance > 0 and peers > 1}

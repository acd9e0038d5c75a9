"""Peers in order, with significance letters and intervals (TAC 2008, Tables 3-5 and 11-13)."""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

import numpy as np

from scoring.reports.dataset import Dataset, Panel, Part
from scoring.reports.metrics import direction
from scoring.reports.options import Options
from scoring.reports.table import KIND, METRIC, PEER, Column, N, Table
from scoring.reports.wording import count, listing, number, scope, titled
from scoring.stats import intervals
from scoring.stats.arrays import ALPHA, SEED, Floats, standings
from scoring.stats.comparisons import METHODS, Comparison, common_topics
from scoring.stats.letters import Group, letter_groups, letters
from scoring.stats.paired import PERMUTATIONS

MEAN = Column("mean", "Mean")
LETTERS = Column("letters", "Letters", "letters")
SET, WORDS = Column("set", "Set", "text"), Column("words", "Words", "count")
LETTER_COLUMNS = (SET, WORDS, METRIC, PEER, N, MEAN, LETTERS)
FEW_TOPICS = 20


class Ranking(NamedTuple):
    """One metric in one part, best peer first."""

    metric: str
    part: Part
    method: str
    panel: Panel
    comparison: Comparison
    """Of the scores turned so that higher is better."""

    @property
    def means(self) -> Floats:
        return direction(self.metric) * self.comparison.means

    @property
    def ranks(self) -> Floats:
        return standings(self.comparison.means)

    def lettered(self) -> tuple[list[Group], list[str]]:
        groups = letter_groups(self.comparison.differ)
        return groups, letters(groups, len(self.panel.peers))

    def sentence(self) -> str:
        peers, differ = self.panel.peers, self.comparison.differ
        best = f"mean {self.metric} of {number(self.means[0])}"
        if len(peers) == 1:
            return f"{peers[0]}, with a {best}, is the only peer, so there is nothing to compare."
        if len(self.panel.items) == 1:
            return "There is only one topic, which is too few to tell any peers apart."
        if (self.ranks == 1).all() and not differ.any():
            return f"All peers are level, with a {best}."
        if np.isnan(self.comparison.p).all():
            return "No test is possible: it needs scores that vary, on topics that peers share."
        leaders = [peer for peer, rank in zip(peers, self.ranks, strict=True) if rank == 1]
        subject = f"Peers {listing(leaders)} lead" if leaders[1:] else f"Peer {leaders[0]} leads"
        pairs = count(len(peers) * (len(peers) - 1) / 2, "pair")
        beaten = (self.comparison.verdicts[0] > 0).sum()
        return (
            f"{subject} with a {best}, "
            f"significantly ahead of {beaten or 'none'} of the others; by "
            f"{METHODS[self.method].label} at the 5% level, the peers differ in "
            f"{differ.sum() // 2:,} of {pairs}."
        )

    def notes(self) -> list[str]:
        peers, topics = self.panel.scores.shape
        notes = [self._uneven_note()] if self.panel.uneven else []
        untested = (np.isnan(self.comparison.p).sum() - peers) // 2
        if untested and self.panel.uneven:
            notes.append(f"{count(untested, 'pair')} could not be tested, and so share a letter.")
        if direction(self.metric) < 0:
            notes.append("A lower score is better.")
        if self.method == "tac2008":
            notes.append(
                "This method is only for reproducing the TAC 2008 paper: in a small campaign it "
                "finds differences that are not there."
            )
        hopeless = peers * (peers - 1) * 0.5**topics >= ALPHA and not self.comparison.differ.any()
        if self.method == "wilcoxon" and hopeless:
            notes.append("With so few topics this test can hardly find any difference.")
        return notes

    def _uneven_note(self) -> str:
        if METHODS[self.method].paired:
            shared = common_topics(self.panel.scores)[np.triu_indices(len(self.panel.peers), 1)]
            fewest, most = int(shared.min()), int(shared.max())
            span = f"{fewest} to {most}" if fewest < most else most
            effect = f"a pair is tested on its common topics ({span}), but a mean covers them all."
        elif self.method == "blocked":
            effect = "these are least-squares means, which allow for that where topics overlap."
        else:
            effect = "these plain means do not allow for that; the blocked method does."
        return f"Peers were judged on different topics: {effect}"


def rankings(data: Dataset, options: Options) -> Iterator[Ranking]:
    for metric, part, panel in options.panels(data):
        found = METHODS[options.method].compare(direction(metric) * panel.scores)
        order = np.argsort(standings(found.means), kind="stable")
        square = np.ix_(order, order)
        ordered = Comparison(found.means[order], found.lead[square], found.p[square])
        yield Ranking(metric, part, options.method, panel.in_order(order), ordered)


def method_settings(method: str) -> dict[str, object]:
    drawn = {"permutations": PERMUTATIONS, "seed": SEED} if method == "permutation" else {}
    return {"alpha": ALPHA, **drawn}


def means(data: Dataset, options: Options) -> Iterator[Table]:
    interval, rank_interval = "95% interval", "Rank, 95% interval"
    columns = [
        *(Column("rank", "Rank", "count"), PEER, KIND, N, MEAN),
        *(Column("low", "From", group=interval), Column("high", "To", group=interval)),
        Column("best-rank", "Best", "count", rank_interval),
        Column("worst-rank", "Worst", "count", rank_interval),
        LETTERS,
    ]
    for ranking in rankings(data, options):
        panel, sign = ranking.panel, direction(ranking.metric)
        groups, held = ranking.lettered()
        bounds = intervals.mean_intervals(sign * panel.scores, blocked=options.method == "blocked")
        low, high = np.sort([sign * bounds.low, sign * bounds.high], axis=0)
        kinds = [data.kinds[peer] for peer in panel.peers]
        cells: list[Any] = [
            ranking.ranks,
            panel.peers,
            kinds,
            panel.counts,
            ranking.means,
            low,
            high,
        ]
        notes = ["Peers that share a letter are not shown to differ."] * (len(kinds) > 1)
        if 1 < len(panel.items) < FEW_TOPICS:
            notes.append(
                f"With fewer than {FEW_TOPICS} topics the intervals tend to be too narrow."
            )
        yield Table(
            titled(f"Mean {ranking.metric}", [ranking.part]),
            ranking.sentence(),
            columns,
            list(zip(*cells, bounds.best_rank, bounds.worst_rank, held, strict=True)),
            panel.n,
            [ranking.metric],
            [ranking.part],
            notes + ranking.notes(),
            method_settings(options.method) | {"draws": intervals.DRAWS, "seed": SEED},
            chart="intervals",
            groups=groups,
        )


def side_by_side(data: Dataset, options: Options) -> Iterator[Table]:
    """The paper's layout: one table for a metric and word limit, with a block for each set."""
    found = rankings(data, options)
    for (metric, _), run in groupby(found, lambda ranking: (ranking.metric, ranking.part.words)):
        blocks = list(run)
        parts = [block.part for block in blocks]
        names = [f"Set {part.set}" if part.set else "" for part in parts]
        columns = [
            column._replace(key=f"{column.key} {part.set}".strip(), group=name)
            for part, name in zip(parts, names, strict=True)
            for column in (PEER, N, MEAN, LETTERS)
        ]
        rows = zip_longest(*map(_lettered_rows, blocks), fillvalue=("",) * 4)
        yield Table(
            titled(f"Significance groups on {metric}", parts),
            " ".join(
                f"{name}: {block.sentence()}" if len(blocks) > 1 else block.sentence()
                for name, block in zip(names, blocks, strict=True)
            ),
            columns,
            [[None if cell == "" else cell for block in row for cell in block] for row in rows],
            sum(block.panel.n for block in blocks),
            [metric],
            parts,
            list(dict.fromkeys(note for block in blocks for note in block.notes())),
            method_settings(options.method),
        )


def all_letters(data: Dataset, options: Options) -> Iterator[Table]:
    """Every metric and part in one long table, for other programs to read."""
    rows: list[tuple[Any, ...]] = []
    notes: dict[str, None] = {}
    for ranking in rankings(data, options):
        rows += [(*ranking.part, ranking.metric, *row) for row in _lettered_rows(ranking)]
        notes |= dict.fromkeys(ranking.notes())
        if np.isnan(ranking.comparison.p).all():
            where = ", ".join(filter(None, [ranking.metric, scope([ranking.part])]))
            notes[f"{where}: {ranking.sentence()}"] = None
    if rows:
        yield Table(
            "Means and significance letters",
            f"Peers sharing no letter differ at the 5% level by {METHODS[options.method].label}.",
            LETTER_COLUMNS,
            rows,
            options.summaries(data, options.metrics(data)),
            options.metrics(data),
            options.parts(data),
            list(notes),
            method_settings(options.method),
        )


def placings(data: Dataset, metric: str) -> Iterator[dict[str, Any]]:
    """Each system's and baseline's place among those, by the tests of the table of means."""
    for ranking in rankings(data, Options(metric=(metric,))):
        panel, found = ranking.panel, ranking.comparison
        rows = np.flatnonzero([data.kinds[peer] != "human" for peer in panel.peers])
        verdicts, counts, means = found.verdicts[np.ix_(rows, rows)], panel.counts, ranking.means
        uneven = bool(panel.in_order(rows).uneven)
        for row, rank, against in zip(rows, standings(found.means[rows]), verdicts, strict=True):
            yield ranking.part._asdict() | {
                "metric": metric,
                "peer": panel.peers[row],
                "n": int(counts[row]),
                "mean": float(means[row]),
                "rank": int(rank),
                "of": len(rows),
                "better": int((against < 0).sum()),
                "worse": int((against > 0).sum()),
                "provisional": metric in data.provisional,
                "uneven": uneven,
            }


def _lettered_rows(ranking: Ranking) -> Iterator[tuple[Any, ...]]:
    panel = ranking.panel
    return zip(panel.peers, panel.counts, ranking.means, ranking.lettered()[1], strict=True)

"""The output of ROUGE-1.5.5, character for character."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.rouge.arrays import Floats
from scoring.rouge.bootstrap import average_and_interval, resample_sums
from scoring.rouge.pooling import f_measure, ratio

_RULE, _DOTS = "-" * 45, "." * 45
_ESTIMATES_AT_ONCE = 1 << 21
_LEADING_NUMBER = re.compile("[0-9]+")


@dataclass(frozen=True)
class Style:
    counting_unit: int = 0
    """The flag `-t`: 0 averages scores, 1 scores summed counts, 2 prints the sums."""
    resamples: int = 1000
    confidence: str = "95"
    """In percent, as typed, since it is printed that way."""
    alpha: float = 0.5
    details: bool = False


class Results(NamedTuple):
    metrics: Sequence[str]
    scored: Sequence[tuple[str, str]]
    """The evaluation and the system of each row."""
    values: Floats
    """By row and metric: R, P and F, or the three counts if the counting unit is not 0."""


def report(results: Results, style: Style) -> Iterator[str]:
    """The lines, in one block for each system and metric."""
    names = [f"{evaluation}.{system}" for evaluation, system in results.scored]
    rows_of = defaultdict(list)
    for row in sorted(range(len(names)), key=names.__getitem__):
        rows_of[results.scored[row][1]].append(row)
    averages = _averages(results.values, rows_of, style) if style.counting_unit < 2 else {}
    number = "%.15g" if style.counting_unit else "%.5f"
    detail = f"%s Eval %s R:{number} P:{number} F:{number}\n"

    for system, rows in sorted(rows_of.items()):
        rows.sort(key=lambda row: _numbers_by_value(names[row]))
        for column, metric in enumerate(results.metrics):
            label, values = f"{system} {metric}", results.values[rows, column]
            lines = [f"{_RULE}\n"]
            if averages:
                lines += _average_lines(label, averages[system][column], style.confidence)
            else:
                model, peer, hits = map(int, values.cumsum(axis=0)[-1])
                lines.append(f"{label} M_count: {model} P_count: {peer} H_count: {hits}\n")
            if style.details:
                lines.append(f"{_DOTS}\n")
                each = zip(rows, values.tolist(), strict=True)
                lines += [detail % (label, names[row], *three) for row, three in each]
            yield "".join(lines)


def _average_lines(label: str, averages: Floats, confidence: str) -> Iterator[str]:
    for letter, (average, low, high) in zip("RPF", averages.tolist(), strict=True):
        interval = f"{confidence}%-conf.int. {low:.5f} - {high:.5f}"
        yield f"{label} Average_{letter}: {average:.5f} ({interval})\n"


def _numbers_by_value(name: str) -> tuple[str, float]:
    """Evaluation 9 is listed before 10, although it is resampled after it."""
    leading = _LEADING_NUMBER.match(name)
    return ("0", float(leading[0])) if leading else (name, 0)


def _averages(values: Floats, rows_of: Mapping[str, list[int]], style: Style) -> dict[str, Floats]:
    """For each system, by metric and by R, P, F: the average and its bounds.

    Systems with equally many evaluations get the same draws, so they are resampled together.
    """
    alike = defaultdict(list)
    for system, rows in rows_of.items():
        alike[len(rows)].append(system)
    at_once = _ESTIMATES_AT_ONCE // (style.resamples * values[0].size) + 1
    averages: dict[str, Floats] = {}
    for count, all_systems in alike.items():
        for start in range(0, len(all_systems), at_once):
            systems = all_systems[start : start + at_once]
            table = np.hstack([values[rows_of[system]].reshape(count, -1) for system in systems])
            sums = resample_sums(table, style.resamples)
            estimates = _scores_of_sums(sums, style.alpha) if style.counting_unit else sums / count
            found = average_and_interval(estimates, float(style.confidence))
            averages.update(zip(systems, found.T.reshape(len(systems), -1, 3, 3), strict=True))
    return averages


def _scores_of_sums(sums: Floats, alpha: float) -> Floats:
    model_total, peer_total, hits = sums.reshape(-1, 3).T
    recall, precision = ratio(hits, model_total), ratio(hits, peer_total)
    columns = [recall, precision, f_measure(recall, precision, alpha)]
    return np.column_stack(columns).reshape(sums.shape)

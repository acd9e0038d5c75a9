"""Prints DUC 2001 coverage scores from a table with one row for each model unit."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.coverage_table import read_coverage
from scoring.formats.files import File
from scoring.formats.score_table import write_scores
from scoring.formats.tables import write_csv
from scoring.scores import Score


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="mastaba coverage", description=__doc__)
    parser.add_argument(
        "file", help="columns topic,set,words,peer,model,peer_units,model_unit,grade,matched"
    )
    parser.add_argument("--by-peer", action="store_true", help="print macro- and micro-averages")
    parser.add_argument("--words", type=int, help="only this word limit")
    options = parser.parse_args(arguments)

    scores = read_coverage(File.read(options.file))
    scores = [score for score in scores if options.words in (None, score.words)]
    if not scores:
        raise InputError(f"has no summary with a limit of {options.words} words", options.file)
    if options.by_peer:
        write_csv(sys.stdout, ["peer", "kind", "metric", "n", "macro", "micro"], _averages(scores))
    else:
        write_scores(scores, sys.stdout, with_model=True)


def _averages(scores: list[Score]) -> Iterator[tuple[object, ...]]:
    # NumPy would double the start-up time of the plain command.
    from scoring.reports.analyses.averages import peer_averages
    from scoring.reports.dataset import Dataset

    data = Dataset(scores)
    found = {metric: peer_averages(data, metric, data.parts) for metric in data.measures}
    for row, peer in enumerate(data.peers):
        for metric, (n, macro, micro) in found.items():
            if n[row]:
                pooled = None if micro is None else float(micro[row])
                yield peer, data.kinds[peer], metric, int(n[row]), float(macro[row]), pooled

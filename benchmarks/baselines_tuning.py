"""ROUGE recall of the summarizers on DUC 2007, the data to tune on. DUC 2001 is only the test."""

from collections import defaultdict
from itertools import product
from statistics import fmean

from benchmarks.baselines import COLUMNS, LIMITS, METRICS, print_header
from benchmarks.duc_sets import data_folder, duc2007_topics, duc2007_update
from scoring import rouge
from scoring.baselines import summarize

SYSTEMS = ("coverage", "columbia", "dems", "multigen")


def main() -> None:
    updates = duc2007_update(data_folder())
    print_header()
    for label, sets in [("update sets", updates), ("whole topics", duc2007_topics(updates))]:
        recalls = defaultdict(list)
        for each, system, words in product(sets, SYSTEMS, LIMITS):
            (models,) = each.models.values()
            summary = summarize(system, each.documents, words, each.earlier)
            scores = rouge.score(summary, models, METRICS, rouge.Options(stem=True))
            for metric, score in scores.items():
                recalls[system, metric, words].append(score.recall)
        for system in SYSTEMS:
            means = (f"{fmean(recalls[system, *column]):.4f}" for column in COLUMNS)
            print(f"| {system}, {label} |", " | ".join(means), "|")


if __name__ == "__main__":
    main()

"""The built-in summarizers and sumy's LexRank on DUC 2001: ROUGE recall, and CPU time a set."""

import json
import resource
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from time import process_time

from scipy.stats import wilcoxon

from benchmarks import peers
from benchmarks.duc_sets import DocumentSet, data_folder, duc2001
from scoring import parser, rouge
from scoring.baselines import SUMMARIZERS, summarize
from scoring.baselines.analysis import analyse
from scoring.baselines.columbia import fused_themes
from scoring.baselines.preprocessing import preprocess
from scoring.text import cut_to_words

LIMITS = (50, 100, 200, 400)
METRICS = ("rouge-2", "rouge-su4")
COLUMNS = [(metric, words) for metric in METRICS for words in LIMITS]
LEXRANK = "sumy LexRank"

Summaries = dict[tuple[str, int], list[str]]
"""For each system and limit, a summary of each set."""


def run_built_in(sets: list[DocumentSet], summaries: Summaries) -> list[float]:
    """Adds every system's summaries. Returns columbia's time on each set, with nothing cached."""
    parser.load()
    seconds = []
    for document_set in sets:
        analyse.cache_clear()
        fused_themes.cache_clear()
        start = process_time()
        summarize("columbia", document_set.documents, 100)
        seconds.append(process_time() - start)
        for system in SUMMARIZERS:
            for words in LIMITS:
                summaries[system, words].append(summarize(system, document_set.documents, words))
    return seconds


def run_lexrank(sets: list[DocumentSet], summaries: Summaries) -> float:
    """LexRank gets our clean sentences, and fills each limit to the last word. Returns its time."""
    python = peers.environment("sumy", "sumy==0.13.0", "numpy")
    sentences = ([s for a in preprocess(each.documents) for s in a.sentences] for each in sets)
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    output = subprocess.check_output(
        [python, "-I", Path(__file__).with_name("sumy_lexrank.py")],
        input="\n".join(map(json.dumps, sentences)),
        text=True,
    )
    for line in output.splitlines():
        for words in LIMITS:
            summaries[LEXRANK, words].append(cut_to_words("\n".join(json.loads(line)), words))
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start


def print_header() -> None:
    print("| System |", " | ".join(f"{metric}, {words}" for metric, words in COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 1) + "|")


def print_recall(sets: list[DocumentSet], summaries: Summaries) -> None:
    recalls = {}
    for (system, words), texts in summaries.items():
        models = [each.models[words] for each in sets]
        scores = rouge.score_batch(texts, models, METRICS, rouge.Options(stem=True))
        for metric in METRICS:
            recalls[system, metric, words] = [score[metric].recall for score in scores]

    print_header()
    for system in (*SUMMARIZERS, LEXRANK):
        means = (f"{fmean(recalls[system, *column]):.4f}" for column in COLUMNS)
        print(f"| {system} |", " | ".join(means), "|")
    for rival in ("lead-words", "coverage", LEXRANK):
        tests = (wilcoxon(recalls["columbia", *at], recalls[rival, *at]) for at in COLUMNS)
        print(f"| p, columbia against {rival} |", " | ".join(f"{t.pvalue:.3f}" for t in tests), "|")


def main() -> None:
    sets = duc2001(data_folder())
    summaries: Summaries = defaultdict(list)
    seconds = run_built_in(sets, summaries)
    lexrank_seconds = run_lexrank(sets, summaries)
    print_recall(sets, summaries)
    of_ten = [time for time, each in zip(seconds, sets, strict=True) if len(each.documents) == 10]
    print(
        f"\nCPU seconds a set, with the parser loaded: columbia {fmean(seconds):.2f} "
        f"(median {median(seconds):.2f}, longest {max(seconds):.2f}, longest with ten documents "
        f"{max(of_ten):.2f}); {LEXRANK} {lexrank_seconds / len(sets):.2f}."
    )


if __name__ == "__main__":
    main()

"""Times the statistics against SciPy, statsmodels and nlpstats, and checks that they agree.

Run as `python -m benchmarks.stats`; add `tukey`, `ranking`, `correlations` or `campaign` for one
part. Times are CPU seconds on one thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Read when NumPy loads.

import json
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import tukey_hsd
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from benchmarks.peers import environment
from scoring.formats.score_table import write_scores
from scoring.reports import Dataset, run
from scoring.scores import Score
from scoring.stats import comparisons, correlation
from scoring.stats.metric_correlation import LEVELS, bootstrap_interval, correlate, permutation_test

DRAWS = {"system": 9999, "summary": 499}
"""At summary level nlpstats takes minutes for 9,999."""

NLPSTATS = """
import json, sys, time
import numpy as np
import nlpstats.correlations as nlp
x, y, manual, level, name, draws = json.load(sys.stdin)
x, y, manual = map(np.array, (x, y, manual))
np.random.seed(0)
level, swapped = ("system", "both") if level == "system" else ("input", "inputs")
start = time.process_time()
low, high, _ = nlp.bootstrap(x, manual, level, name, "both", n_resamples=draws)
print(json.dumps({
    "seconds": time.process_time() - start,
    "interval": [low, high],
    "r": nlp.correlate(x, manual, level, name),
    "permutation": nlp.permutation_test(
        x, y, manual, level, name, swapped, n_resamples=draws // 2).pvalue,
    "williams": nlp.williams_test(x, y, manual, "system", name).pvalue,
}))
"""


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def heading(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def seeded_scores(peers, topics, seed):
    random = np.random.default_rng(seed)
    effects = random.normal(0, 0.5, (peers, 1)) + random.normal(0, 0.5, topics)
    return effects + random.normal(size=(peers, topics))


def tukey():
    scores, pairs = seeded_scores(80, 48, 0), np.triu_indices(80, 1)
    ours, seconds = timed(comparisons.tukey, scores)
    heading("Tukey p-values, 80 peers by 48 topics", "Seconds", "Times slower", "Largest gap in p")
    row("Mastaba, first call", f"{seconds:.3f}", "", "")
    peers = {
        "SciPy": lambda: tukey_hsd(*scores).pvalue[pairs],
        "statsmodels": lambda: pairwise_tukeyhsd(scores.ravel(), np.repeat(range(80), 48)).pvalues,
    }
    for name, function in peers.items():
        p, theirs = timed(function)
        row(
            name, f"{theirs:.1f}", f"{theirs / seconds:,.0f}", f"{abs(p - ours.p[pairs]).max():.0e}"
        )


def ranking():
    """Means, intervals and all verdicts, from the rows of the score table."""
    heading("The default ranking", "Seconds")
    sizes = {"66 peers, 48 topics": (66, 48, 0), "The same, 8 assessors": (66, 48, 8)}
    sizes |= {
        "720 peers, 48 topics": (720, 48, 0),
        "10 peers, 500 topics, 1,000 assessors": (10, 500, 1000),
    }
    for name, (peers, topics, assessors) in sizes.items():
        random = np.random.default_rng(0)
        leniency = random.normal(size=assessors + 1)
        who = random.integers(assessors or 1, size=(peers, topics))
        rows = [
            Score(
                f"t{t}",
                "",
                None,
                f"p{p}",
                "system",
                "m",
                value,
                "",
                f"a{who[p, t]}" * bool(assessors),
            )
            for (p, t), value in np.ndenumerate(seeded_scores(peers, topics, 0) + leniency[who])
        ]
        row(name, f"{timed(lambda rows: run('means', Dataset(rows)), rows)[1]:.2f}")


def correlations():
    python = environment("nlpstats", "nlpstats==0.0.1")
    manual = seeded_scores(66, 48, 1).round()
    x, y = (manual + seeded_scores(66, 48, seed) for seed in (2, 4))
    heading(
        *("Bootstrap, 66 peers by 48 topics", "Mastaba s", "nlpstats s", "Times slower"),
        *("Gap in r", "Gap in interval", "Permutation p (ours, theirs)", "Gap in Williams p"),
    )
    for level, (name, measure) in product(LEVELS, correlation.COEFFICIENTS.items()):
        job = json.dumps([x.tolist(), y.tolist(), manual.tolist(), level, name, DRAWS[level]])
        peer = json.loads(subprocess.check_output([python, "-c", NLPSTATS], input=job, text=True))
        interval, seconds = timed(bootstrap_interval, x, manual, level, name, DRAWS[level])
        rs = (float(measure(a.mean(1), b.mean(1))) for a, b in ((x, manual), (y, manual), (x, y)))
        row(
            f"{level}, {name}, {DRAWS[level]:,} draws",
            f"{seconds:.3f}",
            f"{peer['seconds']:.1f}",
            f"{peer['seconds'] / seconds:.0f}",
            f"{abs(correlate(x, manual, level, name) - peer['r']):.0e}",
            f"{abs(np.subtract(interval, peer['interval'])).max():.3f}",
            f"{permutation_test(x, y, manual, level, name):.2f}, {peer['permutation']:.2f}",
            f"{abs(correlation.williams_test(*rs, 66) - peer['williams']):.0e}",
        )


def campaign_scores(topics, runs):
    """Fifteen metrics for the runs, and for four of eight humans on each topic."""
    automatic = product(("rouge-1", "rouge-2", "rouge-su4", "be-hm"), ("", "-p", "-f"))
    metrics = ["pyramid-jk", "responsiveness", "readability", *map("".join, automatic)]
    for seed, label in enumerate("AB"):
        truth = seeded_scores(runs + 8, topics, seed)
        truth[runs:] += 3
        for index, metric in enumerate(metrics):
            values = truth + seeded_scores(runs + 8, topics, 10 + 2 * index + seed) / 2
            values = values.round() if index in (1, 2) else (values / 10 + 0.4).round(5)
            for (peer, topic), value in np.ndenumerate(values):
                if peer < runs or (peer + topic) % 2:
                    kind = "system" if peer < runs else "human"
                    yield Score(f"t{topic}", label, 100, str(peer), kind, metric, float(value))


def campaign():
    heading("`mastaba compare`, 15 metrics", "Options", "Seconds", "Peak MB")
    sizes = {"96 sets, 72 runs": (48, 72), "960 sets, 72 runs": (480, 72)}
    sizes["96 sets, 720 runs"] = (48, 720)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        for size, shape in sizes.items():
            with path.open("w") as stream:
                write_scores(campaign_scores(*shape), stream, with_model=False)
            for options in ("--format csv", "--format html"):
                row(size, f"`{options}`", *measured("compare", str(path), *options.split()))


def measured(*arguments):
    """The command's own CPU time and peak memory, start-up and reading included."""
    script = (
        "import re, sys, time; from assessment.cli import main; main();"
        "peak = re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1];"
        "print(f'{time.process_time():.1f} {int(peak) / 1024:.0f}', file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stderr.split()[-2:]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tukey, ranking, correlations, campaign)}
    for name in sys.argv[1:] or parts:
        parts[name]()

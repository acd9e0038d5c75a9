"""Runs every benchmark, and prints the tables of docs/performance.md."""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.peers import environment

# These count CPU time or accuracy, so two can share the machine.
IN_PAIRS = [
    "entailment",
    "error_rates",
    "stats",
    "long_sources",
    "helped",
    "strengths",
    "suggestions",
    "baselines",
    "judges",
    "machine_verdicts",
    "diligence",
    "comparisons",
    "nuggets",
    "vouching",
    "long_summaries",
    "building_help",
    "library",
    "many_topics --preset checklist --without commands",
    "many_topics --preset comparison --without commands",
    "many_topics --preset errors --without commands",
    "many_topics --scale 10 --postgresql",
    "many_topics --scale 10",
]
ALONE = [
    "rouge",
    "resampled",
    "many_topics",
    "many_topics --postgresql",
    "exclusions",
    "server",
    "server_crowd",
    "joining",
    "server_growth",
    "workspace",
    "exchange",
    "oversight --scale 10",
    "results",
    "results --scale 10",
]
WITH_THE_MODEL = {"resampled", "entailment"}
# In an environment of its own, as spaCy would import PyTorch into every server that is timed.
EXTRA = ("-r", "requirements.txt", "torch==2.13.0", "transformers==5.27.1")


def passes(benchmark: str) -> bool:
    """Runs it, and prints all that it said in one piece."""
    python = environment("entailment", *EXTRA) if benchmark in WITH_THE_MODEL else sys.executable
    start = time.monotonic()
    command = [python, "-m", *f"benchmarks.{benchmark}".split()]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    took = f"This took {time.monotonic() - start:,.0f} s."
    print(f"\n## python -m benchmarks.{benchmark}\n\n{done.stdout}\n{took}\n", end="", flush=True)
    return not done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    every = IN_PAIRS + ALONE
    parser.add_argument("--start-at", choices=every, default=every[0], metavar="BENCHMARK")
    wanted = every[every.index(parser.parse_args().start_at) :]
    failed = []
    for group, at_once in (IN_PAIRS, 2), (ALONE, 1):
        names = [name for name in group if name in wanted]
        with ThreadPoolExecutor(at_once) as pool:
            failed += [
                name for name, ok in zip(names, pool.map(passes, names), strict=True) if not ok
            ]
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

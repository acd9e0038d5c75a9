"""ROUGE beside its peers, on one thread, from raw text: `python -m benchmarks.rouge`.

Every figure is of a new process, so no cache is warm unless its row says so.
The Perl script would need half an hour, so it scores two document sets and its time is scaled up.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import perl_rouge
from benchmarks import rouge_workloads as workloads
from benchmarks.peers import environment
from benchmarks.rouge_contenders import Workload

NIST_FLAGS = "-n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d"
TAC_FLAGS = "-n 2 -x -m -2 4 -u -r 2 -a"
ONE_THREAD = os.environ | {"RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
MASTABA = [str(Path(sys.executable).with_name("mastaba")), "rouge"]
REPEATS = 9
PERL_SETS = 2


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost(command: list[str], flags: str, config: Path) -> Cost:
    """A small process starts the command, since a child's peak memory includes its parent's."""
    launch = [
        sys.executable,
        "-m",
        "benchmarks.process_cost",
        *command,
        *flags.split(),
        str(config),
    ]
    return Cost(*json.loads(subprocess.check_output(launch, env=ONE_THREAD)))


def race(job: str, sets: Workload, peer: str, scratch: Path) -> tuple[float, float]:
    """The least CPU time of Mastaba and of the peer, which take turns."""
    peer_python = environment("rouge", "rouge-score==0.1.2", "rouge-score-rs==0.2.1")
    file = scratch / "workload.json"
    file.write_text(json.dumps(sets))

    def seconds(python: str | Path, tool: str) -> float:
        command = [python, "-m", "benchmarks.rouge_contenders", tool, job, file]
        return float(subprocess.check_output(command, env=ONE_THREAD))

    rounds = [
        (seconds(sys.executable, "mastaba"), seconds(peer_python, peer)) for _ in range(REPEATS)
    ]
    return min(ours for ours, _ in rounds), min(theirs for _, theirs in rounds)


def comparisons(scratch: Path) -> Iterator[tuple[str, str, float, float]]:
    tac = workloads.campaign()
    ours, theirs = race("tac", tac, "rouge-score-rs", scratch)
    yield "TAC workload: ROUGE-1, 2, SU4, jackknifed", "rouge-score-rs, no SU4", ours, theirs

    perl, scale = perl_rouge.command(scratch), len(tac) / PERL_SETS
    sample = workloads.write_jackknifed(tac[:PERL_SETS], scratch / "sample")
    yield "The same", "Perl, scaled up", ours, cost(perl, TAC_FLAGS, sample).cpu * scale
    whole = cost(MASTABA, NIST_FLAGS, workloads.write_jackknifed(tac, scratch / "tac")).cpu
    perl_whole = cost(perl, NIST_FLAGS, sample).cpu * scale
    yield "NIST's full flags, whole process", "Perl, scaled up", whole, perl_whole

    pairs = workloads.single_references(2500)
    numbers = count()
    unique = workloads.rewritten(pairs, lambda text: f"{text} {next(numbers)}")
    one_line = workloads.rewritten(pairs, _on_one_line)
    one_sentence = workloads.rewritten(pairs, lambda text: text.partition("\n")[0])
    for label, job, sets, peer in [
        ("2,500 pairs: ROUGE-1, 2, L, stemmed", "batch", pairs, "rouge-score-rs"),
        ("The same, a number added so that no text recurs", "batch", unique, "rouge-score-rs"),
        ("The same, the peer's L at summary level too", "summary-level", pairs, "rouge-score-rs"),
        ("The same, each text on one line", "batch", one_line, "rouge-score-rs"),
        ("2,500 pairs, the second call in a process", "again", pairs, "rouge-score-rs"),
        ("2,500 pairs, not stemmed", "unstemmed", pairs, "rouge-score-rs"),
        ("100 calls, one pair of 100 words each", "each", pairs[::25], "rouge-score"),
        ("100 calls, one pair of sentences each", "each", one_sentence[::25], "rouge-score"),
    ]:
        yield label, peer, *race(job, sets, peer, scratch)


def sizes(scratch: Path) -> Iterator[tuple[str, Cost]]:
    long = workloads.campaign(sets=1, systems=20, words=5000)
    runs = [
        ("One set of 3 systems", workloads.campaign(sets=1, systems=3), NIST_FLAGS),
        ("TAC: 96 sets of 72 systems", workloads.campaign(), NIST_FLAGS),
        ("Ten times TAC", workloads.campaign(sets=960), NIST_FLAGS),
        ("24 summaries of 5,000 words", long, NIST_FLAGS),
        ("The same, each on one line", workloads.rewritten(long, _on_one_line), NIST_FLAGS),
        ("24 of 5,000 words, ROUGE-SU* alone", long, "-x -2 -1 -u -a"),
        ("24 of 5,000 words, BE-HM from raw text alone", long, "-m -3 HM -a"),
        (
            "Ten sets of 72 systems, BE-HM from raw text alone",
            workloads.campaign(10),
            "-m -3 HM -a",
        ),
    ]
    for number, (label, sets, flags) in enumerate(runs):
        yield label, cost(MASTABA, flags, workloads.write_jackknifed(sets, scratch / str(number)))


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ")


def main() -> None:
    with TemporaryDirectory() as scratch:
        print("| Job | Mastaba, CPU s | Peer | Peer, CPU s | Times as fast |")
        print("|---|---|---|---|---|")
        for job, peer, ours, theirs in comparisons(Path(scratch)):
            print(f"| {job} | {ours:.3f} | {peer} | {theirs:,.3f} | {theirs / ours:,.2f} |")
        print("\n| `mastaba rouge`, NIST's full flags | CPU s | Wall s | Peak MB |")
        print("|---|---|---|---|")
        for label, (cpu, wall, megabytes) in sizes(Path(scratch)):
            print(f"| {label} | {cpu:.2f} | {wall:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()

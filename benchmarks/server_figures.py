"""What the server benchmarks share: a stopwatch, a table, and the choice of parts."""

import argparse
import os
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tests.processes import Process


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0


@contextmanager
def timed(*servers: Process) -> Iterator[Cost]:
    """CPU seconds are those of the servers and all their child processes."""
    cost, start = Cost(), time.perf_counter()
    used = sum(server.cpu_seconds() for server in servers)
    yield cost
    cost.wall = time.perf_counter() - start
    cost.cpu = sum(server.cpu_seconds() for server in servers) - used


def heading(*columns: str) -> None:
    print("|", " | ".join([*columns, "Load average"]), "|")
    print("|---" * (len(columns) + 1) + "|", flush=True)


def row(*cells: object) -> None:
    """On a machine whose load average passes its number of cores, trust CPU time alone."""
    shown = [
        f"{cell:,.{0 if cell >= 100 else 1 if cell >= 3 else 2}f}"
        if isinstance(cell, float)
        else str(cell)
        for cell in [*cells, os.getloadavg()[0]]
    ]
    print("|", " | ".join(shown), "|", flush=True)


def chosen_parts(description: str | None, parts: Collection[str]) -> list[str]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("part", nargs="*", help=f"any of: {', '.join(parts)}; else all")
    chosen = parser.parse_args().part
    if unknown := set(chosen) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    return [part for part in parts if part in chosen or not chosen]

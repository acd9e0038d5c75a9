"""Workloads of any size, made from the summaries of TAC 2008."""

import json
import random
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from benchmarks.duc_sets import data_folder
from benchmarks.perl_rouge import evaluation_xml, write_config
from benchmarks.rouge_contenders import Workload
from scoring.text import cut_to_words


@cache
def _real_sets() -> Workload:
    sets: dict[str, tuple[dict[str, str], dict[str, str]]] = defaultdict(lambda: ({}, {}))
    for line in (data_folder() / "tac2008" / "summaries.jsonl").read_text().splitlines():
        row = json.loads(line)
        sets[row["topic"]][row["kind"] != "human"][row["peer"]] = row["text"]
    return list(sets.values())


def campaign(sets: int = 96, systems: int = 72, words: int = 100) -> Workload:
    """Four models a set. A summary is a random choice of one topic's real sentences."""
    rng = random.Random(2008)

    def summaries(names: list[str], sources: dict[str, str]) -> dict[str, str]:
        sentences = "\n".join(sources.values()).splitlines()
        return {
            name: cut_to_words("\n".join(rng.choices(sentences, k=words // 8)), words)
            for name in names
        }

    return [
        (summaries(list("ABCD"), models), summaries([str(n) for n in range(systems)], peers))
        for models, peers in islice(cycle(_real_sets()), sets)
    ]


def single_references(count: int) -> Workload:
    """Real summaries, each with one of its topic's models."""
    return [
        ({"model": model}, {"peer": peer})
        for models, peers in _real_sets()
        for peer, model in zip(peers.values(), cycle(models.values()))
    ][:count]


def rewritten(sets: Workload, rewrite: Callable[[str], str]) -> Workload:
    def each(summaries: dict[str, str]) -> dict[str, str]:
        return {name: rewrite(text) for name, text in summaries.items()}

    return [(each(models), each(peers)) for models, peers in sets]


def write_jackknifed(sets: Workload, folder: Path) -> Path:
    """The summaries' files and a configuration like NIST's, whose path is returned."""
    folder.mkdir()
    evaluations = []
    for number, (models, peers) in enumerate(sets):
        for name, text in (models | peers).items():
            (folder / f"{number}.{name}").write_text(text)
        for left_out in models:
            scored = [(name, f"{number}.{name}") for name in [*peers, left_out]]
            others = [(name, f"{number}.{name}") for name in models if name != left_out]
            evaluations.append(
                evaluation_xml(f"D{number}-{left_out}", scored, others, folder, folder)
            )
    return write_config(folder / "config.xml", *evaluations)

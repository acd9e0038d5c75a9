"""Times one job in one tool, in a new process: `python rouge_contenders.py TOOL JOB FILE`.

It runs in the peers' environment too, so each tool is imported only when its turn comes.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Job = Callable[[], object]
Workload = list[tuple[dict[str, str], dict[str, str]]]
"""For each document set, its models and its peers, by name."""


def mastaba(job: str, sets: Workload) -> Job:
    from scoring import rouge

    options = rouge.Options(stem=job != "unstemmed")
    references, predictions = _pairs(sets)
    if job == "tac":
        return lambda: [rouge.score_set(models, peers) for models, peers in sets]
    if job == "each":
        pairs = list(zip(predictions, references, strict=True))
        return lambda: [rouge.score(*pair, options=options) for pair in pairs]
    return lambda: rouge.score_batch(predictions, references, options=options)


def rouge_score_rs(job: str, sets: Workload) -> Job:
    metrics = [
        "rouge1",
        "rouge2",
        *{"tac": [], "summary-level": ["rougeLsum"]}.get(job, ["rougeL"]),
    ]
    scorer = _scorer("rouge_score_rs", metrics, stem=job != "unstemmed")
    references, predictions = _pairs(sets)
    return lambda: scorer.score_batch(references, predictions)


def rouge_score(job: str, sets: Workload) -> Job:
    scorer = _scorer("rouge_score", ["rouge1", "rouge2", "rougeL"], stem=True)
    references, predictions = _pairs(sets)
    return lambda: list(map(scorer.score, references, predictions))


def _scorer(package: str, metrics: list[str], stem: bool) -> Any:
    return import_module(f"{package}.rouge_scorer").RougeScorer(metrics, use_stemmer=stem)


def _pairs(sets: Workload) -> tuple[list[str], list[str]]:
    pairs = [(m, p) for models, peers in sets for p in peers.values() for m in models.values()]
    return [model for model, _ in pairs], [peer for _, peer in pairs]


if __name__ == "__main__":
    tool, job, file = sys.argv[1:]
    tools = {"mastaba": mastaba, "rouge-score-rs": rouge_score_rs, "rouge-score": rouge_score}
    run = tools[tool](job, json.loads(Path(file).read_text()))
    if job == "again":
        run()
    start = time.process_time()
    run()
    print(time.process_time() - start)

"""Seeded score tables of the two papers' shapes."""

from itertools import product

import numpy as np
import pandas as pd

from scoring.coverage import RATINGS, UnitMatch, coverage_metrics
from scoring.scores import Score


def rows_of(by_peer, metric="quality", label=""):
    """From {peer: its score on each topic}; None is unjudged."""
    return [
        Score(f"t{topic}", label, None, peer, "system", metric, float(value))
        for peer, values in by_peer.items()
        for topic, value in enumerate(values)
        if value is not None
    ]


def tac(systems=10, topics=14):
    """Systems do worse on set B; `blind` sees neither that nor the humans' lead."""
    random, rows = np.random.default_rng(8), []
    kinds = {"0": "baseline"} | {str(n): "system" for n in range(1, systems)}
    kinds |= dict.fromkeys("ABCD", "human")
    for (place, (peer, kind)), topic, label in product(
        enumerate(kinds.items()), range(topics), "AB"
    ):
        human = kind == "human"
        if human and (place + topic) % 2:
            continue
        truth = 0.9 if human else 0.2 + 0.03 * place - 0.1 * (label == "B")
        truth += 0.01 * topic + random.normal(0, 0.08)
        values = {
            "pyramid-jk": truth,
            "responsiveness": np.clip(round(1 + 4 * truth + random.normal(0, 0.5)), 1, 5),
            "rouge-su4": truth / 3 + random.normal(0, 0.01),
            "blind": random.random(),
        }
        rows += [Score(f"D{topic}", label, 100, peer, kind, m, float(v)) for m, v in values.items()]
    return rows


def duc():
    """1,832 graded pairs: 2 baselines, 10 humans and 12 systems on 29 sets of four sizes."""
    random, humans = np.random.default_rng(1), "ABCDEFGHIK"
    kinds = dict.fromkeys("12", "baseline") | dict.fromkeys("LMNOPRSTUWYZ", "system")
    pairs = [
        (topic, words, peer)
        for topic, words in product(range(29), (50, 100, 200, 400))
        for peer in [*kinds, humans[(topic + 1) % 10], humans[(topic + 4) % 10]]
    ]
    rows = []
    for index in sorted(random.choice(len(pairs), 1832, replace=False)):
        topic, words, peer = pairs[index]
        units, chance = int(random.integers(2, 9)), 0.15 + ord(peer) % 7 / 14 + topic % 3 / 10
        matches = [
            UnitMatch(int(random.integers(1, 5)), [int(random.integers(units)) + 1])
            if random.random() < chance
            else UnitMatch(0)
            for _ in range(3 + words // 50 + topic % 4)
        ]
        ratings = dict(zip(RATINGS, random.integers(0, 5, 6).tolist(), strict=True))
        summary = (f"d{topic}", "", words, peer, kinds.get(peer, "human"))
        metrics = coverage_metrics(units, matches, ratings)
        rows += [Score(*summary, m, value, humans[topic % 10]) for m, value in metrics.items()]
    return rows


def frame(rows):
    """One line for each summary, one column for each metric."""
    index = ["topic", "set", "words", "peer", "kind", "model"]
    return pd.DataFrame(rows).pivot(index=index, columns="metric", values="value").reset_index()

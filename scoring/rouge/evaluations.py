"""A ROUGE run: named evaluations, each of some systems' summaries against some models."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from scoring.rouge.pairs import Group
from scoring.rouge.pooling import Selections

S = TypeVar("S", bound=Hashable)


class Evaluation(NamedTuple, Generic[S]):
    id: str
    peers: dict[str, S]
    """By system."""
    models: list[S]


def plan(evaluations: Sequence[Evaluation[S]]) -> tuple[list[Group[S]], Selections]:
    """The groups to count, and the pairs to pool for each peer of each evaluation in turn."""
    groups: list[Group[S]] = []
    pairs: list[int] = []
    sizes: list[int] = []
    first_pair = 0
    for members, peers, models in _merged(evaluations):
        for evaluation in members:
            columns = [first_pair + models[model] for model in evaluation.models]
            rows = [peers[peer] * len(models) for peer in evaluation.peers.values()]
            pairs += [row + column for row in rows for column in columns]
            sizes += [len(columns)] * len(rows)
        groups.append(Group(list(peers), list(models)))
        first_pair += len(peers) * len(models)
    return groups, Selections(np.array(pairs, np.int64), np.array(sizes, np.int64))


def _merged(
    evaluations: Sequence[Evaluation[S]],
) -> Iterator[tuple[list[Evaluation[S]], dict[S, int], dict[S, int]]]:
    """Neighbours that share summaries, as jackknifed ones do, with the summaries numbered."""
    members: list[Evaluation[S]] = []
    peers: dict[S, int] = {}
    models: dict[S, int] = {}
    for evaluation in evaluations:
        new_peers = [peer for peer in evaluation.peers.values() if peer not in peers]
        new_models = [model for model in evaluation.models if model not in models]
        together = (len(peers) + len(new_peers)) * (len(models) + len(new_models))
        if together > len(peers) * len(models) + len(evaluation.peers) * len(evaluation.models):
            yield members, peers, models
            members, peers, models = [], {}, {}
        members.append(evaluation)
        for peer in evaluation.peers.values():
            peers.setdefault(peer, len(peers))
        for model in evaluation.models:
            models.setdefault(model, len(models))
    yield members, peers, models

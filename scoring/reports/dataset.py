"""Score rows packed into arrays once, and cut into the peers-by-topics panels that tests take."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from scoring.errors import InputError
from scoring.reports.metrics import COUNTS, MANUAL, is_overlap
from scoring.scores import PeerKind, Score
from scoring.stats.arrays import Floats, Integers, Mask, ratio

MOST_PEERS = 2000
MOST_CELLS = 5_000_000
"""Tests take memory for every pair of peers, and for every peer on every item, judged or not."""

GROUPS: dict[str, tuple[PeerKind, ...]] = {
    "all": ("system", "baseline", "human"),
    "automatic": ("system", "baseline"),
    "systems": ("system",),
    "humans": ("human",),
}


class Part(NamedTuple):
    """One set label at one word limit. A topic occurs once in it, so tests are run part by part."""

    set: str
    words: int | None


class Item(NamedTuple):
    """What a peer summarizes."""

    topic: str
    part: Part


class Observations(NamedTuple):
    """A metric's rows, by peer, item and model. The first three index the Dataset's lists."""

    peer: Integers
    item: Integers
    model: Integers
    value: Floats

    def where(self, keep: Mask | Integers) -> "Observations":
        return Observations(self.peer[keep], self.item[keep], self.model[keep], self.value[keep])

    def merged(self) -> "Observations":
        """Neighbouring rows about the same thing become one, with their mean."""
        first = np.count_nonzero(np.diff(self[:3], prepend=-1), axis=0) > 0
        run = np.cumsum(first) - 1
        return self.where(first)._replace(value=np.bincount(run, self.value) / np.bincount(run))


class Panel(NamedTuple):
    """Peers by items, NaN where unjudged, with no empty row or column."""

    peers: list[str]
    items: list[Item]
    layers: list[Floats]
    """One array for each metric asked for, all with the same gaps."""

    @property
    def scores(self) -> Floats:
        return self.layers[0]

    @property
    def counts(self) -> Integers:
        return np.asarray(np.count_nonzero(~np.isnan(self.scores), axis=1))

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def uneven(self) -> bool:
        """Whether the peers were judged on different topics."""
        return self.n < self.scores.size

    def in_order(self, rows: Integers) -> "Panel":
        layers = [layer[rows] for layer in self.layers]
        return Panel([self.peers[row] for row in rows], self.items, layers)


def natural(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts 2 before 10."""
    pieces = re.split(r"0*([0-9]+)", name.casefold())
    return [(len(text), text) if index % 2 else text for index, text in enumerate(pieces)], name


class Dataset:
    """Reads the rows once, in any order, so they may be streamed. Safe to cache and to share.

    `provisional` names the metrics whose judging is incomplete. `signatures` tells how each
    metric was computed. Both are passed on to every table that uses the metric. `asked` names
    the questions that assessors answered, which other metrics are held to.
    """

    def __init__(
        self,
        scores: Iterable[Score],
        provisional: Collection[str] = (),
        signatures: Mapping[str, str] | None = None,
        asked: Sequence[str] = (),
    ) -> None:
        self.manual = list(dict.fromkeys([*MANUAL, *asked]))
        self.provisional = frozenset(provisional)
        self.signatures = dict(signatures or {})
        self.cautions: dict[str, list[str]] = {}
        """By metric, what every table that uses it must say."""
        self.kinds: dict[str, PeerKind] = {}
        peers: dict[str, int] = {}
        items: dict[tuple[str, str, int | None], int] = {}
        models: dict[str, int] = {}
        packed: dict[str, array[float]] = defaultdict(lambda: array("d"))
        for topic, label, words, peer, kind, metric, value, model in scores:
            # A table without a kind column calls everyone a system, which must not undo the rest.
            if kind != "system" or peer not in peers:
                self.kinds[peer] = kind
            packed[metric].extend(
                (
                    peers.setdefault(peer, len(peers)),
                    items.setdefault((topic, label, words), len(items)),
                    models.setdefault(model, len(models)),
                    value,
                )
            )
        if len(peers) > MOST_PEERS or len(peers) * len(items) > MOST_CELLS:
            raise InputError(
                f"the scores have {len(peers):,} peers and {len(items):,} document sets; the "
                f"limit is {MOST_PEERS:,} peers, and {MOST_CELLS:,} for peers times sets"
            )
        self.peers, self.models = sorted(peers, key=natural), sorted(models, key=natural)
        keys = sorted(items, key=lambda key: (natural(key[0]), natural(key[1]), key[2] or 0))
        self.items = [Item(topic, Part(label, words)) for topic, label, words in keys]
        self.topics = list(dict.fromkeys(item.topic for item in self.items))
        self.parts = sorted(
            {item.part for item in self.items},
            key=lambda part: (part.words or 0, natural(part.set)),
        )
        self.metrics = [metric for metric in self.manual if metric in packed]
        self.metrics += sorted(
            set(packed) - set(self.manual), key=lambda m: (m in COUNTS, is_overlap(m), natural(m))
        )

        peer_places = np.argsort([peers[peer] for peer in self.peers])
        item_places = np.argsort([items[key] for key in keys])
        model_places = np.argsort([models[model] for model in self.models])
        self._observations = {}
        self.repeated = 0
        """Rows that gave a further value for the same summary and metric, and were averaged in."""
        for metric in self.metrics:
            columns = np.frombuffer(packed.pop(metric)).reshape(-1, 4).T
            codes = columns[:3].astype(int)
            rows = Observations(
                peer_places[codes[0]], item_places[codes[1]], model_places[codes[2]], columns[3]
            )
            self._observations[metric] = rows.where(np.lexsort(rows[::-1])).merged()
            self.repeated += len(rows.value) - len(self._observations[metric].value)

    @property
    def measures(self) -> list[str]:
        """The metrics that say how good a summary is."""
        return [metric for metric in self.metrics if metric not in COUNTS] or self.metrics

    def by_class(self, peers: Iterable[str]) -> list[str]:
        """In the Columbia paper's order: baselines, humans, systems."""
        return sorted(peers, key=lambda peer: (self.kinds[peer], natural(peer)))

    def observations(
        self, metric: str, parts: Collection[Part], group: str = "all"
    ) -> Observations:
        rows = self._observations[metric]
        wanted = np.array([self.kinds[peer] in GROUPS[group] for peer in self.peers])
        return rows.where(wanted[rows.peer] & self._in_parts(parts)[rows.item])

    def panel(self, metrics: Sequence[str], parts: Collection[Part], group: str = "all") -> Panel:
        """The summaries that have all these metrics. Grades against several models are averaged."""
        found = [self.observations(metric, parts, group) for metric in metrics]
        chosen = self._in_parts(parts)
        peers, items = np.flatnonzero(np.bincount(found[0].peer)), np.flatnonzero(chosen)
        column = np.cumsum(chosen) - 1
        layers = []
        for rows in found:
            cell, size = rows.peer * len(items) + column[rows.item], len(self.peers) * len(items)
            means = ratio(np.bincount(cell, rows.value, size), np.bincount(cell, minlength=size))
            layers.append(means.reshape(len(self.peers), len(items))[peers])
        present = ~np.isnan(np.sum(layers, axis=0))
        kept = np.ix_(present.any(1), present.any(0))
        return Panel(
            [self.peers[peer] for peer in peers[present.any(1)]],
            [self.items[item] for item in items[present.any(0)]],
            [np.where(present, layer, np.nan)[kept] for layer in layers],
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any score or name, and not with the order of the rows."""
        kinds = [self.kinds[peer] for peer in self.peers]
        digest = sha256(repr((self.peers, kinds, self.items, self.models, self.metrics)).encode())
        for rows in self._observations.values():
            digest.update(np.array(rows, dtype="<f8").tobytes())
        return digest.hexdigest()[:8]

    def _in_parts(self, parts: Collection[Part]) -> Mask:
        return np.array([item.part in parts for item in self.items], dtype=bool)

"""Which texts are compared with which, and what a comparison yields."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from scoring.rouge.arrays import Floats, Ints, offsets, owners, ranges, runs, sums

T = TypeVar("T")
U = TypeVar("U")


class Group(NamedTuple, Generic[T]):
    """Summaries of one thing. Each peer is compared with each model."""

    peers: Sequence[T]
    models: Sequence[T]

    def map(self, convert: Callable[[T], U]) -> "Group[U]":
        return Group([convert(peer) for peer in self.peers], [convert(it) for it in self.models])


class Counts(NamedTuple):
    """One value for each pair of a peer and a model."""

    model_total: Floats
    peer_total: Floats
    hits: Floats
    ranking_total: Floats
    """What the hits are divided by to find the best model. Only ROUGE-W has its own."""


class Pairs(Generic[T]):
    """Numbers the texts of some groups, models first, and their pairs, peer by peer."""

    def __init__(self, groups: Sequence[Group[T]]) -> None:
        self.texts = [text for peers, models in groups for text in (*models, *peers)]
        self._text_bits = len(self.texts).bit_length()
        model_counts = np.array([len(group.models) for group in groups], np.int64)
        sizes = model_counts + np.array([len(group.peers) for group in groups], np.int64)
        bounds = offsets(sizes)

        # For each text. Its group's models end at `first_peer`, and the peers at `group_end`.
        self.first_model = first_model = bounds[:-1].repeat(sizes)
        self.first_peer = (bounds[:-1] + model_counts).repeat(sizes)
        group_end = bounds[1:].repeat(sizes)
        self.is_model = np.arange(len(self.texts)) < self.first_peer
        self._first_of_side = np.where(self.is_model, first_model, self.first_peer)
        self._reach = np.where(self.is_model, group_end - first_model, 0)
        models_faced = np.where(self.is_model, 0, self.first_peer - first_model)
        self._pair_base = offsets(models_faced)[:-1] - first_model

        # For each pair.
        self.peer = owners(models_faced)
        self.model = ranges(first_model, models_faced)

    def __len__(self) -> int:
        return len(self.peer)

    def number(self, peers: Ints, models: Ints) -> Ints:
        return self._pair_base[peers] + models

    def counts(self, totals: Ints | Floats, hits: Floats) -> Counts:
        """The counts of the pairs, from the number of units in each text."""
        model_total = totals[self.model].astype(float)
        return Counts(model_total, totals[self.peer].astype(float), hits, model_total)

    def tally(self, units: Ints, texts: Ints) -> tuple[Ints, Ints]:
        """Sorted keys, each a unit above a text that has it, and how often the text has it."""
        keys = units << self._text_bits
        keys |= texts
        keys.sort()
        starts, counts = runs(keys)
        return keys[starts], counts

    def clipped_hits(self, tallies: Sequence[tuple[Ints, Ints]]) -> Floats:
        """For each pair, the sum over distinct units of the smaller of its two counts.

        The order of the keys brings a unit in a model next to the same in its group's peers.
        """
        keys, counts = tallies[0]
        if len(tallies) > 1:
            all_keys, all_counts = map(np.concatenate, zip(*tallies, strict=True))
            keys, place = np.unique(all_keys, return_inverse=True)
            counts = np.bincount(place, all_counts).astype(np.int64)
        text = keys & ((1 << self._text_bits) - 1)

        # A run is a unit in a group's models, or in its peers. Only the former reaches the next.
        sides = keys - text + self._first_of_side[text]
        starts, run_sizes = runs(sides)
        both = (np.diff(sides[starts]) < self._reach[text[starts[:-1]]]).nonzero()[0]

        in_model = ranges(starts[both], run_sizes[both])
        peer_run = (both + 1).repeat(run_sizes[both])
        model, sizes = text[in_model], run_sizes[peer_run]
        in_peer = ranges(starts[peer_run], sizes)
        smaller = np.minimum(counts[in_peer], counts[in_model].repeat(sizes))
        return sums(self.number(text[in_peer], model.repeat(sizes)), smaller, len(self))

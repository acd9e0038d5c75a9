"""Single judgments: the scores of a peers-by-topics array before assessors are averaged."""

from typing import NamedTuple, Self

import numpy as np

from scoring.stats.arrays import Floats, Integers, Mask, ratio

UNKNOWN = -1
"""The assessor of a score that a program gave, or whose table does not say."""


class Judgments(NamedTuple):
    """Peers, topics and assessors are numbered from 0, with no number left out."""

    peer: Integers
    topic: Integers
    assessor: Integers
    weight: Floats
    """The weights of a summary's judgments add up to 1, so that each summary counts once."""
    value: Floats

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """From peers by topics, or peers by topics by assessors. NaN is unjudged."""
        present = ~np.isnan(scores)
        peer, topic, *named = np.nonzero(present)
        each = present.reshape(*scores.shape[:2], -1).sum(2)[peer, topic]
        assessor = named[0] if named else np.full(len(peer), UNKNOWN)
        return cls(peer, topic, assessor, 1 / each, scores[present]).where(peer >= 0)

    @property
    def shape(self) -> tuple[int, int, int]:
        """How many peers, topics and assessors there are."""
        peers, topics, assessors = (int(codes.max(initial=-1)) + 1 for codes in self[:3])
        return peers, topics, assessors

    @property
    def scores(self) -> Floats:
        """Peers by topics."""
        peers, topics, _ = self.shape
        cell, size = self.peer * topics + self.topic, peers * topics
        totals = np.bincount(cell, self.weight * self.value, size)
        return ratio(totals, np.bincount(cell, self.weight, size)).reshape(peers, topics)

    def where(self, keep: Mask) -> Self:
        """Some of the judgments, numbered anew in the same order."""
        peer, topic, assessor = (renumbered(codes[keep]) for codes in self[:3])
        return type(self)(peer, topic, assessor, self.weight[keep], self.value[keep])


def renumbered(codes: Integers) -> Integers:
    used = np.unique(codes[codes != UNKNOWN])
    return np.where(codes == UNKNOWN, UNKNOWN, np.searchsorted(used, codes))

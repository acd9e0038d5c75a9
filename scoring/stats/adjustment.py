"""Means as if every peer had had the same topics and assessors.

They come from the least-squares fit of score = peer + topic + assessor's leniency. Topics are
swept out of the normal equations, which leaves one unknown for each peer and assessor.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from scoring.stats.arrays import Floats, Integers, Mask, batches, ratio
from scoring.stats.judgments import UNKNOWN, Judgments

SAMPLE_OF_ASSESSORS = 5
"""From this many on, the assessors stand for others like them."""
MOST_LENIENCIES = 1500
"""Among more assessors leniency evens out, and is left to the jackknife."""
SPARSE = 20
"""In a crowd, each topic meets under one in this many of the peers and assessors."""
TINY = 1e-6
"""Added to the diagonal: what the design leaves open keeps its plain mean."""


class Leniency(NamedTuple):
    penalty: float
    """How far it is shrunk towards zero; infinite where it is not fitted."""
    doubt: Floats
    """Peers by peers: the covariance that its own error gives their means."""
    entangled: Floats
    """The same for the part that cannot be told from the peers' own quality, in no unit."""


class Adjustment:
    def __init__(self, judgments: Judgments) -> None:
        self.judgments = judgments
        self.peers, self.topics, self.assessors = judgments.shape

    @cached_property
    def balanced(self) -> bool:
        """Whether the assessors of a topic had the same share in each of its summaries."""
        if self.assessors < 2:
            return True
        peer, topic, assessor, weight, _ = self.judgments.where(self.judgments.assessor != UNKNOWN)
        shares = _group_totals(_codes(topic, assessor, peer), weight)
        overall = _group_totals(_codes(topic, assessor), weight) / _group_totals(topic, weight)
        return np.allclose(shares, overall)

    @cached_property
    def leniency(self) -> Leniency:
        """A few assessors are taken as they are. Those of a sample are shrunk by the ratio of
        noise to spread (Henderson's third method), as some may have judged next to nothing."""
        peers, none = self.peers, np.zeros((self.peers, self.peers))
        if self.balanced or self.assessors > MOST_LENIENCIES:
            return Leniency(np.inf, none, none)
        weight, value = self.judgments[3:]
        values = value - self._means_by(self.judgments.peer, weight[None], value[None])[0]
        (matrix,), (totals,) = self._equations(weight[None], values[None], self.assessors)
        exposure = np.linalg.solve(
            matrix[:peers, :peers] + TINY * np.eye(peers),
            np.column_stack([matrix[:peers, peers:], totals[:peers]]),
        )
        exposure, alone = exposure[:, :-1], exposure[:, -1]
        centre = np.eye(self.assessors) - 1 / self.assessors
        left = centre @ (matrix[peers:, peers:] - matrix[peers:, :peers] @ exposure) @ centre
        sizes, axes = np.linalg.eigh(left)
        seen = sizes > 100 * TINY
        along = axes.T @ centre @ (totals[peers:] - matrix[peers:, :peers] @ alone)
        explained = float((along[seen] ** 2 / sizes[seen]).sum())

        within = values - self._means_by(self.judgments.topic, weight[None], values[None])[0]
        squares = max(0.0, float(weight @ within**2 - alone @ totals[:peers]) - explained)
        df = len(value) - self.topics - peers + 1 - seen.sum()
        noise = squares / df if df > 0 else np.inf
        reach = (exposure - exposure.mean(0)) @ centre @ axes
        if self.assessors < SAMPLE_OF_ASSESSORS:
            known, unknown = reach[:, seen], reach[:, ~seen]
            if df <= 0:
                return Leniency(np.inf, none, reach @ reach.T)
            return Leniency(0.0, noise * known / sizes[seen] @ known.T, unknown @ unknown.T)
        spread = (explained - seen.sum() * noise) / sizes[seen].sum() if df > 0 < seen.sum() else 0
        if spread <= 0:
            return Leniency(np.inf, none, none)
        penalty = noise / spread
        doubt = noise * reach[:, seen] / (sizes[seen] + penalty) @ reach[:, seen].T
        return Leniency(penalty, doubt, none)

    @cached_property
    def _fitted(self) -> tuple[Floats, Floats]:
        return self._fit(np.ones((1, len(self.judgments.value)), dtype=bool), steps=2)

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self._fitted[0][0])

    @cached_property
    def scores(self) -> Floats:
        """Peers by topics, without the assessors' leniency."""
        return self.judgments._replace(value=self.judgments.value - self._fitted[1][0]).scores

    @property
    def unknowns(self) -> int:
        return self.peers + self.assessors * bool(np.isfinite(self.leniency.penalty))

    def means_without(self, groups: Integers) -> Floats:
        """The means with each group of judgments left out in turn: groups by peers."""
        count = int(groups.max()) + 1
        cells = len(groups) + self.unknowns * (self.unknowns + self.topics) // 4
        kept = (groups != np.arange(count)[batch, None] for batch in batches(count, cells))
        return np.concatenate([self._fit(keep)[0] for keep in kept])

    def _fit(self, keep: Mask, steps: int = 1) -> tuple[Floats, Floats]:
        """For each row of `keep`, the means, and the leniency in each judgment."""
        peer, topic, assessor, weight, value = self.judgments
        weights, fitted = weight * keep, self.unknowns - self.peers
        plain = ratio(
            _totals(peer, weights * value, self.peers), _totals(peer, weights, self.peers)
        )
        lenient = np.zeros(weights.shape)
        if not fitted and self._even(weights):
            return plain, lenient
        values = value - np.nan_to_num(plain)[:, peer]
        matrix, totals = self._equations(weights, values, fitted)
        if fitted:
            # Leniencies add up to zero, which makes an unknown assessor an average one.
            matrix[:, self.peers :, self.peers :] += self.leniency.penalty * np.eye(fitted)
            for sums in (matrix, matrix.mT, totals):
                sums[..., self.peers :] -= sums[..., self.peers :].mean(-1, keepdims=True)
        effects = _solve(matrix, totals, steps)
        if fitted:
            lenient = np.where(assessor == UNKNOWN, 0, effects[:, self.peers + assessor])
        ease = self._means_by(topic, weights, values - effects[:, peer] - lenient)
        luck = ease + lenient
        shares = weights / _group_totals(topic, weight)
        usual = ratio((shares * luck).sum(1), shares.sum(1))[:, None]
        own = ratio(_totals(peer, weights * luck, self.peers), _totals(peer, weights, self.peers))
        return plain - (own - usual), lenient

    def _even(self, weights: Floats) -> bool:
        """Whether each topic weighs the same for all peers, so that plain means are fair."""
        peer, topic, *_ = self.judgments
        cells = _totals(peer * self.topics + topic, weights, self.peers * self.topics)
        return bool(np.ptp(cells.reshape(-1, self.peers, self.topics), axis=1).max() < TINY)

    def _equations(self, weights: Floats, values: Floats, assessors: int) -> tuple[Floats, Floats]:
        """The normal equations for the peers and that many assessors, for each row of weights."""
        peer, topic, assessor, *_ = self.judgments
        size = self.peers + assessors
        factors = [(peer, weights)]
        if assessors:
            factors.append((self.peers + assessor.clip(0), weights * (assessor != UNKNOWN)))
        within = values - self._means_by(topic, weights, values)
        matrix, totals = np.zeros((len(weights), size * size)), np.zeros((len(weights), size))
        for place, (codes, own) in enumerate(factors):
            totals += _totals(codes, own * within, size)
            matrix += _totals(codes * size + codes, own, size * size)
            if place:
                matrix += _totals(codes * size + peer, own, size * size)
                matrix += _totals(peer * size + codes, own, size * size)
        return matrix.reshape(-1, size, size) - self._through_topics(weights, factors, size), totals

    def _through_topics(
        self, weights: Floats, factors: list[tuple[Integers, Floats]], size: int
    ) -> Floats:
        """The part of the equations that the topics' effects take up."""
        topic = np.tile(self.judgments.topic, len(factors))
        codes, own = (np.concatenate(each, axis=-1) for each in zip(*factors, strict=True))
        work = _totals(self.judgments.topic, weights, self.topics)
        own = own / np.sqrt(np.maximum(work, TINY))[:, topic]
        if self.topics * size < SPARSE * len(topic):
            cells = _totals(topic * size + codes, own, self.topics * size)
            sums = cells.reshape(-1, self.topics, size)
            return np.asarray(sums.mT @ sums)
        tables = (scipy.sparse.csr_array((row, (topic, codes)), (self.topics, size)) for row in own)
        return np.array([(table.T @ table).toarray() for table in tables])

    @staticmethod
    def _means_by(codes: Integers, weights: Floats, values: Floats) -> Floats:
        """For each judgment, the mean of its group; 0 where the group is left out."""
        count = int(codes.max()) + 1
        means = ratio(_totals(codes, weights * values, count), _totals(codes, weights, count))
        return np.nan_to_num(means)[:, codes]


def _solve(matrix: Floats, totals: Floats, steps: int) -> Floats:
    """The smallest solution. A second step undoes what TINY did to the first."""
    firm, right = matrix + TINY * np.eye(matrix.shape[-1]), totals[..., None]
    found: Floats = np.zeros(right.shape)
    for _ in range(steps):
        found += np.linalg.solve(firm, right - matrix @ found)
    return found[..., 0]


def _totals(codes: Integers, rows: Floats, count: int) -> Floats:
    """Each row's sums by code."""
    cells = codes + count * np.arange(len(rows))[:, None]
    sums = np.bincount(cells.ravel(), rows.ravel(), len(rows) * count)
    return np.asarray(sums, dtype=float).reshape(-1, count)


def _group_totals(codes: Integers, values: Floats) -> Floats:
    return np.asarray(np.bincount(codes, values)[codes], dtype=float)


def _codes(*factors: Integers) -> Integers:
    """One number for each combination that occurs."""
    shifted = [codes + 1 for codes in factors]
    flat = np.ravel_multi_index(shifted, [int(codes.max()) + 1 for codes in shifted])
    return np.unique(flat, return_inverse=True)[1]

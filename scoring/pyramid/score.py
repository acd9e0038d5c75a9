"""The pyramid scores: modified, original and jackknifed.

A scorer is built once for each pyramid; after that a summary costs a few additions.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from scoring.pyramid.structure import UNMATCHED, Annotation, Pyramid


class PyramidScores(NamedTuple):
    modified: float
    original: float
    jackknifed: float | None
    scus: int
    repeats: int


class _Tiers:
    """The SCU weights that some of the models give, and the best totals that they allow."""

    def __init__(self, weights: Mapping[int, int], model_count: int) -> None:
        self.weights = weights
        self._best = list(accumulate(sorted(weights.values(), reverse=True), initial=0))
        # The mean number of SCUs in a model. NIST rounds .5 up, which `round` does not.
        self.model_size = (2 * self._best[-1] + model_count) // (2 * max(model_count, 1))

    def score(self, uids: Iterable[int], size: int) -> float:
        """The weight of these SCUs over that of the best summary with `size` SCUs."""
        best = self._best[min(size, len(self._best) - 1)]
        return sum(self.weights.get(uid, 0) for uid in uids) / best if best else 0.0

    def modified(self, uids: Iterable[int]) -> float:
        return self.score(uids, self.model_size)


class PyramidScorer:
    """Scores summaries against one pyramid. Uids that it does not hold add nothing."""

    def __init__(self, models_by_uid: Mapping[int, Sequence[int]], model_count: int) -> None:
        """`models_by_uid` gives, for each SCU, the model (from 0) of each of its contributors."""
        scus = self._scus = {uid: models for uid, models in models_by_uid.items() if models}
        self._all = _Tiers({uid: len(models) for uid, models in scus.items()}, model_count)
        self._without = [
            _Tiers({uid: len(by) - by.count(left_out) for uid, by in scus.items()}, model_count - 1)
            for left_out in range(model_count if model_count > 1 else 0)
        ]

    @classmethod
    def of(cls, pyramid: Pyramid) -> Self:
        models = {scu.uid: [each.model for each in scu.contributors] for scu in pyramid.scus}
        return cls(models, len(pyramid.models))

    def modified(self, uids: Iterable[int]) -> float:
        """Matched weight over the best weight for a summary as full as the mean model. Uncapped."""
        return self._all.modified(set(uids))

    def original(self, uids: Collection[int]) -> float:
        """Matched weight over the best weight for as many contributors as the peer has.

        `uids` holds one entry for each contributor: repeats and `UNMATCHED` count.
        """
        return self._all.score(set(uids), len(uids))

    def jackknifed(self, uids: Iterable[int]) -> float | None:
        """The mean of a peer's modified scores with each model left out. None with one model."""
        matched = set(uids)
        scores = [tiers.modified(matched) for tiers in self._without]
        return sum(scores) / len(scores) if scores else None

    def jackknifed_model(self, model: int) -> float | None:
        """A model's modified score against the other models. None with one model."""
        own = (uid for uid, models in self._scus.items() if model in models)
        return self._without[model].modified(own) if self._without else None

    def scores(self, uids: Collection[int]) -> PyramidScores:
        """All of a peer's scores, from the uid of each of its contributors."""
        matched = [uid for uid in uids if uid != UNMATCHED and uid in self._scus]
        scus = len(set(matched))
        return PyramidScores(
            modified=self.modified(matched),
            original=self.original(uids),
            jackknifed=self.jackknifed(matched),
            scus=scus,
            repeats=len(matched) - scus,
        )

    def score_annotation(self, annotation: Annotation) -> PyramidScores:
        return self.scores([match.uid for match in annotation.matches for _ in match.contributors])

"""`pyramid-auto`: what the matcher expects the assessors' pyramid score to be."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.judging.counted import decisive, finished
from assessment.judging.models import Kind, Pyramid
from assessment.judging.suggestions.learning import judged_on
from assessment.results.scorers.base import Scored, Scorer
from scoring.pyramid import structure
from scoring.scores import Score
from scoring.suggestions import Matcher, auto

NEW_WORDING = (
    f"{auto.METRIC} is learnt from word overlap, so a run that words things anew is scored too low."
)


class Given(NamedTuple):
    pyramid: structure.Pyramid
    judged: list[tuple[int, structure.Annotation]]
    unjudged: list[tuple[int, str]]


class PredictedPyramids(Scorer):
    """A peer that assessors matched is scored by a matcher that has seen none of that."""

    name = auto.METRIC
    slow = True
    awaits = (Kind.PYRAMID, Kind.REVIEW, Kind.MATCH)

    def signature(self, campaign: Campaign) -> str:
        method = f"{self.name}|weights:{_weights()}|folds:{auto.FOLDS}|lang:{campaign.language}"
        return method if campaign.pyramid_auto and campaign.protocol.pyramids else ""

    def read(self, case: Case) -> Given | None:
        current = case.pyramids.filter(state=Pyramid.State.CURRENT).first()
        if current is None:
            return None
        # The pyramid is made of its authors' words, which the matcher would simply recognize.
        authors = [model["author"] for model in current.model_texts]
        summaries = live_summaries().filter(case=case, is_model=False, text__isnull=False)
        summaries = summaries.exclude(peer__code__in=authors).order_by("pk")
        matching = finished().filter(case=case, kind=Kind.MATCH, summary__in=summaries)
        counted = decisive(
            (j.peer_id, j.purpose, j.annotation) for j in judged_on(current, matching)
        )
        texts = summaries.values_list("peer", "text")
        return Given(
            current.plain(),
            [(peer, each) for peer, annotations in counted.items() for each in annotations],
            [(peer, text or "") for peer, text in texts if peer not in counted],
        )

    def score(self, case: Case, given: Given | None) -> Iterator[Scored]:
        if given is None:
            return
        language = case.campaign.language
        # Folds go by the peers' codes, which stay the same when a campaign moves to another server.
        codes = dict(case.campaign.peers.values_list("pk", "code"))
        ids = {code: pk for pk, code in codes.items()}
        named = [(codes[peer], annotation) for peer, annotation in given.judged]
        for held_out in auto.cross_validate(given.pyramid, named, language):
            yield Scored(ids[held_out.peer], {auto.METRIC: held_out.auto})
        matcher = Matcher(given.pyramid, [each for _, each in given.judged], language)
        for peer, text in given.unjudged:
            yield Scored(peer, {auto.METRIC: auto.auto_score(matcher, text)})


@cache
def _weights() -> str:
    fitted = resources.files("scoring.suggestions") / "fitted.json"
    return hashlib.sha256(fitted.read_bytes()).hexdigest()[:8]


class Comparison:
    """Holds `pyramid-auto` against the assessors' scores, as a campaign's rows stream by."""

    def __init__(self) -> None:
        self._sets: dict[object, dict[str, dict[str, float]]] = defaultdict(dict)

    def add(self, scores: list[Score]) -> None:
        for score in scores:
            if score.metric in ("pyramid", auto.METRIC):
                metrics = self._sets[score.topic, score.set, score.words]
                metrics.setdefault(score.metric, {})[score.peer] = score.value

    @property
    def cautions(self) -> list[str]:
        """What must be said wherever the metric is shown."""
        found = auto.agreement(
            [
                auto.HeldOut(peer, human, metrics[auto.METRIC][peer])
                for peer, human in metrics.get("pyramid", {}).items()
                if peer in metrics.get(auto.METRIC, ())
            ]
            for metrics in self._sets.values()
        )
        if found.mean_error is None:
            untested = f"No summary has been matched by hand, so {auto.METRIC} is untested here."
            return [untested, NEW_WORDING]
        figures = {
            "Pearson's r within a set": found.within_set,
            "Pearson's r over the peers' means": found.peer_pearson,
            "Kendall's tau over them": found.peer_kendall,
            "mean error": found.mean_error,
            "bias": found.bias,
        }
        listed = ", ".join(f"{k} {value:.3f}" for k, value in figures.items() if value is not None)
        agreement = (
            f"Cross-validated agreement of {auto.METRIC} with this campaign's assessors "
            f"(n = {found.summaries:,}): {listed}."
        )
        return [agreement, NEW_WORDING]

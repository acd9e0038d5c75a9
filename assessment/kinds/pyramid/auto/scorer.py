"""`pyramid-auto`: what the matcher expects the assessors' pyramid score to be."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.judging.counted import counted
from assessment.kinds.pyramid import versions
from assessment.kinds.pyramid.models import Pyramid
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
    kinds = ("pyramid", "review", "match")
    watches = ("pyramid", auto.METRIC)

    def signature(self, campaign: Campaign) -> str:
        method = f"{self.name}|weights:{_weights()}|folds:{auto.FOLDS}|lang:{campaign.language}"
        return method if campaign.predicts and "pyramids" in campaign.protocol.settings else ""

    def read(self, case: Case) -> Given | None:
        current = case.pyramids.filter(state=Pyramid.State.CURRENT).first()
        if current is None:
            return None
        # The pyramid is made of its authors' words, which the matcher would simply recognize.
        authors = [model["author"] for model in current.model_texts]
        summaries = live_summaries().filter(case=case, is_model=False, text__isnull=False)
        summaries = summaries.exclude(peer__code__in=authors).order_by("pk")
        texts = dict(summaries.values_list("peer", "text"))
        matching = (one for one in counted(case.campaign, "match", case=case) if one.peer in texts)
        judged = [
            (it.judgment.peer, it.plain())
            for it in versions.matched(matching)
            if it.pyramid == current
        ]
        unjudged = texts.keys() - {peer for peer, _ in judged}
        return Given(
            current.plain(), judged, [(peer, texts[peer] or "") for peer in sorted(unjudged)]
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

    def cautions(self, scores: list[Score]) -> list[str]:
        """It is held against the assessors' scores."""
        sets: dict[object, dict[str, dict[str, float]]] = defaultdict(dict)
        for score in scores:
            sets[score.topic, score.set, score.words].setdefault(score.metric, {})[score.peer] = (
                score.value
            )
        found = auto.agreement(
            [
                auto.HeldOut(peer, human, metrics[auto.METRIC][peer])
                for peer, human in metrics.get("pyramid", {}).items()
                if peer in metrics.get(auto.METRIC, ())
            ]
            for metrics in sets.values()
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


@cache
def _weights() -> str:
    fitted = resources.files("scoring.suggestions") / "fitted.json"
    return hashlib.sha256(fitted.read_bytes()).hexdigest()[:8]

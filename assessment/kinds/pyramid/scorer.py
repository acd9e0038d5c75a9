"""The pyramid scores of peers, and of the models themselves."""

from functools import cache

from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.judging.counted import counted
from assessment.kinds.pyramid import versions
from assessment.kinds.pyramid.models import Pyramid
from assessment.results.scorers.judged import Judged, JudgmentScorer
from scoring.pyramid.score import PyramidScorer


class Pyramids(JudgmentScorer):
    name, kinds = "pyramid", ("pyramid", "review", "match")

    def signature(self, campaign: Campaign) -> str:
        method = "pyramid|score:modified|size:half-up|assessors:each"
        return method if "pyramids" in campaign.protocol.settings else ""

    def read(self, case: Case) -> list[Judged]:
        if (current := versions.Versions(case.pk).current) is None:
            return []

        @cache
        def scorer(pyramid: Pyramid) -> PyramidScorer:
            return PyramidScorer(versions.contributing(pyramid.key), len(pyramid.model_texts))

        # An author matches the SCUs that they contributed to, whatever was annotated besides.
        summaries = live_summaries().filter(case=case).order_by("pk")
        peer_ids = dict(summaries.values_list("peer__code", "peer"))
        own = {
            peer_ids[model["author"]]: {
                "pyramid-jk": scorer(current).jackknifed_model(index),
                "scus": sum(index in each for each in versions.contributing(current.key).values()),
            }
            for index, model in enumerate(current.model_texts)
            if model["author"] in peer_ids
        }
        judged = []
        for one, pyramid, _, matches in versions.matched(
            counted(case.campaign, "match", case=case)
        ):
            uids = [uid for uid, match in matches.items() for _ in match["contributors"]]
            metrics = _peer_metrics(scorer(pyramid), uids) | dict.fromkeys(own.get(one.peer, ()))
            judged.append(Judged(one.peer, one.assessor, metrics))
        if judged:
            # Nobody need look at an empty summary to know its content.
            priority = case.campaign.protocol.judged_priorities
            empty = summaries.filter(text="", peer__priority__lte=priority)
            zero = _peer_metrics(scorer(current), [])
            judged += [Judged(peer, None, zero) for peer in empty.values_list("peer", flat=True)]
        return judged + [Judged(peer, None, metrics) for peer, metrics in own.items()]


def _peer_metrics(scorer: PyramidScorer, uids: list[int]) -> dict[str, float | None]:
    scores = scorer.scores(uids)
    return {
        "pyramid": scores.modified,
        "pyramid-jk": scores.jackknifed,
        "scus": scores.scus,
        "repeats": scores.repeats,
    }

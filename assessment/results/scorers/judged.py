"""Scores from people's judgments. Several assessors' scores for one summary are averaged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.judging.counted import decisive, finished
from assessment.judging.models import SCU, Grade, Kind, Match, Purpose, Pyramid, Rating
from assessment.judging.tasks.base import Assignments
from assessment.results.scorers.base import Scored, Scorer
from scoring import coverage
from scoring.pyramid.score import PyramidScorer


class Judged(NamedTuple):
    """The metrics of one judgment."""

    peer_id: int
    purpose: str
    metrics: Mapping[str, float | None]
    model: str = ""


class JudgmentScorer(Scorer):
    """Reading is most of the work here, so `read` gives each judgment's metrics at once."""

    def score(self, case: Case, given: Iterable[Judged]) -> Iterator[Scored]:
        values = decisive(
            ((judged.peer_id, judged.model, metric), judged.purpose, value)
            for judged in given
            for metric, value in judged.metrics.items()
            if value is not None
        )
        for (peer_id, model, metric), each in values.items():
            yield Scored(peer_id, {metric: fmean(each)}, model)


def _finished(case: Case, kind: Kind) -> Assignments:
    return finished().filter(case=case, kind=kind).order_by("pk")


class Ratings(JudgmentScorer):
    name = "ratings"
    awaits = (Kind.RATE,)

    def signature(self, campaign: Campaign) -> str:
        return "rating|assessors:mean" if campaign.protocol.questions else ""

    def read(self, case: Case) -> list[Judged]:
        ratings = Rating.objects.filter(assignment__in=_finished(case, Kind.RATE)).order_by("pk")
        rows = ratings.values_list(
            "assignment__summary__peer", "assignment__purpose", "metric", "value"
        )
        return [Judged(peer, purpose, {metric: value}) for peer, purpose, metric, value in rows]


class Pyramids(JudgmentScorer):
    name = "pyramid"
    awaits = (Kind.PYRAMID, Kind.REVIEW, Kind.MATCH)

    def signature(self, campaign: Campaign) -> str:
        method = "pyramid|score:modified|size:half-up|assessors:mean"
        return method if campaign.protocol.pyramids else ""

    def read(self, case: Case) -> list[Judged]:
        current = case.pyramids.filter(state=Pyramid.State.CURRENT).first()
        if current is None:
            return []
        annotations = self._annotations(case)
        versions = Pyramid.objects.filter(pk__in={row["version"] for row in annotations})
        contributors = {version.pk: _models_by_uid(version) for version in {current, *versions}}
        scorers = {
            version.pk: PyramidScorer(contributors[version.pk], len(version.model_texts))
            for version in {current, *versions}
        }
        judged = [
            Judged(row["peer"], row["purpose"], _peer_metrics(scorers[row["version"]], row["uids"]))
            for row in annotations
        ]
        summaries = live_summaries().filter(case=case).order_by("pk")
        if judged:
            # Nobody need look at an empty summary to know its content.
            priority = case.campaign.protocol.judged_priorities
            empty = summaries.filter(text="", peer__priority__lte=priority)
            zero = _peer_metrics(scorers[current.pk], [])
            judged += [
                Judged(peer, Purpose.REGULAR, zero) for peer in empty.values_list("peer", flat=True)
            ]

        # An author matches the SCUs that they contributed to, whatever was annotated besides.
        peer_ids = dict(summaries.values_list("peer__code", "peer"))
        for index, model in enumerate(current.model_texts):
            if model["author"] in peer_ids:
                own = {
                    "pyramid-jk": scorers[current.pk].jackknifed_model(index),
                    "scus": sum(index in models for models in contributors[current.pk].values()),
                }
                judged.append(Judged(peer_ids[model["author"]], Purpose.ADJUDICATION, own))
        return judged

    def _annotations(self, case: Case) -> list[dict[str, Any]]:
        matching = _finished(case, Kind.MATCH)
        uids: dict[int, list[int]] = defaultdict(list)
        matches = Match.objects.filter(annotation__assignment__in=matching)
        for pk, uid, contributors in matches.values_list("annotation", "uid", "contributors"):
            uids[pk] += [uid] * len(contributors)
        rows = matching.values_list("pk", "summary__peer", "purpose", "annotation__pyramid")
        return [
            {"peer": peer, "purpose": purpose, "version": version, "uids": uids[pk]}
            for pk, peer, purpose, version in rows
        ]


def _models_by_uid(pyramid: Pyramid) -> dict[int, list[int]]:
    scus = SCU.objects.filter(pyramid=pyramid).values_list("uid", "contributors")
    return {uid: [each["parts"][0]["model"] for each in contributors] for uid, contributors in scus}


def _peer_metrics(scorer: PyramidScorer, uids: list[int]) -> dict[str, float | None]:
    scores = scorer.scores(uids)
    return {
        "pyramid": scores.modified,
        "pyramid-jk": scores.jackknifed,
        "scus": scores.scus,
        "repeats": scores.repeats,
    }


class Coverage(JudgmentScorer):
    name = "coverage"
    awaits = (Kind.SEGMENT, Kind.GRADE)

    def signature(self, campaign: Campaign) -> str:
        return "coverage|duc2001|assessors:mean" if campaign.protocol.grading else ""

    def read(self, case: Case) -> list[Judged]:
        grading = _finished(case, Kind.GRADE)
        matches: dict[int, list[coverage.UnitMatch]] = defaultdict(list)
        grades = Grade.objects.filter(assignment__in=grading)
        for pk, grade, marked in grades.values_list("assignment", "grade", "peer_units"):
            matches[pk].append(coverage.UnitMatch(grade or 0, marked))
        ratings: dict[int, dict[str, float]] = defaultdict(dict)
        answers = Rating.objects.filter(assignment__in=grading).order_by("pk")
        for pk, metric, value in answers.values_list("assignment", "metric", "value"):
            ratings[pk][metric] = value

        judged = []
        columns = ("pk", "summary__peer", "purpose", "summary__units", "model__peer__code")
        for pk, peer, purpose, units, model in grading.values_list(*columns):
            marked = {unit for match in matches[pk] for unit in match.peer_units}
            if len(marked) == len(units):
                # With no unit left over, none is good, related or bad.
                ratings[pk] |= dict.fromkeys(coverage.EXCESS_RATINGS, 0)
            metrics = coverage.coverage_metrics(len(units), matches[pk], ratings[pk])
            judged.append(Judged(peer, purpose, metrics, model))
        return judged

"""A campaign's stored scores, as rows of the score table."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from django.db.models import QuerySet

from assessment.campaigns.contents import UPLOADED
from assessment.campaigns.models import Campaign
from assessment.judging import assessors
from assessment.results.models import ScoreSheet
from assessment.results.refresh import signatures
from assessment.results.scorers import SCORERS
from scoring.attributes import OWNERS, Attribute, Attributes
from scoring.reports import Dataset
from scoring.scores import Score, averaged

Sheet = tuple[str, list[Score]]
"""A scorer's name, and what it gave one case."""


def score_rows(campaign: Campaign, metrics: Collection[str] | None = None) -> Iterator[Score]:
    """With assessors averaged. Streams in the order of topics, sets and word limits."""
    for _, rows in read_sheets(campaign, metrics):
        yield from averaged(rows)


def read_sheets(
    campaign: Campaign,
    metrics: Collection[str] | None = None,
    names: Mapping[int, str] | None = None,
    **which: object,
) -> Iterator[Sheet]:
    """With a row for each assessor. `names` saves reading `assessor_names` again."""
    peers = _peers(campaign)
    called = assessor_names(campaign) if names is None else names

    def whose(model: str = "", assessor: int | str = "") -> tuple[str, str]:
        return model, assessor if isinstance(assessor, str) else called.get(assessor, "")

    place = ("case__document_set__topic__code", "case__document_set__label", "case__words")
    order = (place[0], "case__document_set__position", place[2], "scorer")
    sheets = _sheets(campaign).filter(**which).order_by(*order)
    for topic, label, words, scorer, values in sheets.values_list(
        *place, "scorer", "values"
    ).iterator(50):
        rows = [
            Score(topic, label, words or None, *peers[peer_id], metric, value, *whose(*rest))
            for metric in sorted(values if metrics is None else values.keys() & metrics)
            for peer_id, value, *rest in values[metric]
            if peer_id in peers
        ]
        yield scorer, rows


def assessor_names(campaign: Campaign) -> dict[int, str]:
    """Judgments that were imported without a name may be anyone's."""
    return {
        pk: name for pk, name in assessors.labels(campaign).items() if name != assessors.UNNAMED
    }


def attributes(campaign: Campaign) -> Attributes:
    found: Attributes = {}
    owners: list[QuerySet[Any]] = [campaign.topics.all(), campaign.peers.all()]
    for owner, things in zip(OWNERS, owners, strict=True):
        described = things.filter(archived=False).exclude(attributes={}).order_by("code")
        for code, own in described.values_list("code", "attributes"):
            for name, value in own.items():
                found.setdefault(Attribute(owner, name), {})[code] = value
    return dict(sorted(found.items()))


def outside_metrics(campaign: Campaign) -> list[str]:
    sheets = _sheets(campaign).filter(scorer=UPLOADED).values_list("values", flat=True)
    return sorted({metric for values in sheets.iterator(50) for metric in values})


def dataset(
    campaign: Campaign,
    sheets: Iterable[Sheet],
    unfinished: Collection[str],
    described: Attributes | None = None,
) -> Dataset:
    """Each metric gets its scorer's signature, and is provisional if that scorer is unfinished."""
    scorers: dict[str, str] = {}
    watched: list[Score] = []
    signed = signatures(campaign)
    watching = {metric for name in signed for metric in SCORERS[name].watches}

    def rows() -> Iterator[Score]:
        for scorer, scores in sheets:
            scorers.update(dict.fromkeys({score.metric for score in scores}, scorer))
            if watching:
                watched.extend(averaged(score for score in scores if score.metric in watching))
            yield from scores

    protocol = campaign.protocol
    data = Dataset(
        rows(),
        asked=[question.metric for question in protocol.questions],
        lower=protocol.lower_is_better,
        attributes=described,
        method=protocol.method,
    )
    data.provisional = frozenset(metric for metric, by in scorers.items() if by in unfinished)
    data.signatures = {metric: signed.get(by, UPLOADED) for metric, by in scorers.items()}
    for name in signed.keys() & scorers.keys():
        if cautions := SCORERS[name].cautions(watched):
            data.cautions[name] = cautions
    return data


def version(campaign: Campaign, without: Collection[str] = ()) -> str:
    """Changes when the rows or their attributes may, so that analyses can be kept until then."""
    sheets = _sheets(campaign).exclude(scorer__in=without).order_by("pk")
    state = [
        _peers(campaign),
        attributes(campaign),
        *campaign.memberships.order_by("pk").values_list("code", "person__name"),
        *sheets.values_list("case__document_set__topic__code", "fingerprint"),
    ]
    return hashlib.sha256(repr(state).encode()).hexdigest()


def _peers(campaign: Campaign) -> dict[int, tuple[str, Any]]:
    live = campaign.peers.filter(archived=False).order_by("pk")
    return {pk: (code, kind) for pk, code, kind in live.values_list("pk", "code", "kind")}


def _sheets(campaign: Campaign) -> QuerySet[ScoreSheet]:
    return ScoreSheet.objects.filter(
        case__campaign=campaign,
        case__document_set__topic__archived=False,
        scorer__in=[*signatures(campaign), UPLOADED],
    )

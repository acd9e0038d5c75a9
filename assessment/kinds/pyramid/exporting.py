"""Pyramids and peer annotations, as DUCView's files and as SacreROUGE's."""

from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import quote

from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Campaign, Case
from assessment.campaigns.zips import Member, zip_chunks
from assessment.exchange.exporting.base import Export, SacreRougeFile
from assessment.exchange.exporting.tables import target_of
from assessment.judging import assessors
from assessment.judging.counted import counted
from assessment.kinds.pyramid import versions
from assessment.kinds.pyramid.models import Pyramid
from scoring.formats import ducview, sacrerouge
from scoring.pyramid import structure


def _matched(
    case: Case,
) -> Iterator[tuple[str, int | None, structure.Pyramid, structure.Annotation]]:
    plain, codes = cache(Pyramid.plain), dict(case.summaries.values_list("peer", "peer__code"))
    for each in versions.matched(counted(case.campaign, "match", case=case)):
        yield codes[each.judgment.peer], each.judgment.assessor, plain(each.pyramid), each.plain()


def _safe(name: str) -> str:
    """As part of a path: the reader turns the percent signs back."""
    escaped = "".join(quote(c, safe="") if c in '%/\\:*?"<>|~#' or c < " " else c for c in name)
    return "%2E" + escaped[1:] if escaped.startswith(".") else escaped


def pyramids(campaign: Campaign) -> Iterator[bytes]:
    return zip_chunks(_ducview_files(campaign))


def _ducview_files(campaign: Campaign) -> Iterator[Member]:
    labels = assessors.labels(campaign)
    for case in live_cases(campaign).filter(versions.has_current("pk")):
        current = case.pyramids.get(state=Pyramid.State.CURRENT).plain()
        name, selector = target_of(case).set_name, case.document_set.topic.selector[:1] or "A"
        prefix = f"{name}.M.{case.words}.{selector}"
        builder = versions.builder(case.pk)
        creator = (
            labels[builder.assessor_id] if builder and builder.assessor_id else assessors.UNNAMED
        )
        pyr = ducview.write_pyramid(current, [f"{prefix}.{m.author}" for m in current.models])
        yield f"pyramids/by-{_safe(creator)}/{_safe(prefix)}.models.pyr", [pyr]
        for peer, assessor, pyramid, annotation in _matched(case):
            headers = [f"{prefix}.{model.author}" for model in pyramid.models]
            pan = ducview.write_annotation(pyramid, annotation, headers)
            yield f"peers/by-{_safe(labels[assessor or 0])}/{_safe(f'{prefix}.{peer}')}.pan", [pan]


def _pyramid_lines(cases: Mapping[str, Case]) -> Iterator[bytes]:
    for name, case in cases.items():
        if current := versions.Versions(case.pk).current:
            yield sacrerouge.pyramid_line(name, current.plain())


def _annotation_lines(cases: Mapping[str, Case]) -> Iterator[bytes]:
    labels: dict[int, str] = {}
    for name, case in cases.items():
        labels = labels or assessors.labels(case.campaign)
        for peer, assessor, pyramid, annotation in _matched(case):
            yield sacrerouge.annotation_line(name, peer, pyramid, annotation, labels[assessor or 0])


_ABOUT = "Pyramids and peer annotations, as DUCView's .pyr and .pan files."
EXPORTS = [
    Export("pyramids", "Pyramids", _ABOUT, "zip", pyramids, setting="pyramids"),
    SacreRougeFile("pyramids.jsonl", "pyramids", _pyramid_lines),
    SacreRougeFile("pyramid-annotations.jsonl", "pyramids", _annotation_lines),
]

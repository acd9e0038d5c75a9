"""Zip files in other tools' layouts: DUCView's, SacreROUGE's and NIST's."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.campaigns.zips import zip_chunks
from assessment.exchange import assessors
from assessment.exchange.exporting.tables import counting, target_of
from assessment.judging import versions
from assessment.judging.models import Annotation, Kind, Pyramid
from assessment.results.table import score_rows
from scoring.formats import ducview, sacrerouge
from scoring.pyramid import structure

Files = Iterator[tuple[str, Iterable[bytes]]]


class Matched(NamedTuple):
    peer: str
    assessor: int
    pyramid: structure.Pyramid
    annotation: structure.Annotation


def _current(case: Case) -> structure.Pyramid | None:
    row = case.pyramids.filter(state=Pyramid.State.CURRENT).first()
    return row.plain() if row else None


def _matched(case: Case) -> Iterator[Matched]:
    version = cache(lambda pk: Pyramid.objects.get(pk=pk).plain())
    work = counting(Kind.MATCH).filter(case=case)
    whose = {row[0]: row[1:] for row in work.values_list("pk", "summary__peer__code", "assessor")}
    for row in Annotation.objects.filter(pk__in=whose).order_by("pk").prefetch_related("matches"):
        peer, assessor = whose[row.pk]
        yield Matched(peer, assessor, version(row.pyramid_id), row.plain())


def _safe(name: str) -> str:
    """As part of a path: the reader turns the percent signs back."""
    escaped = "".join(quote(c, safe="") if c in '%/\\:*?"<>|~#' or c < " " else c for c in name)
    return "%2E" + escaped[1:] if escaped.startswith(".") else escaped


def pyramids(campaign: Campaign) -> Iterator[bytes]:
    return zip_chunks(_ducview_files(campaign))


def _ducview_files(campaign: Campaign) -> Files:
    labels = assessors.labels(campaign)
    for case in live_cases(campaign):
        if (current := _current(case)) is None:
            continue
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
            yield f"peers/by-{_safe(labels[assessor])}/{_safe(f'{prefix}.{peer}')}.pan", [pan]


def for_sacrerouge(campaign: Campaign) -> Iterator[bytes]:
    # NumPy and SciPy take longer to load than most exports take to run.
    from scoring.reports import Dataset
    from scoring.reports.exports.sacrerouge import sacrerouge_lines

    cases = {_instance_id(campaign, case): case for case in live_cases(campaign)}
    summaries = (line for name, case in cases.items() for line in _summary_lines(name, case))
    built = (
        sacrerouge.pyramid_line(name, pyramid)
        for name, case in cases.items()
        if (pyramid := _current(case))
    )
    annotations = (
        sacrerouge.annotation_line(name, each.peer, each.pyramid, each.annotation)
        for name, case in cases.items()
        for each in _matched(case)
    )
    files: dict[str, Iterable[bytes]] = {"summaries.jsonl": summaries}
    if next(score_rows(campaign), None):
        files["metrics.jsonl"] = map(str.encode, sacrerouge_lines(Dataset(score_rows(campaign))))
    if campaign.protocol.pyramids:
        files |= {"pyramids.jsonl": built, "pyramid-annotations.jsonl": annotations}
    return zip_chunks(files.items())


def _instance_id(campaign: Campaign, case: Case) -> str:
    name = str(target_of(case).set_name)
    return f"{name}-{case.words}" if case.words and len(campaign.protocol.word_limits) > 1 else name


def _summary_lines(name: str, case: Case) -> Iterator[bytes]:
    with_text = live_summaries().filter(case=case).exclude(text=None).order_by("peer")
    rows = list(with_text.values_list("peer__code", "peer__kind", "is_model", "text"))
    for peer, kind, _, text in rows:
        line = {
            "instance_id": name,
            "summarizer_id": peer,
            "summarizer_type": "reference" if kind == "human" else "peer",
            "summary": {"text": text},
            "references": [
                {"summarizer_id": author, "summarizer_type": "reference", "text": model}
                for author, _, is_model, model in rows
                if is_model and author != peer
            ],
        }
        yield msgspec.json.encode(line) + b"\n"


def for_nist(campaign: Campaign) -> Iterator[bytes]:
    from scoring.reports import Dataset
    from scoring.reports.exports.nist import nist_files

    labels = assessors.labels(campaign)
    targets = {case.pk: target_of(case) for case in live_cases(campaign)}
    annotators = {}
    # A human's row names whoever rated the summary, as nobody matched it.
    for kind in (Kind.RATE, Kind.MATCH):
        work = counting(kind).filter(campaign=campaign).order_by("-slot")
        for case, peer, person in work.values_list("case", "summary__peer__code", "assessor"):
            if case in targets:
                annotators[*targets[case], peer] = labels.get(person, "")
    has_scores = next(score_rows(campaign), None)
    files = nist_files(Dataset(score_rows(campaign)), annotators) if has_scores else {}
    return zip_chunks((name, [text.encode()]) for name, text in files.items())

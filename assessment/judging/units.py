"""The units of DUC 2001: a model's are its author's work, a peer's are its sentences."""

from assessment.campaigns.models import Campaign, Summary
from assessment.judging.models import Kind, ModelUnit
from assessment.judging.tasks.base import live_assignments, text_of
from scoring.text import sentence_spans

Units = list[list[int]]


def sentences(summary: Summary | None, language: str) -> Units:
    return [list(span) for span in sentence_spans(text_of(summary), language)]


def peer_units(summary: Summary | None, language: str) -> Units:
    return summary.units if summary and summary.units else sentences(summary, language)


def model_units(model_id: int | None) -> Units:
    segmenting = live_assignments().filter(kind=Kind.SEGMENT, summary=model_id)
    units = ModelUnit.objects.filter(assignment__in=segmenting).order_by("start")
    return [list(span) for span in units.values_list("start", "end")]


def texts(summary: Summary, campaign: Campaign) -> list[str]:
    text, spans = summary.text or "", peer_units(summary, campaign.language)
    return [" ".join(text[start:end].split()) for start, end in spans]

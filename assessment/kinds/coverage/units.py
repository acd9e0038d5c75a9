"""The units of DUC 2001: a model's are its author's work, a peer's are its sentences."""

from collections.abc import Collection
from itertools import accumulate, pairwise

from django.db import transaction

from assessment.campaigns.locks import lock_topics
from assessment.campaigns.models import Campaign, Summary
from assessment.judging import guard
from assessment.judging.models import Assignment
from assessment.judging.task import Aspect, text_of
from scoring.errors import InputError
from scoring.text import packed, sentence_spans

Units = list[list[int]]


def sentences(summary: Summary | None, language: str) -> Units:
    return [list(span) for span in sentence_spans(text_of(summary), language)]


def peer_units(summary: Summary | None, language: str) -> Units:
    return summary.units if summary and summary.units else sentences(summary, language)


def model_units(model_id: int | None) -> Units:
    """A discarded segmentation serves only to show the grades that went with it."""
    segmenting = Assignment.objects.filter(kind="segment", summary=model_id, finished__isnull=False)
    version = segmenting.order_by("archived", "-pk").values_list("finished", flat=True).first()
    return version.entries["units"] if version else []


def texts(summary: Summary, campaign: Campaign) -> list[str]:
    text, spans = summary.text or "", peer_units(summary, campaign.language)
    return [" ".join(text[start:end].split()) for start, end in spans]


def why_split_is_fixed(summary: Summary) -> str:
    if not summary.text:
        return "This summary has no text to split."
    return guard.objection(Aspect.SPLIT, Summary.objects.filter(pk=summary.pk))


@transaction.atomic
def correct_split(summary: Summary, lines: Collection[str]) -> Summary:
    """The lines must hold the text's own characters."""
    lock_topics(summary.case.document_set.topic_id)
    summary.refresh_from_db()
    if not summary.text:
        raise InputError(why_split_is_fixed(summary))
    guard.permit(Aspect.SPLIT, Summary.objects.filter(pk=summary.pk))
    summary.units = spans_of(lines, summary.text)
    summary.save(update_fields=["units"])
    return summary


def spans_of(lines: Collection[str], text: str) -> list[list[int]]:
    """Where each line lies in the text, however the two are spaced."""
    pieces = list(filter(None, map(packed, lines)))
    if "".join(pieces) != packed(text):
        raise InputError("The words differ from the summary's. Change only the line breaks.")
    places = [index for index, character in enumerate(text) if not character.isspace()]
    ends = accumulate(map(len, pieces), initial=0)
    return [[places[start], places[end - 1] + 1] for start, end in pairwise(ends)]

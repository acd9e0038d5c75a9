"""Adding and correcting material by hand. Text under a started judgment never changes."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q

from assessment.accounts.models import Person
from assessment.campaigns.contents import complete_topic
from assessment.campaigns.models import Case, Document, Peer, Summary, Topic
from assessment.campaigns.setup import lock_campaign
from assessment.judging import queue, saving
from assessment.judging.models import Assignment, Kind, Pyramid
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import Assignments, live_assignments
from assessment.planning.planner import follow_up
from scoring.errors import InputError
from scoring.text import cut_to_words, packed, word_count

Coded = Topic | Document | Peer


@contextmanager
def _changing(thing: Coded, fields: dict[str, Any]) -> Iterator[None]:
    """Store the fields that are given, and nothing else that may have changed meanwhile."""
    for name, value in fields.items():
        setattr(thing, name, value)
    with transaction.atomic():
        try:
            thing.save(update_fields=fields if thing.pk else None)
        except IntegrityError:
            noun = type(thing).__name__.lower()
            raise InputError(f"There is a {noun} with the id “{thing.code}” already.") from None
        yield


def save_topic(topic: Topic, **fields: Any) -> Topic:
    """Create or change it; `topic` may be unsaved."""
    new = topic.pk is None
    with _changing(topic, fields):
        if new:
            complete_topic(topic)
        Case.touch(document_set__topic=topic)
    return topic


def save_document(document: Document, **fields: Any) -> Document:
    if "text" in fields:
        fields["text"] = _plain(fields["text"])
        if len(fields["text"].encode()) > settings.MAX_DOCUMENT_BYTES:
            limit = settings.MAX_DOCUMENT_BYTES // settings.MEGABYTE
            raise InputError(f"The document is larger than the limit of {limit} MB.")
    with _changing(document, fields):
        Case.touch(document_set__in=document.sets.all())
    return document


def save_peer(peer: Peer, **fields: Any) -> Peer:
    with transaction.atomic():
        lock_campaign(peer.campaign)
        models = Summary.objects.filter(peer=peer.pk or 0, is_model=True)
        if fields.get("kind", peer.kind) != Peer.Kind.HUMAN and models.exists():
            raise InputError("This peer has written models, so it stays a human.")
        built = Pyramid.objects.filter(case__in=models.values("case"))
        if fields.get("code", peer.code) != peer.code and built.exists():
            raise InputError("Pyramids know this model writer by the id, so it cannot change.")
        with _changing(peer, fields):
            Case.touch(pk__in=peer.summaries.values("case"))
    return peer


@transaction.atomic
def add_summary(case: Case, peer: Peer, text: str, is_model: bool = False) -> Summary:
    topic_id = case.document_set.topic_id
    saving.lock_topics(topic_id)
    if Summary.with_staged.filter(case=case, peer=peer).exists():
        raise InputError(f"Peer {peer} has a summary here already. Correct that one instead.")
    writing = live_assignments().filter(case=case, kind=Kind.WRITE, summary=None)
    if peer.author_id and writing.filter(assessor=peer.author_id).exists():
        raise InputError(f"{peer.author} is assigned to write this summary.")
    summary = Summary(case=case, peer=peer, is_model=is_model)
    _check_may_be_model(summary)
    _set_text(summary, text)
    summary.save()
    _changed(summary)
    return summary


@transaction.atomic
def correct_summary(
    summary: Summary, person: Person, text: str | None = None, is_model: bool | None = None
) -> Summary:
    saving.lock_topics(summary.case.document_set.topic_id)
    summary.refresh_from_db()
    if text is not None and _plain(text) != _plain(summary.submitted_text or summary.text or ""):
        _correct_text(summary, person, text)
    if is_model is not None and is_model != summary.is_model:
        _change_role(summary, is_model)
    _changed(summary)
    return summary


def why_text_is_fixed(summary: Summary) -> str:
    """Ratings that were imported without their text do not keep the text from being added."""
    if summary.text is not None and _judging(summary).filter(STARTED).exists():
        return "Judging of this summary has begun, so its text can no longer change."
    if summary.text is not None and summary.is_model and summary.case.pyramids.exists():
        return "A pyramid is built on this model, so its text can no longer change."
    return ""


def why_split_is_fixed(summary: Summary) -> str:
    if not summary.text:
        return "This summary has no text to split."
    grading = Assignment.objects.filter(STARTED, kind=Kind.GRADE, summary=summary)
    return "Grading has begun, so the split can no longer change." if grading.exists() else ""


@transaction.atomic
def set_units(summary: Summary, lines: Collection[str]) -> Summary:
    """Correct the split into peer units. The lines must hold the text's own characters."""
    saving.lock_topics(summary.case.document_set.topic_id)
    summary.refresh_from_db()
    if reason := why_split_is_fixed(summary):
        raise InputError(reason)
    summary.units = spans_of(lines, summary.text or "")
    summary.save(update_fields=["units"])
    _reissue(_judging(summary).filter(kind=Kind.GRADE, summary=summary))
    return summary


def spans_of(lines: Collection[str], text: str) -> list[list[int]]:
    """Where each line lies in the text, however the two are spaced."""
    pieces = list(filter(None, map(packed, lines)))
    if "".join(pieces) != packed(text):
        raise InputError("The words differ from the summary's. Change only the line breaks.")
    places = [index for index, character in enumerate(text) if not character.isspace()]
    ends = accumulate(map(len, pieces), initial=0)
    return [[places[start], places[end - 1] + 1] for start, end in pairwise(ends)]


def _correct_text(summary: Summary, person: Person, text: str) -> None:
    if reason := why_text_is_fixed(summary):
        raise InputError(reason)
    if writing := live_assignments().filter(kind=Kind.WRITE, summary=summary).first():
        entries, note = {"text": _plain(text)}, "Corrected by an organizer"
        if problems := saving.replace(writing, person, entries, note, finish=True).problems:
            raise InputError(problems[0])
        summary.refresh_from_db()
    else:
        _set_text(summary, text)
        summary.save(update_fields=["submitted_text", "text", "units"])
    _reissue(_judging(summary))


def _change_role(summary: Summary, is_model: bool) -> None:
    """A model is segmented and graded against; any other summary is matched."""
    summary.is_model = is_model
    _check_may_be_model(summary)
    as_model = Q(kind=Kind.SEGMENT) | Q(model=summary)
    outdated = _judging(summary).filter(Q(kind=Kind.MATCH) if is_model else as_model)
    if outdated.filter(STARTED).exists() or (not is_model and summary.case.pyramids.exists()):
        role = "a peer" if is_model else "a model"
        raise InputError(f"Judgments depend on this summary as {role}, so it stays one.")
    outdated.delete()
    summary.save(update_fields=["is_model"])


def _check_may_be_model(summary: Summary) -> None:
    if summary.is_model and summary.peer.kind != Peer.Kind.HUMAN:
        raise InputError("Only a human's summary can be a model.")


def _set_text(summary: Summary, text: str) -> None:
    if word_count(text) > settings.MAX_SUMMARY_WORDS:
        raise InputError(f"A summary may have {settings.MAX_SUMMARY_WORDS:,} words at most.")
    summary.submitted_text = summary.text = _plain(text)
    summary.units = None
    if summary.case.words and summary.peer.kind != Peer.Kind.HUMAN:
        summary.text = cut_to_words(summary.submitted_text, summary.case.words)


def _plain(text: str) -> str:
    """Browsers send line breaks as CRLF, whatever the text had."""
    return text.replace("\r\n", "\n").strip()


def _judging(summary: Summary) -> Assignments:
    """Archived work too, as it may be brought back."""
    return Assignment.objects.filter(Q(summary=summary) | Q(model=summary)).exclude(kind=Kind.WRITE)


def _reissue(work: Assignments) -> None:
    """New addresses, so that a screen that still shows the old text cannot save on the new."""
    for pk in work.exclude(STARTED).values_list("pk", flat=True):
        Assignment.objects.filter(pk=pk).update(token=uuid.uuid4())


def _changed(summary: Summary) -> None:
    campaign, topic_id = summary.case.campaign, summary.case.document_set.topic_id
    Case.touch(pk=summary.case_id)
    follow_up(campaign, topic_id)
    queue.open_ready(campaign, topic=topic_id)

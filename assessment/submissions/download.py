"""What a team gets to work on: the topics, their documents and a sample run."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import timezone

from assessment.campaigns.access import Access
from assessment.campaigns.locks import lock_settings
from assessment.campaigns.models import Campaign, Document, Membership, Phase, Role
from assessment.campaigns.zips import Member, zip_download
from assessment.config.editions import require_seen
from assessment.submissions.runs import targets
from scoring.errors import InputError
from scoring.formats.importing.run import placeholder
from scoring.formats.tables import write_csv

Record = dict[str, Any]


def team_membership(access: Access) -> Membership:
    return access.campaign.memberships.get(person=access.person, role=Role.TEAM)


def must_agree(access: Access) -> bool:
    return bool(access.campaign.data_agreement) and team_membership(access).agreed_at is None


@transaction.atomic
def agree(access: Access, seen: object = None) -> None:
    lock_settings(access.campaign)
    if not access.campaign.data_agreement:
        raise InputError("This campaign has no data agreement.")
    require_seen(seen, access.campaign.agreement_edition, "The agreement")
    own = access.campaign.memberships.filter(person=access.person, role=Role.TEAM)
    own.filter(agreed_at=None).update(agreed_at=timezone.now())


def download(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    """Organizers can have it at any time, to see what teams will get."""
    campaign = access.campaign
    if not access.organizes:
        if campaign.phase == Phase.PREPARATION:
            raise PermissionDenied("The topics and documents come with the submission phase.")
        if must_agree(access):
            raise PermissionDenied("Accept the data agreement first.")
    return zip_download(request, f"{campaign.slug}-topics.zip", _members(campaign))


def _members(campaign: Campaign) -> Iterator[Member]:
    sample = _sample_run(campaign)
    context = {"campaign": campaign, "example": sample[0] if sample else None}
    yield "README.txt", [render_to_string("submission/readme.txt", context).encode()]
    yield "topics.jsonl", _lines(_topics(campaign))
    yield "documents.jsonl", _lines(_documents(campaign))
    yield "sample-run.jsonl", _lines(sample)
    table = io.StringIO()
    write_csv(table, ["topic", "set", "words", "text"], (row.values() for row in sample))
    yield "sample-run.csv", [table.getvalue().encode()]


def _lines(records: Iterable[Record]) -> Iterator[bytes]:
    return (f"{json.dumps(record, ensure_ascii=False)}\n".encode() for record in records)


def _topics(campaign: Campaign) -> Iterator[Record]:
    topics = campaign.topics.filter(archived=False).order_by("code")
    for code, title, narrative in topics.values_list("code", "title", "narrative"):
        yield {"topic": code, "title": title, "narrative": narrative}


def _documents(campaign: Campaign) -> Iterator[Record]:
    """Those in a set. The rest of the pool stays with the organizers."""
    rows = (
        campaign.documents.filter(sets__topic__in=campaign.topics.filter(archived=False))
        .order_by("sets__topic__code", "sets__position", *Document.OLDEST_FIRST)
        .values_list("sets__topic__code", "sets__label", "code", "headline", "date", "text")
    )
    for topic, label, code, headline, date, text in rows.iterator(chunk_size=50):
        yield {
            "topic": topic,
            "set": label,
            "id": code,
            "headline": headline,
            "date": date and date.replace(tzinfo=None).isoformat(),
            "text": text,
        }


def _sample_run(campaign: Campaign) -> list[Record]:
    return [target._asdict() | {"text": placeholder(target)} for target in targets(campaign)]

"""Choosing reference peers, and the jobs that write their summaries."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_cases, with_all_documents
from assessment.campaigns.locks import lock_campaign, lock_settings, lock_topics
from assessment.campaigns.models import Campaign, Case, Document, DocumentSet, Job, Peer, Summary
from assessment.config.rows import among, in_groups
from assessment.judging.models import STARTED, live_assignments
from assessment.judging.task import shared_kinds
from assessment.material import removal
from assessment.planning.planner import follow_up, follow_up_soon
from scoring import baselines
from scoring.errors import InputError
from scoring.formats import news

WORDS_WITHOUT_A_LIMIT = 100
FEWEST_JOBS = 8
"""So that several workers can share a small campaign's sets."""
SETS_IN_A_JOB, SETS_READ_AT_ONCE, JOB_SECONDS = 1000, 100, 10

Documents = list[news.Document]


@dataclass(frozen=True)
class Offer:
    name: str
    description: str
    obstacle: str
    """Why it cannot run here, and the remedy."""
    peer: str
    """Its peer's id; empty unless it is chosen."""
    summaries: int


def offers(campaign: Campaign) -> list[Offer]:
    peers = _reference_peers(campaign).filter(archived=False).annotate(written=Count("summaries"))
    chosen = {peer.summarizer: (peer.code, peer.written) for peer in peers}
    return [
        Offer(name, it.description, it.obstacle(campaign.language), *chosen.get(name, ("", 0)))
        for name, it in baselines.SUMMARIZERS.items()
    ]


@transaction.atomic
def choose(campaign: Campaign, summarizers: Collection[str], judged: bool | None = None) -> None:
    """Have exactly these. One that is dropped is deleted, or archived if it has been judged.

    Unless `judged` says otherwise, new ones are judged only if no judging has begun.
    """
    lock_campaign(campaign)
    priority = 1 if (not judging_begun(campaign) if judged is None else judged) else Peer.UNJUDGED
    peers = {peer.summarizer: peer for peer in _reference_peers(campaign)}
    for name in dict.fromkeys(summarizers):
        if name not in baselines.SUMMARIZERS:
            raise InputError(f"There is no summarizer “{name}”.")
        if name not in peers:
            _add_peer(campaign, name, priority)
        elif peers[name].archived:
            removal.bring_back(peers[name])
    for name, peer in peers.items():
        if name not in summarizers and not peer.archived:
            removal.remove(peer)
    if judged and _reference_peers(campaign).filter(priority=Peer.UNJUDGED).update(priority=1):
        follow_up_soon(campaign)
    write_missing(campaign)


def judging_begun(campaign: Campaign) -> bool:
    return live_assignments().filter(STARTED, campaign=campaign, kind__in=shared_kinds()).exists()


def summarizable(campaign: Campaign) -> QuerySet[Case]:
    return with_all_documents(live_cases(campaign))


@transaction.atomic
def write_missing(campaign: Campaign) -> None:
    """Queue jobs for the sets that a chosen summarizer has not summarized yet."""
    # Else the jobs that this replaces could be those of a later choice.
    lock_settings(campaign)
    sets: set[int] = set()
    for peer in _reference_peers(campaign).filter(archived=False):
        sets.update(_lacking(summarizable(campaign), peer).values_list("document_set", flat=True))
    if sets:
        writing_jobs(campaign).exclude(status=Job.Status.RUNNING).delete()
    _enqueue(campaign, in_groups(sorted(sets), min(len(sets) // FEWEST_JOBS + 1, SETS_IN_A_JOB)))


def _lacking(cases: QuerySet[Case], peer: Peer) -> QuerySet[Case]:
    return cases.exclude(Exists(peer.summaries.filter(case=OuterRef("pk")))).order_by()


def writing_jobs(campaign: Campaign) -> QuerySet[Job]:
    """Each has a span of sets as its subject, and their number as its revision."""
    return campaign.jobs.filter(action=jobs.action_name(summarize_set))


def _enqueue(campaign: Campaign, groups: Iterable[list[int]]) -> None:
    spans = {f"{sets[0]}-{sets[-1]}": len(sets) for sets in groups if sets}
    jobs.enqueue(campaign, summarize_set, spans)


def summarize_set(job: Job) -> None:
    """All summarizers and word limits of a set at once, so that its documents are parsed once.

    A set that is refused gets a job to fail in alone. What time does not allow gets another.
    """
    campaign, ends = job.campaign, list(map(int, job.subject.split("-")))
    cases = summarizable(campaign).filter(document_set__gte=ends[0], document_set__lte=ends[-1])
    wanted, deadline = _unwritten(campaign, cases), time.monotonic() + JOB_SECONDS
    left, refused, summaries = dict(wanted), [], []
    for document_set, documents, earlier in _with_documents(list(wanted)):
        try:
            summaries += [
                _filled(it, documents, earlier, campaign) for it in left.pop(document_set)
            ]
        except InputError:
            if len(wanted) == 1:
                raise
            refused.append([document_set.pk])
        if time.monotonic() > deadline:
            break
    with transaction.atomic():
        jobs.hold(job)
        _store(campaign, summaries)
        _enqueue(campaign, [*refused, [document_set.pk for document_set in left]])
    # Also on what an interrupted try has stored.
    follow_up(campaign, cases.order_by().values("document_set__topic"))


def _unwritten(campaign: Campaign, cases: QuerySet[Case]) -> dict[DocumentSet, list[Summary]]:
    found = defaultdict(list)
    for peer in _reference_peers(campaign).filter(archived=False):
        for case in _lacking(cases, peer):
            found[case.document_set].append(Summary(case=case, peer=peer))
    return dict(sorted(found.items(), key=lambda pair: pair[0].pk))


def _with_documents(sets: list[DocumentSet]) -> Iterator[tuple[DocumentSet, Documents, Documents]]:
    """Each with its own, and with those of its topic's earlier sets."""
    for some in in_groups(sets, SETS_READ_AT_ONCE):
        held: dict[int, list[Any]] = defaultdict(list)
        linked = Document.objects.filter(sets__topic__in={it.topic_id for it in some})
        linked = linked.annotate(in_topic=F("sets__topic"), position=F("sets__position"))
        for document in linked.exclude(text="").order_by(*Document.OLDEST_FIRST):
            held[document.in_topic].append(document)
        for one in some:
            own = [it.plain() for it in held[one.topic_id] if it.position == one.position]
            earlier = {it.pk: it.plain() for it in held[one.topic_id] if it.position < one.position}
            yield one, own, list(earlier.values())


def _filled(
    summary: Summary, documents: Documents, earlier: Documents, campaign: Campaign
) -> Summary:
    words = summary.case.words or WORDS_WITHOUT_A_LIMIT
    summary.text = summary.submitted_text = baselines.summarize(
        summary.peer.summarizer, documents, words, earlier, campaign.language
    )
    return summary


def _store(campaign: Campaign, summaries: list[Summary]) -> None:
    """Without those whose peer or case has gone while they were written."""
    lock_topics(*{summary.case.document_set.topic_id for summary in summaries})
    cases = Case.objects.filter(pk__in=among({summary.case_id for summary in summaries}))
    there = set(cases.values_list("pk", flat=True))
    chosen = set(_reference_peers(campaign).filter(archived=False))
    kept = [summary for summary in summaries if summary.case_id in there and summary.peer in chosen]
    Summary.objects.bulk_create(kept, ignore_conflicts=True)
    Case.touch(pk__in=among(there))


def _reference_peers(campaign: Campaign) -> QuerySet[Peer]:
    return campaign.peers.exclude(summarizer="")


def _add_peer(campaign: Campaign, name: str, priority: int) -> None:
    if obstacle := baselines.SUMMARIZERS[name].obstacle(campaign.language):
        raise InputError(f"{name} cannot run. {obstacle}")
    taken = set(Peer.with_staged.filter(campaign=campaign).values_list("code", flat=True))
    codes = chain([name], (f"{name}-{number}" for number in count(2)))
    code = next(code for code in codes if code not in taken)
    # Columbia's were systems in their own evaluation, but here all are there to compare with.
    campaign.peers.create(
        code=code, name=name, kind=Peer.Kind.BASELINE, summarizer=name, priority=priority
    )

"""Removing material. What nobody has worked on is deleted; judged work is archived."""

from collections import Counter
from dataclasses import dataclass
from operator import invert

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from assessment.campaigns import jobs
from assessment.campaigns.contents import UPLOADED
from assessment.campaigns.locks import lock_campaign, lock_topics
from assessment.campaigns.models import Campaign, Case, Document, Job, Peer, Summary, Topic
from assessment.config.rows import among, in_groups
from assessment.judging import guard, queue
from assessment.judging.assignments import erase, shown_by, withdraw_for_good
from assessment.judging.models import STARTED, Assignment, Assignments, MachineJudgment
from assessment.judging.task import Aspect, away, kinds, showing
from assessment.planning import sampling
from scoring.errors import InputError
from scoring.terms import worded

SUMMARIES_WITHOUT_A_JOB = 2000

Material = Topic | Peer | Summary | Document


@dataclass(frozen=True)
class Removal:
    """What removing something does."""

    archives: bool
    """Whether it is kept, out of all work and scores, as it has been worked on."""
    refusal: str
    """Why it cannot be removed; empty if it can."""
    summaries: int
    judgments: int
    unstarted: int
    pyramids: int
    """The cases on which something is built of these summaries."""
    sets: int
    """The document sets that lose a document."""
    scores: int = 0
    """The uploaded scores that go with it, which nothing here can compute again."""
    by_machines: int = 0
    """The judgments of machines that go with it."""
    by_job: bool = False
    """Whether it is archived at once, and deleted by a job."""


def built_on(summaries: QuerySet[Summary]) -> Assignments:
    """The started work that rests on the models among them without showing them as its own."""
    making = kinds(lambda task: not task.shared)
    return (
        guard.resting_on(Aspect.TEXT, summaries.filter(is_model=True))
        .filter(STARTED, kind__in=making)
        .exclude(showing(summaries))
    )


def consequences(thing: Material) -> Removal:
    if isinstance(thing, Document):
        refusal = guard.objection(Aspect.DOCUMENTS, Topic.objects.filter(sets__documents=thing))
        return Removal(False, refusal, 0, 0, 0, 0, thing.sets.count())
    work, summaries = _count_work_on(thing), Summary.objects.filter(_summaries_of(thing))
    judgments, unstarted = work["begun"], work["others"]
    own = summaries.aggregate(all=Count("pk"), models=Count("pk", filter=Q(is_model=True)))
    built = own["models"] and built_on(summaries).values("case").distinct().count()
    judged = bool(judgments or built)
    refusal = ""
    if judged and isinstance(thing, Summary):
        refusal = worded("Judgments depend on this summary. Archive its peer or its topic instead.")
    counts = own["all"], judgments, unstarted, built
    others = _uploaded_scores(thing), _judged_by_machines(summaries)
    by_job = isinstance(thing, Peer) and not judged and own["all"] > SUMMARIES_WITHOUT_A_JOB
    return Removal(judged and not refusal, refusal, *counts, 0, *others, by_job)


def _judged_by_machines(summaries: QuerySet[Summary]) -> int:
    """Only the item tells the further summaries that a judgment shows."""
    near = MachineJudgment.objects.filter(case__in=summaries.values("case"))
    if not near.exists():
        return 0
    going = set(summaries.values_list("pk", flat=True))
    items = near.values_list("item", flat=True).iterator()
    return sum(not going.isdisjoint(shown_by(item)) for item in items)


def _uploaded_scores(thing: Topic | Peer | Summary) -> int:
    """They belong to a case and a peer, so they outlast a summary."""
    if isinstance(thing, Summary):
        return 0
    cases = Case.objects.filter(campaign=thing.campaign, sheets__scorer=UPLOADED)
    peer = thing.pk if isinstance(thing, Peer) else None
    sheets = cases.filter(**{} if peer else {"document_set__topic": thing})
    return sum(
        peer in (None, row[0])
        for values in sheets.values_list("sheets__values", flat=True).iterator(50)
        for rows in values.values()
        for row in rows
    )


@transaction.atomic
def remove(thing: Material) -> Removal:
    """Delete it or, if it has been worked on, archive it with its assignments."""
    campaign = thing.case.campaign if isinstance(thing, Summary) else thing.campaign
    lock_campaign(campaign)
    removal = consequences(thing)
    if removal.refusal:
        raise InputError(removal.refusal)
    if isinstance(thing, Document):
        guard.permit(Aspect.DOCUMENTS, Topic.objects.filter(sets__documents=thing))
        thing.delete()
    elif removal.archives and not isinstance(thing, Summary):
        archive(thing)
    elif removal.by_job and isinstance(thing, Peer):
        archive(thing)
        jobs.enqueue(campaign, delete_peer, {str(thing.pk): 0})
    else:
        relying = _relying_on(thing)
        _touch(thing)
        erase(_work_on(thing))
        thing.delete()
        _settle(campaign, relying)
    return removal


def delete_peer(job: Job) -> None:
    """In short transactions. It is archived, so that nobody can begin any of its work."""
    peer = job.campaign.peers.filter(pk=int(job.subject))
    placed = Summary.objects.filter(peer__in=peer).values_list("pk", "case__document_set__topic")
    for some in in_groups(list(placed)):
        summaries = Summary.objects.filter(pk__in=among([pk for pk, _ in some]))
        topics = {topic for _, topic in some}
        with transaction.atomic():
            jobs.hold(job)
            lock_topics(*topics)
            erase(Assignment.objects.filter(showing(summaries), topic__in=among(topics)))
            summaries.delete()
    with transaction.atomic():
        jobs.hold(job)
        lock_campaign(job.campaign)
        peer.delete()


def is_being_deleted(peer: Peer) -> bool:
    """Also if the job has failed, as part of it may be gone."""
    deleting = peer.campaign.jobs.filter(action=jobs.action_name(delete_peer), subject=peer.pk)
    return deleting.exclude(status=Job.Status.DONE).exists()


def archive(thing: Topic | Peer) -> None:
    """The caller holds the locks."""
    _work_on(thing).filter(archived=False).update(archived=True, archived_with_material=True)
    thing.archived = True
    thing.save(update_fields=["archived"])
    _touch(thing)
    _settle(thing.campaign, _relying_on(thing))


@transaction.atomic
def bring_back(thing: Topic | Peer) -> None:
    lock_campaign(thing.campaign)
    if isinstance(thing, Peer) and is_being_deleted(thing):
        raise InputError(
            f"{thing.noun.capitalize()} {thing} is being deleted. Wait until it is gone."
        )
    thing.archived = False
    thing.save(update_fields=["archived"])
    work = _work_on(thing).filter(archived_with_material=True).exclude(away(thing.campaign_id))
    live = Assignment.objects.filter(archived=False, item__in=work.values("item"))
    same = work.filter(item=OuterRef("item"), assessor=OuterRef("assessor"))
    withdraw_for_good(live.filter(Exists(same)).exclude(STARTED))
    # Where someone has been given an archived writer's slot, the writer takes the next one.
    slots = set(live.values_list("item", "purpose", "slot"))
    holders = set(live.exclude(assessor=None).values_list("item", "purpose", "assessor"))
    for assignment in work.filter(item__in={item for item, _, _ in slots}):
        if (assignment.item, assignment.purpose, assignment.assessor_id) in holders:
            assignment.archived_with_material = False
        while (assignment.item, assignment.purpose, assignment.slot) in slots:
            assignment.slot += 1
        slots.add((assignment.item, assignment.purpose, assignment.slot))
        assignment.save(update_fields=["slot", "archived_with_material"])
    work.update(archived=False, archived_with_material=False)
    sampling.withdraw_outside_soon(thing.campaign)
    _touch(thing)
    queue.settle(thing.campaign, **{"topic": thing} if isinstance(thing, Topic) else {})


def _relying_on(thing: Topic | Peer | Summary) -> set[int]:
    """The topics on which other work may have to wait again without it."""
    models = Summary.objects.filter(_summaries_of(thing), is_model=True)
    return set(models.values_list("case__document_set__topic", flat=True))


def _settle(campaign: Campaign, relying: set[int]) -> None:
    queue.open_ready(campaign)
    queue.settle(campaign, topic__in=among(relying))


def _summaries_of(thing: Topic | Peer | Summary) -> Q:
    if isinstance(thing, Topic):
        return Q(case__document_set__topic=thing)
    return Q(peer=thing) if isinstance(thing, Peer) else Q(pk=thing.pk)


def _work_on(thing: Topic | Peer | Summary) -> Assignments:
    if isinstance(thing, Topic):
        return Assignment.objects.filter(topic=thing)
    return Assignment.objects.filter(showing(Summary.objects.filter(_summaries_of(thing))))


def _count_work_on(thing: Topic | Peer | Summary) -> Counter[str]:
    """One way of showing at a time: for their OR, PostgreSQL tries each on every assignment."""
    shown = showing(Summary.objects.filter(_summaries_of(thing)))
    ways = [Q(topic=thing)] if isinstance(thing, Topic) else list(map(Q, shown.children))
    counts: Counter[str] = Counter()
    for place, way in enumerate(ways):
        counts += Assignment.objects.filter(way, *map(invert, ways[:place])).aggregate(
            begun=Count("pk", filter=STARTED),
            others=Count("pk", filter=~STARTED & Q(archived=False)),
        )
    return counts


def _touch(thing: Topic | Peer | Summary) -> None:
    if isinstance(thing, Topic):
        Case.touch(document_set__topic=thing)
    else:
        Case.touch(pk__in=Summary.objects.filter(_summaries_of(thing)).values("case"))

"""Removing material. What nobody has worked on is deleted; judged work is archived."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from assessment.campaigns.models import Case, Document, Peer, Summary, Topic
from assessment.campaigns.setup import lock_campaign
from assessment.judging import queue, saving
from assessment.judging.models import Assignment, Pyramid
from assessment.judging.models.assignment import STARTED
from assessment.judging.tasks.base import Assignments
from scoring.errors import InputError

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
    sets: int
    """The document sets that lose a document."""


def consequences(thing: Material) -> Removal:
    if isinstance(thing, Document):
        return Removal(False, "", 0, 0, 0, 0, thing.sets.count())
    work, summaries = _work_on(thing), Summary.objects.filter(_summaries_of(thing))
    judgments = work.filter(STARTED).count()
    if isinstance(thing, Topic):
        pyramids = Pyramid.objects.filter(case__document_set__topic=thing)
    else:
        pyramids = Pyramid.objects.filter(case__in=summaries.filter(is_model=True).values("case"))
    built = pyramids.values("case").distinct().count()
    judged = bool(judgments or built)
    refusal = ""
    if judged and isinstance(thing, Summary):
        refusal = "Judgments depend on this summary. Archive its peer or its topic instead."
    unstarted = work.exclude(STARTED).count()
    return Removal(
        judged and not refusal, refusal, summaries.count(), judgments, unstarted, built, 0
    )


@transaction.atomic
def remove(thing: Material) -> Removal:
    """Delete it or, if it has been worked on, archive it with its assignments."""
    _lock(thing)
    removal = consequences(thing)
    if removal.refusal:
        raise InputError(removal.refusal)
    _touch(thing)
    if isinstance(thing, Document):
        thing.delete()
    elif removal.archives and not isinstance(thing, Summary):
        _work_on(thing).filter(archived=False).update(archived=True, archived_with_material=True)
        thing.archived = True
        thing.save(update_fields=["archived"])
    else:
        _work_on(thing).delete()
        thing.delete()
    return removal


@transaction.atomic
def bring_back(thing: Topic | Peer) -> None:
    _lock(thing)
    thing.archived = False
    thing.save(update_fields=["archived"])
    work = _work_on(thing).filter(archived_with_material=True, topic__archived=False)
    work = work.exclude(summary__peer__archived=True).exclude(model__peer__archived=True)
    live = Assignment.objects.filter(archived=False, item__in=work.values("item"))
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
    _touch(thing)
    queue.open_ready(thing.campaign)


def _summaries_of(thing: Topic | Peer | Summary) -> Q:
    if isinstance(thing, Topic):
        return Q(case__document_set__topic=thing)
    return Q(peer=thing) if isinstance(thing, Peer) else Q(pk=thing.pk)


def _work_on(thing: Topic | Peer | Summary) -> Assignments:
    if isinstance(thing, Topic):
        return Assignment.objects.filter(topic=thing)
    summaries = Summary.objects.filter(_summaries_of(thing))
    return Assignment.objects.filter(Q(summary__in=summaries) | Q(model__in=summaries))


def _lock(thing: Material) -> None:
    if isinstance(thing, Topic):
        saving.lock_topics(thing.pk)
    elif isinstance(thing, Summary):
        saving.lock_topics(thing.case.document_set.topic_id)
    elif isinstance(thing, Peer):
        lock_campaign(thing.campaign)


def _touch(thing: Material) -> None:
    if isinstance(thing, Document):
        Case.touch(document_set__in=thing.sets.all())
    elif isinstance(thing, Topic):
        Case.touch(document_set__topic=thing)
    else:
        Case.touch(pk__in=Summary.objects.filter(_summaries_of(thing)).values("case"))

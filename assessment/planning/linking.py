"""Saying who an assessor is that only files name, such as the author of model summary A."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from assessment.accounts.models import Person
from assessment.campaigns import members
from assessment.campaigns.locks import lock_campaign
from assessment.campaigns.models import Campaign, Case, Membership, Role
from assessment.judging.assignments import withdraw_for_good
from assessment.judging.models import STARTED, live_assignments
from assessment.planning import staff
from scoring.errors import InputError


def stand_ins(campaign: Campaign) -> QuerySet[Membership]:
    """The assessors who have no account."""
    named = campaign.memberships.filter(role=Role.ASSESSOR, person__email=None)
    return named.select_related("person").order_by("person__name", "pk")


def candidates(campaign: Campaign) -> QuerySet[Person]:
    """Those who can judge, and whom no file has a name for yet."""
    named = campaign.memberships.exclude(code="").values("person")
    return staff.possible_judges(campaign).exclude(pk__in=named)


@transaction.atomic
def link(stand_in: Membership, person: Person) -> None:
    """The person becomes the author of the stand-in's models, topics and judgments."""
    campaign, former = stand_in.campaign, stand_in.person
    lock_campaign(campaign)
    if not stand_ins(campaign).filter(pk=stand_in.pk).exists():
        raise InputError(f"{former} has an account already.")
    if not candidates(campaign).filter(pk=person.pk).exists():
        raise InputError(f"{person} cannot judge here, or is linked to another assessor already.")
    _take_over_work(campaign, former, person)
    campaign.peers.filter(author=former).update(author=person)
    campaign.topics.filter(developer=former).update(developer=person)
    campaign.topics.filter(assessor=former).update(assessor=person)
    own = campaign.memberships.filter(person=person, role=Role.ASSESSOR).first()
    own = own or members.grant(campaign, person, Role.ASSESSOR)
    own.conflicts.add(*stand_in.conflicts.all())
    stand_in.delete()
    own.code = stand_in.code
    own.save(update_fields=["code"])


def _take_over_work(campaign: Campaign, former: Person, person: Person) -> None:
    work = live_assignments().filter(campaign=campaign)
    theirs = work.filter(assessor=former, item=OuterRef("item"), purpose=OuterRef("purpose"))
    doubled = work.filter(Exists(theirs), assessor=person)
    if doubled.filter(STARTED).exists():
        raise InputError(
            f"{former} and {person} have both worked on the same item, so they count as two people."
        )
    withdraw_for_good(doubled)
    moving = campaign.assignments.filter(assessor=former)
    Case.touch(pk__in=moving.values("case"))
    moving.update(assessor=person)

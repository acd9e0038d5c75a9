"""Expiring links that each let one person into a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from assessment.accounts import mail
from assessment.accounts.models import Person, digest
from assessment.accounts.people import confirm_address, create_person
from assessment.campaigns.access import Access
from assessment.campaigns.locks import lock_settings
from assessment.campaigns.members import check_team, grant, team_named
from assessment.campaigns.models import Campaign, Invitation, Membership, Role
from scoring.errors import InputError

DAYS = 14
MOST_DAYS = 90
MOST_AT_ONCE = 200
SPENT = "This invitation has been used, withdrawn or has expired. Ask the organizer for a new one."


@dataclass(frozen=True)
class Invitee:
    email: str = ""
    team: str = ""
    """By name; a new name makes a new team."""


@dataclass(frozen=True)
class Issued:
    invitation: Invitation
    link: str
    mailed: bool


def invite(
    access: Access, site: str, role: str, invitees: Sequence[Invitee], days: int = DAYS
) -> list[Issued]:
    """A new invitation replaces an open one to the same address in the same role."""
    if not 1 <= len(invitees) <= MOST_AT_ONCE:
        raise InputError(f"Invite from 1 to {MOST_AT_ONCE} people at once.")
    campaign = access.campaign
    if campaign.archived:
        raise InputError("This campaign is archived, so nobody can join it.")
    links: list[tuple[Invitation, str]] = []
    with transaction.atomic():
        lock_settings(campaign)
        invited = set()
        for invitee in invitees:
            team = team_named(campaign, invitee.team) if invitee.team else None
            check_team(role, team)
            if email := invitee.email.lower():
                if email in invited:
                    raise InputError(f"{email} is in the list twice.")
                invited.add(email)
            invitation = Invitation(
                campaign=campaign,
                role=role,
                team=team,
                email=email,
                made_by=access.person,
                expires_at=timezone.now() + timedelta(days=days),
            )
            links.append((invitation, site + reverse("invitation", args=[invitation.issue()])))
        earlier = unused(campaign).filter(role=role, email__in=invited)
        earlier.filter(pk__lt=links[0][0].pk).delete()
    letters = [
        mail.letter(it.email, "campaigns/invitation_mail.txt", invitation=it, link=link)
        for it, link in links
        if it.email
    ]
    reached = mail.send(letters)
    return [Issued(invitation, link, invitation.email in reached) for invitation, link in links]


def renew(access: Access, site: str, invitation: Invitation) -> Issued:
    """Links are not stored, so a lost one is replaced."""
    invitee = Invitee(invitation.email, invitation.team.name if invitation.team else "")
    [issued] = invite(access, site, invitation.role, [invitee])
    invitation.delete()
    return issued


def unused(campaign: Campaign) -> QuerySet[Invitation]:
    return campaign.invitations.filter(used_at=None).select_related("team").order_by("-pk")


def usable(secret: str) -> Invitation | None:
    return Invitation.objects.filter(
        digest=digest(secret), used_at=None, expires_at__gt=timezone.now(), campaign__archived=False
    ).first()


def why_not_for(invitation: Invitation, person: Person) -> str:
    if invitation.email and invitation.email != person.email:
        return f"This invitation is for {invitation.email}, not for {person.email}."
    held = person.memberships.filter(campaign=invitation.campaign, role=invitation.role).first()
    if held and held.active and held.team != invitation.team:
        return f"You are in the team {held.team} already. An organizer can move you."
    if held and held.active and not invitation.email:
        return "You have this role already, so the link is kept for someone else."
    if held and not held.active and not invitation.email:
        return "Your access to this campaign was withdrawn. An organizer can restore it."
    return ""


@transaction.atomic
def accept(invitation: Invitation, person: Person) -> Membership:
    if reason := why_not_for(invitation, person):
        raise InputError(reason)
    # Of two requests with one link, only one finds it unused.
    if not Invitation.objects.filter(pk=invitation.pk, used_at=None).update(used_at=timezone.now()):
        raise InputError(SPENT)
    # Whoever made the link has seen it, so only the owner's proves anything.
    if invitation.email and invitation.made_by and invitation.made_by.is_owner:
        confirm_address(person)
    return grant(invitation.campaign, person, Role(invitation.role), invitation.team)


@transaction.atomic
def accept_as_newcomer(invitation: Invitation, name: str, email: str, password: str) -> Membership:
    return accept(invitation, create_person(name, email, password))

"""Getting back into an account whose password is lost."""

from datetime import timedelta

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from assessment.accounts import mail
from assessment.accounts.models import Person, ResetLink, digest
from assessment.accounts.people import confirm_address, set_password
from scoring.errors import InputError

LIFETIME = timedelta(hours=24)
PAUSE_BETWEEN_MAILS = timedelta(minutes=5)
SPENT = "This link has been used or has expired. Ask for a new one."


def why_not_reset(helper: Person, person: Person) -> str:
    """Whoever holds a link can take the account, so it must open no door that they lack."""
    if not person.email:
        return "This assessor is only named in imported files, and has no account."
    if helper == person:
        return "Change your own password on your account page."
    if helper.is_owner:
        return ""
    organized = helper.memberships.filter(role="organizer", active=True).values("campaign")
    if person.is_owner or person.memberships.exclude(campaign__in=organized).exists():
        return (
            "This account reaches beyond the campaigns that you organize, "
            "so only the server's owner can make a reset link for it."
        )
    return ""


def new_reset_link(site: str, person: Person, helper: Person | None = None) -> str:
    if helper and (reason := why_not_reset(helper, person)):
        raise InputError(reason)
    return _address(site, ResetLink(person=person, made_by=helper))


def _address(site: str, link: ResetLink) -> str:
    return site + reverse("reset", args=[link.issue()])


def mail_reset_link(site: str, email: str) -> None:
    """Says nothing of whether the address has an account."""
    if not settings.SENDS_MAIL:
        raise InputError("This server sends no mail. Ask an organizer for a reset link.")
    person = Person.objects.filter(email=email.lower()).first()
    lately = timezone.now() - PAUSE_BETWEEN_MAILS
    if person and not person.reset_links.filter(made_by=None, created_at__gt=lately).exists():
        link = ResetLink(person=person)
        address = _address(site, link)
        if not mail.send([mail.letter(email.lower(), "accounts/reset_mail.txt", link=address)]):
            # Else the next try would count as too soon.
            link.delete()


def usable_link(secret: str) -> ResetLink | None:
    fresh = ResetLink.objects.filter(created_at__gt=timezone.now() - LIFETIME)
    link = fresh.filter(digest=digest(secret)).first()
    # Since it was made, the person may have joined another campaign, or its maker left this one.
    if link and link.made_by and why_not_reset(link.made_by, link.person):
        return None
    return link


@transaction.atomic
def reset_password(secret: str, password: str) -> Person:
    link = usable_link(secret)
    if link is None or not link.delete()[0]:
        raise InputError(SPENT)
    set_password(link.person, password)
    # An organizer could have used their link themselves.
    confirm_address(link.person, link.made_by is None or link.made_by.is_owner)
    lift_lockout(username=link.person.email)
    return link.person

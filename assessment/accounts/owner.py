"""The server's first person."""

from django.db import transaction
from django.db.models import QuerySet

from assessment.accounts.models import OwnerLink, Person, digest
from assessment.accounts.people import create_person
from scoring.errors import InputError

SPENT = "This link has been used, or is not one that this server printed."


def has_owner() -> bool:
    return Person.objects.filter(is_owner=True).exists()


def new_owner_secret() -> str | None:
    """None if the server has its owner. Earlier secrets stay good: several servers may start."""
    return None if has_owner() else OwnerLink().issue()


def owner_link(secret: str) -> QuerySet[OwnerLink]:
    return OwnerLink.objects.filter(digest=digest(secret))


@transaction.atomic
def create_owner(secret: str, name: str, email: str, password: str) -> Person:
    # Of two requests, only one deletes the links.
    if not (owner_link(secret).exists() and OwnerLink.objects.all().delete()[0]) or has_owner():
        raise InputError(SPENT)
    return create_person(name, email, password, is_owner=True)

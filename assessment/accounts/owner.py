"""The server's first person."""

from django.db import transaction
from django.db.models import QuerySet

from assessment.accounts.models import OwnerLink, Person, digest
from assessment.accounts.people import create_person
from scoring.errors import InputError

SPENT = "This link has been used, or the server was started again and printed a new one."


def has_owner() -> bool:
    return Person.objects.filter(is_owner=True).exists()


def new_owner_secret() -> str | None:
    """A secret that replaces any earlier one, or None if the server has its owner."""
    OwnerLink.objects.all().delete()
    return None if has_owner() else OwnerLink().issue()


def owner_link(secret: str) -> QuerySet[OwnerLink]:
    return OwnerLink.objects.filter(digest=digest(secret))


@transaction.atomic
def create_owner(secret: str, name: str, email: str, password: str) -> Person:
    # Of two requests with one link, only one deletes it.
    if not owner_link(secret).delete()[0]:
        raise InputError(SPENT)
    return create_person(name, email, password, is_owner=True)

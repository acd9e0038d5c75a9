"""The server's first person."""

from assessment.accounts.models import OwnerLink, Person


def new_owner_secret() -> str | None:
    """A secret that replaces any earlier one, or None if the server has its owner."""
    OwnerLink.objects.all().delete()
    return None if Person.objects.filter(is_owner=True).exists() else OwnerLink().issue()

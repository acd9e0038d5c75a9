"""mastaba confirm ADDRESS..."""

from argparse import ArgumentParser
from typing import Any

from assessment.accounts.models import Person
from assessment.accounts.people import confirm_address
from assessment.config.commands import DatabaseCommand
from scoring.errors import InputError


class Command(DatabaseCommand):
    help = "Say that these accounts are held by the owners of their email addresses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addresses", nargs="+", metavar="ADDRESS")

    def handle(self, *_: Any, addresses: list[str], **options: Any) -> None:
        wanted = {address.lower() for address in addresses}
        people = Person.objects.filter(email__in=wanted)
        if unknown := wanted - {person.email for person in people}:
            raise InputError(f"There is no account for {', '.join(sorted(unknown))}.")
        for person in people:
            confirm_address(person)

"""mastaba recover"""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from assessment.accounts.models import Person
from assessment.accounts.recovery import new_reset_link
from assessment.config.commands import DatabaseCommand
from scoring.errors import InputError


class Command(DatabaseCommand):
    help = "Print a link that sets a new password for the owner, or for another account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", nargs="?", help="the account, if not the owner's")
        parser.add_argument("--port", type=int, default=8000, help="as given to `serve`")

    def handle(self, *_: Any, email: str | None, port: int, **options: Any) -> None:
        which = {"email": email.lower()} if email else {"is_owner": True}
        person = Person.objects.filter(**which).first()
        if person is None:
            raise InputError(
                f"No account has the address {email}."
                if email
                else "This server has no owner yet. `mastaba serve` prints a link that creates one."
            )
        self.stderr.write(f"For {person.email}; it works once, within 24 hours:", str)
        self.stdout.write(new_reset_link(settings.PUBLIC_URL or f"http://127.0.0.1:{port}", person))

"""The base of every command that uses the database."""

from typing import Any

from django.core.management import BaseCommand

from assessment.config.migrating import migrate
from assessment.config.outages import damaged, in_one_line, outage
from scoring.errors import InputError


class DatabaseCommand(BaseCommand):
    """Brings the database up to date first, so that nobody has to know about migrations."""

    requires_system_checks = []
    migrates_first = True

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            if self.migrates_first:
                migrate()
            return super().execute(*arguments, **options)
        except Exception as error:
            if outage(error):
                raise InputError(in_one_line(error)) from None
            if damaged(error.__cause__):
                cure = "`mastaba restore` brings back a backup"
                raise InputError(f"The database is damaged: {error}. {cure}.") from None
            raise

"""The base of every command that uses the database."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from assessment.config.migrating import migrate
from assessment.config.outages import damaged, in_one_line, outage
from scoring.errors import InputError
from scoring.terms import using


def end_frozen_transactions(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """A process that is suspended, or cut off, in a transaction would keep its locks for good."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            longest = f"{3 * settings.JOB_LEASE_SECONDS}s"
            cursor.execute("SET idle_in_transaction_session_timeout = %s", [longest])


def tune_planner(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL takes longer to compile a count over a large campaign than to make it. And it
    would plan a cursor for its first rows, by a pass over the whole table for each batch. A
    parallel query costs more in all, and takes every core from the saves."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off; SET cursor_tuple_fraction = 1")
            cursor.execute("SET max_parallel_workers_per_gather = 0")


class DatabaseCommand(BaseCommand):
    """Brings the database up to date first, so that nobody has to know about migrations."""

    requires_system_checks = []
    migrates_first = True

    def execute(self, *arguments: Any, **options: Any) -> Any:
        connection_created.connect(end_frozen_transactions)
        connection_created.connect(tune_planner)
        try:
            if self.migrates_first:
                migrate()
            # So that the terms of the campaign that it names end with it.
            with using(True):
                return super().execute(*arguments, **options)
        except Exception as error:
            if outage(error):
                raise InputError(in_one_line(error)) from None
            if damaged(error.__cause__):
                cure = "`mastaba restore` brings back a backup"
                raise InputError(f"The database is damaged: {error}. {cure}.") from None
            raise

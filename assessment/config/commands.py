"""The base of every command that uses the database."""

from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class DatabaseCommand(BaseCommand):
    """Brings the database up to date first, so that nobody has to know about migrations."""

    requires_system_checks = []

    def execute(self, *arguments: Any, **options: Any) -> Any:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        return super().execute(*arguments, **options)

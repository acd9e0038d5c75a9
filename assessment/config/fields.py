"""Model fields that behave alike on both databases."""

from typing import Any

from django.db import models


class CodeField(models.CharField[str, str]):
    """Sorts by code points, as Python and SQLite do, whatever PostgreSQL's locale.

    The order of ids decides which document a baseline copies, and what a seeded draw picks.
    """

    def db_parameters(self, connection: Any) -> Any:
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}

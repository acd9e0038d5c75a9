"""Queries that are compiled once.

Django takes ten times as long to turn a small queryset into SQL as the database takes to answer
it. So the queries behind every save and every next item keep their SQL, and only change its values.
"""

import copy
import uuid
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet, UUIDField

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turn a function that builds a queryset into one that fetches its rows.

    Arguments are positional: model instances, integers, strings, UUIDs, or lists of those. `build`
    gets stand-ins for them, which it may only compare columns with. None and empty lists reach it
    as they are, since they change the SQL.
    """

    @lru_cache(maxsize=64)
    def compiled(*shapes: int | str | None) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        stand_ins = [_stand_in(place, shape) for place, shape in enumerate(shapes)]
        queryset = build(*stand_ins)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, parameters

    @wraps(build)
    def fetch(*arguments: Any) -> list[Row]:
        template, known, sql, parameters = compiled(*map(_shape, arguments))
        compiler = copy.copy(known)
        link = compiler.connection = connections[DEFAULT_DB_ALIAS]
        values = [p.value(arguments, link) if isinstance(p, _StandIn) else p for p in parameters]
        compiler.as_sql = lambda: (sql, values)
        queryset = template.all()
        queryset.query.get_compiler = lambda *_, **__: compiler  # type: ignore[method-assign]
        return list(queryset)

    return fetch  # type: ignore[return-value]


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


class _StandIn(Expression):
    def __init__(self, *path: int) -> None:
        super().__init__(output_field=Field())
        self.path = path

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def value(self, arguments: Any, connection: Any) -> Any:
        found = arguments
        for step in self.path:
            found = found[step]
        if isinstance(found, uuid.UUID):
            return UUIDField().get_db_prep_value(found, connection)
        return found.pk if isinstance(found, Model) else found


def _shape(argument: Any) -> int | str | None:
    if isinstance(argument, list):
        return len(argument)
    return None if argument is None else "one"


def _stand_in(place: int, shape: int | str | None) -> Any:
    if isinstance(shape, int):
        return [_StandIn(place, index) for index in range(shape)]
    return shape and _StandIn(place)

"""Queries that are compiled once.

Django takes ten times as long to turn a small queryset into SQL as the database takes to answer
it, and PostgreSQL five times as long to plan it. So the queries behind every save and every next
item keep their SQL and their plan, and only change the values.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, lru_cache, wraps
from itertools import count
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar
from uuid import UUID
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet, UUIDField
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable
from django.db.models.sql import UpdateQuery
from psycopg2.extensions import AsIs

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Update = tuple[QuerySet[Any], dict[str, Any]]
"""Some rows, and what would be passed to their `update`."""
_UUID: "UUIDField[UUID, UUID]" = UUIDField()


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turn a function that builds a queryset into one that fetches its rows.

    The rows are model instances without annotations, or those of `values_list`.

    Arguments are positional: model instances, numbers, strings, times, UUIDs, or lists of those.
    `build` gets stand-ins for them, which it may only hand to the queryset. None and empty lists
    reach it as they are, since they change the SQL.
    """

    @lru_cache(maxsize=64)
    def compiled(*shapes: int | str | None) -> _Select:
        return _Select(build(*_stand_ins(shapes)))  # type: ignore[call-arg]

    @wraps(build)
    def fetch(*arguments: Any) -> list[Row]:
        return compiled(*map(_shape, arguments)).rows(arguments)

    return fetch  # type: ignore[return-value]


def prepared_update(build: Callable[Arguments, Update]) -> Callable[Arguments, None]:
    """Like `prepared`, for an update of one table."""

    @lru_cache(maxsize=64)
    def compiled(*shapes: int | str | None) -> _Statement:
        rows, values = build(*_stand_ins(shapes))  # type: ignore[call-arg]
        query: Any = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        return _Statement(*query.get_compiler(DEFAULT_DB_ALIAS).as_sql())

    @wraps(build)
    def run(*arguments: Any) -> None:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            compiled(*map(_shape, arguments)).run(cursor, arguments)

    return run  # type: ignore[return-value]


def prepared_sql(sql: str) -> Callable[..., int]:
    """For what Django cannot say. Takes an argument for each `%s`, and counts the rows."""
    compiled = cache(lambda: _Statement(sql, _stand_ins(["one"] * sql.count("%s"))))

    def run(*arguments: Any) -> int:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            compiled().run(cursor, arguments)
            return int(cursor.rowcount)

    return run


def insert(row: Model) -> None:
    """Store a new row. It does not learn the id that the database gives it."""
    run, fields = _insertion(type(row))
    link = connections[DEFAULT_DB_ALIAS]
    run(*(field.get_db_prep_save(field.pre_save(row, True), link) for field in fields))


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


@cache
def _insertion(model: Any) -> tuple[Callable[..., int], list[Field[Any, Any]]]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns, places = ", ".join(quote(f.column) for f in fields), ", ".join(["%s"] * len(fields))
    table = quote(model._meta.db_table)
    return prepared_sql(f"INSERT INTO {table} ({columns}) VALUES ({places})"), fields


class _Statement:
    _numbers = count()

    def __init__(self, sql: str, parameters: Sequence[Any]) -> None:
        self.sql, self.parameters = sql, parameters
        self.preparation: tuple[str, list[Any]] | None = None
        self.prepared_on: WeakSet[Any] = WeakSet()
        if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
            name = f"{sql.split()[0].strip('(')}_{next(self._numbers)}"
            # Constants go into the text, so that the plan can use a partial index.
            places = map("${}".format, count(1))
            marked = [AsIs(next(places)) if isinstance(p, _StandIn) else p for p in parameters]
            self.preparation = f"PREPARE {name} AS {sql}", marked
            self.parameters = [p for p in parameters if isinstance(p, _StandIn)]
            values = ", ".join(["%s"] * len(self.parameters))
            self.sql = f"EXECUTE {name}({values})".removesuffix("()")

    def run(self, cursor: Any, arguments: Any) -> None:
        link = cursor.db
        if self.preparation and link.connection not in self.prepared_on:
            with link.wrap_database_errors:
                cursor.cursor.execute(*self.preparation)
            self.prepared_on.add(link.connection)
        values = [
            p.value(arguments, link) if isinstance(p, _StandIn) else p for p in self.parameters
        ]
        cursor.execute(self.sql, values)


class _Select:
    """Works out once what Django works out for each query: how its columns become rows."""

    def __init__(self, queryset: Any) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.statement = _Statement(*compiler.as_sql())
        columns = [column for column, *_ in compiler.select]
        self.converters = [
            (place, convert, column)
            for place, (converters, column) in compiler.get_converters(columns).items()
            for convert in converters
        ]
        self.shape: Callable[[list[Any]], Any]
        if queryset._iterable_class is ModelIterable and not compiler.annotation_col_map:
            self.shape = _Instances(compiler.klass_info, columns).of
        else:
            shapes: Any = {ValuesListIterable: tuple, FlatValuesListIterable: itemgetter(0)}
            self.shape = shapes[queryset._iterable_class]

    def rows(self, arguments: Any) -> list[Any]:
        with (link := connections[DEFAULT_DB_ALIAS]).cursor() as cursor:
            self.statement.run(cursor, arguments)
            rows = list(map(list, cursor.fetchall()))
        for row in rows:
            for place, convert, column in self.converters:
                row[place] = convert(row[place], column, link)
        return list(map(self.shape, rows))


class _Instances:
    """Makes them as unpickling does, without `__init__`, and with those of `select_related`."""

    def __init__(self, described: dict[str, Any], columns: list[Any]) -> None:
        self.model, places = described["model"], described["select_fields"]
        self.names = [columns[place].target.attname for place in places]
        self.places = slice(places[0], places[-1] + 1)
        self.key = places[self.names.index(self.model._meta.pk.attname)]
        self.related = [
            (_Instances(it, columns), it["local_setter"], it["remote_setter"])
            for it in described.get("related_klass_infos", [])
        ]

    def of(self, row: list[Any]) -> Model | None:
        if row[self.key] is None:
            return None
        made: Model = object.__new__(self.model)
        made.__dict__.update(zip(self.names, row[self.places], strict=True))
        made._state = ModelState()
        made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
        for instances, attach, attach_back in self.related:
            attach(made, other := instances.of(row))
            if other:
                attach_back(other, made)
        return made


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
        if isinstance(found, UUID):
            return _UUID.get_db_prep_value(found, connection)
        if isinstance(found, datetime):
            return connection.ops.adapt_datetimefield_value(found)
        return found.pk if isinstance(found, Model) else found


def _shape(argument: Any) -> int | str | None:
    if isinstance(argument, list):
        return len(argument)
    return None if argument is None else "one"


def _stand_ins(shapes: Sequence[int | str | None]) -> list[Any]:
    return [
        [_StandIn(place, index) for index in range(shape)]
        if isinstance(shape, int)
        else shape and _StandIn(place)
        for place, shape in enumerate(shapes)
    ]

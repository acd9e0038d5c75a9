"""What an import notes so that it can be undone. Its new rows need no note: they have its batch.

These shapes are stored, so they may only gain fields that have a default.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar

import msgspec
from django.apps import apps
from django.db.models import Model
from msgspec import Struct

from assessment.campaigns.models import Batch, Document, Peer, Summary, Topic, Trace
from assessment.config.rows import in_groups

Shape = TypeVar("Shape", bound=Struct)
Entry = tuple[Any, ...]
"""An outside score: its metric, followed by its entry in `ScoreSheet.values`."""

EDITABLE: dict[type[Model], tuple[str, ...]] = {
    Topic: ("code", "title", "narrative", "attributes"),
    Document: ("code", "headline", "date", "text"),
    Peer: ("code", "name", "kind", "priority", "team_id", "attributes"),
    Summary: ("submitted_text", "is_model", "units"),
}
"""What a person can correct by hand."""


class Former(Struct, array_like=True):
    """A row that was there before, and that the import changed or dropped."""

    table: str
    pk: int
    values: dict[str, Any]
    left: int = 0
    """The `digest` of those fields as the import left them."""

    @property
    def model(self) -> Any:
        return apps.get_model(self.table)


class Record(Struct):
    at: datetime
    made_campaign: bool
    protocol_before: dict[str, Any]
    protocol_after: dict[str, Any]
    implied_before: dict[str, Any] | None
    people: list[int]
    """Those who go with it, unless something else names them by then."""
    edited: list[Former]
    dropped: list[Former]
    withdrawn: list[int]
    """The planned assignments that gave way."""
    links: list[int]
    """Those of documents to sets that were there before."""
    informed: list[int]
    """The earlier topics whose documents it changed."""
    last_ids: dict[str, int]
    """By table. A row with a higher id came later."""

    def last_id(self, model: type[Model]) -> int:
        return self.last_ids[model._meta.label_lower]

    def edits_of(self, model: type[Model]) -> list[Former]:
        return [it for it in self.edited if it.table == model._meta.label_lower]


class Digests(Struct):
    """Of the `EDITABLE` fields of some new rows, by id."""

    table: str
    rows: dict[int, int]


class Scores(Struct):
    """How the outside scores of an earlier case changed."""

    case: int
    added: list[Entry]
    removed: list[Entry]

    def keys(self) -> set[tuple[Any, ...]]:
        """Each case, metric and peer."""
        return {(self.case, *entry[:2]) for entry in (*self.added, *self.removed)}


def digest(values: Iterable[object]) -> int:
    return zlib.crc32(msgspec.json.encode(list(values), order="sorted"))


def entries_of(values: dict[str, list[list[Any]]]) -> set[Entry]:
    return {(metric, *entry) for metric, entries in values.items() for entry in entries}


def stored_values(
    model: type[Model], ids: Iterable[int], names: Collection[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    for some in in_groups(ids):
        for pk, *values in model._base_manager.filter(pk__in=some).values_list("pk", *names):
            yield pk, dict(zip(names, values, strict=True))


def trace(batch: Batch, piece: Struct) -> Trace:
    return Trace(batch=batch, shape=type(piece).__name__, data=msgspec.json.encode(piece))


def pieces(batch: Batch, shape: type[Shape]) -> Iterator[Shape]:
    stored = batch.traces.filter(shape=shape.__name__).values_list("data", flat=True)
    return (msgspec.json.decode(data, type=shape) for data in stored)


def record_of(batch: Batch) -> Record | None:
    return next(pieces(batch, Record), None)


def rewrite(batch: Batch, record: Record) -> None:
    batch.traces.filter(shape=Record.__name__).update(data=msgspec.json.encode(record))

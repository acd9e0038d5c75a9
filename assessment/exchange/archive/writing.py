"""Writing a campaign's archive. The caller reads it within one snapshot."""

import zlib
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import JSONField, Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from assessment.accounts.models import Person
from assessment.campaigns.contents import UPLOADED
from assessment.campaigns.models import Batch, Campaign
from assessment.config.rows import in_groups
from assessment.exchange import schema
from assessment.exchange.archive import layout
from assessment.results.models import Release, ScoreSheet

_GZIP = 16 + zlib.MAX_WBITS
_ONLY: dict[type[Model], Q] = {
    Batch: Q(published=True),
    Release: Q(number__isnull=False, made_at__isnull=False),
    # All other scores are computed again, from the judgments and texts.
    ScoreSheet: Q(scorer=UPLOADED),
}


def archive(campaign: Campaign) -> Iterator[bytes]:
    packer, encoder = zlib.compressobj(1, wbits=_GZIP), msgspec.json.Encoder()
    for lines in in_groups(_lines(campaign), 200):
        if data := packer.compress(encoder.encode_lines(lines)):
            yield data
    yield packer.flush()


def _lines(campaign: Campaign) -> Iterator[object]:
    yield layout.Header(layout.FORMAT, layout.VERSION)
    models = layout.archived_models()
    written: dict[Any, set[int | None]] = {
        field.related_model: {None} for model in models for field in schema.references(model)
    }
    for model in models:
        fields = layout.columns(model)
        yield layout.Heading(model._meta.label_lower, [field.attname for field in fields])
        links = [(at, written[f.related_model]) for at, f in enumerate(fields) if f.is_relation]
        json_places = [at for at, field in enumerate(fields) if isinstance(field, JSONField)]
        selected = [
            Cast(f.name, TextField()) if isinstance(f, JSONField) else f.attname for f in fields
        ]
        key = fields.index(model._meta.pk)
        for values in _rows(model, campaign).order_by("pk").values_list(*selected).iterator(200):
            # Whatever hangs on a row that was left out, such as an unpublished batch, goes too.
            if all(values[at] in known for at, known in links):
                if model in written:
                    written[model].add(values[key])
                row = list(values)
                for at in json_places:
                    row[at] = row[at] and msgspec.Raw(row[at])
                yield row


def _rows(model: type[Model], campaign: Campaign) -> QuerySet[Any]:
    if model is Person:
        return Person.objects.filter(pk__in=_people(campaign))
    return schema.rows_of(model, campaign).filter(_ONLY.get(model, Q()))


def _people(campaign: Campaign) -> set[int]:
    return {
        pk
        for model in layout.archived_models()
        for field in schema.references(model)
        if field.related_model is Person
        for pk in schema.rows_of(model, campaign).values_list(field.attname, flat=True).distinct()
        if pk
    }

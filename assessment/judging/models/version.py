"""A judgment as it is stored and sent: a map from keys such as `answer:focus` to small values."""

from typing import Any

import msgspec
from django.db import models

Entries = dict[str, Any]
"""In a change, None removes an entry."""


class Version(msgspec.Struct, frozen=True):
    entries: Entries = {}
    basis: dict[str, Any] = {}
    """What its kind of task keeps of the material that the entries refer to."""

    def changed(self, entries: Entries) -> "Version":
        kept = {key: value for key, value in (self.entries | entries).items() if value is not None}
        return Version(kept, self.basis)


def difference(old: Entries, new: Entries) -> Entries:
    """The change that turns `old` into `new`."""
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


class VersionField(models.JSONField[Version | None, Version | None]):
    _decoder = msgspec.json.Decoder(Version)

    def from_db_value(self, value: str | None, *_: object) -> Version | None:
        return None if value is None else self._decoder.decode(value)

    def get_prep_value(self, value: Any) -> Any:
        return msgspec.to_builtins(value) if isinstance(value, Version) else value

"""What the kinds of task declare: all that is in `PROVIDES`, in the `kind.py` of an app."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, TypeVar

from django.apps import apps
from django.utils.module_loading import module_has_submodule

Piece = TypeVar("Piece")


class Provided(Mapping[str, Piece]):
    """The declared pieces of one class, and then the caller's own, by their `name`."""

    def __init__(self, base: Any, *own: Piece) -> None:
        self._base, self._own = base, own
        self._pieces: dict[str, Piece] = {}
        self._apps: object = None

    def _loaded(self) -> dict[str, Piece]:
        # Late, since kinds import the layers that ask for them.
        if self._apps is not apps.app_configs:
            kinds = [a for a in apps.get_app_configs() if module_has_submodule(a.module, "kind")]
            declared = [p for app in kinds for p in import_module(f"{app.name}.kind").PROVIDES]
            pieces = [piece for piece in [*declared, *self._own] if isinstance(piece, self._base)]
            self._pieces, self._apps = {piece.name: piece for piece in pieces}, apps.app_configs
        return self._pieces

    def __getitem__(self, name: str) -> Piece:
        return self._loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())

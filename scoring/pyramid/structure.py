"""Pyramids and peer annotations as plain data.

Offsets count code points from zero, end exclusive, in the one text that a part lies in.
"""

from dataclasses import dataclass

UNMATCHED = 0
"""The uid that collects a peer's text that matches no SCU."""


@dataclass(frozen=True, slots=True)
class Model:
    author: str
    text: str


@dataclass(frozen=True, slots=True)
class Part:
    start: int
    end: int
    model: int = 0
    """Index into `Pyramid.models`; unused in a peer. A few real contributors span two models."""


@dataclass(frozen=True, slots=True)
class Contributor:
    parts: tuple[Part, ...]
    comment: str = ""

    @property
    def model(self) -> int:
        return self.parts[0].model


@dataclass(frozen=True, slots=True)
class SCU:
    """A Summary Content Unit: one piece of content, with the places where models express it."""

    uid: int
    label: str
    contributors: tuple[Contributor, ...]
    comment: str = ""

    @property
    def weight(self) -> int:
        return len(self.contributors)


@dataclass(frozen=True, slots=True)
class Pyramid:
    models: tuple[Model, ...]
    scus: tuple[SCU, ...]


@dataclass(frozen=True, slots=True)
class Match:
    """The places where a peer expresses one SCU. Those beyond the first are repeats."""

    uid: int
    contributors: tuple[Contributor, ...]
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Annotation:
    """A peer's text with its matches against a pyramid."""

    text: str
    matches: tuple[Match, ...]

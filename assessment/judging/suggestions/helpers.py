"""What a kind of task declares if it has suggestions."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rest_framework.fields import Field, ListField

from assessment.config.registry import Provided
from assessment.judging.models import Assignment
from scoring.pyramid.structure import Part

Offer = dict[str, Any]


class Source(NamedTuple):
    """A kind of suggestion."""

    name: str
    title: str
    meaning: str
    choose_one: bool = False
    """Whether it is a list from which one is to be chosen, and so counts as one suggestion."""


class Helper(NamedTuple):
    name: str
    """Its task's."""
    suggest: Callable[[Assignment, tuple[Part, ...]], Offer]
    """For the whole assignment, or for a selection. Nothing in the offer may identify a peer."""
    fields: Mapping[str, "Field[Any, Any, Any, Any]"]
    """Of the offer, for the API's schema."""


SOURCES: Provided[Source] = Provided(Source)
HELPERS: Provided[Helper] = Provided(Helper)


def listed(child: "type[Field[Any, Any, Any, Any]]", help_text: str) -> ListField:
    return ListField(child=child(), required=False, help_text=help_text)

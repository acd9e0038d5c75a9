"""What was in view for a decision, as `Change.shown` holds it, and the counts kept of that."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from django.db.models import F, IntegerField
from django.db.models.functions import Cast

from assessment.accounts.models import Person
from assessment.config.prepared import Update, prepared_update
from assessment.judging.models import Assignment, SuggestionTally
from assessment.judging.suggestions.helpers import SOURCES
from scoring.errors import InputError

Numbers = Annotated[
    list[Annotated[int, msgspec.Meta(ge=0, lt=10**9)]], msgspec.Meta(max_length=999)
]


class Shown(msgspec.Struct, forbid_unknown_fields=True):
    source: str
    offered: Numbers
    taken: Numbers

    def __post_init__(self) -> None:
        if self.source not in SOURCES:
            raise ValueError(f"there is no source {self.source!r}")
        if not self.offered or Counter(self.taken) - Counter(self.offered):
            raise ValueError("something must be offered, and only that can be taken")


def checked(shown: Sequence[Any]) -> list[Shown]:
    try:
        return msgspec.convert(shown, list[Shown])
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"The record of what was shown is not valid: {error}") from None


def tally(assignment: Assignment, person: Person, shown: list[Shown]) -> None:
    offered: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    for each in shown:
        most = 1 if SOURCES[each.source].choose_one else len(each.offered)
        offered[each.source] += most
        taken[each.source] += min(most, len(each.taken))
    # In one order, so that two saves of one person cannot wait for each other.
    sources = sorted(offered)
    rows = [
        SuggestionTally(campaign_id=assignment.campaign_id, assessor=person, source=source)
        for source in sources
    ]
    SuggestionTally.objects.bulk_create(rows, ignore_conflicts=True)
    for source in sources:
        _add(assignment.campaign_id, person, source, offered[source], taken[source])


@prepared_update
def _add(campaign: int, person: Person, source: str, offered: Any, taken: Any) -> Update:
    row = SuggestionTally.objects.filter(campaign=campaign, assessor=person, source=source)
    return row, {
        "offered": F("offered") + Cast(offered, IntegerField()),
        "taken": F("taken") + Cast(taken, IntegerField()),
    }

"""Hidden repeats: some items come to their assessor again, a good way after the first time."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from assessment.campaigns.models import Campaign, Topic
from assessment.judging.models import Assignment, Purpose
from assessment.judging.tasks.base import live_assignments
from assessment.planning.needs import JUDGING, lot

GAP = 10
"""The least number of items between the two, where the assessor has that many."""
_COPIED = ("item", "slot", "topic_id", "case_id", "summary_id", "model_id", "assessor_id", "kind")


def missing_repeats(
    campaign: Campaign, topics: QuerySet[Topic], people: list[int]
) -> Iterator[Assignment]:
    share = campaign.protocol.repeats
    judging = live_assignments().filter(topic__in=topics, kind__in=JUDGING)
    lines = set(judging.values_list("assessor", "kind").distinct()) if share else set()
    for person, kind in lines:
        if person in people:
            work = judging.filter(assessor=person, kind=kind)
            originals = work.filter(purpose=Purpose.REGULAR).order_by("position")
            repeated = set(work.filter(purpose=Purpose.REPEAT).values_list("item", flat=True))
            line: list[Any] = list(originals.values(*_COPIED, "position"))
            wanted = max(round(share * len(line)) - len(repeated), 0)
            for first, after in _places(line, repeated)[:wanted]:
                # A longer position sorts straight after the one that it starts with.
                fields = line[first] | {"position": line[after]["position"] + "5"}
                yield Assignment(campaign=campaign, purpose=Purpose.REPEAT, **fields)


def _places(line: list[Any], repeated: set[str]) -> list[tuple[int, int]]:
    """(The original, the item that its repeat follows), the least noticeable first."""
    places = []
    for first, original in enumerate(line):
        if original["item"] not in repeated:
            drawn = lot("repeat", original["item"])
            after = min(first + GAP + drawn[-1] % GAP, len(line) - 1)
            out_of_place = line[after]["case_id"] != original["case_id"]
            places.append((max(GAP - (after - first), 0), out_of_place, drawn, first, after))
    return [(first, after) for *_, first, after in sorted(places)]

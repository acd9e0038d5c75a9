"""Hidden repeats: some items come to their assessor again, a good way after the first time."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from assessment.campaigns.models import Campaign, Topic
from assessment.judging.assignments import Position, another_of
from assessment.judging.models import STARTED, Assignment, Purpose, live_assignments
from assessment.judging.task import shared_kinds
from assessment.planning.needs import lot

GAP = 10
"""The least number of items between the two, where the assessor has that many."""


def missing_repeats(
    campaign: Campaign, topics: QuerySet[Topic], people: list[int]
) -> Iterator[Assignment]:
    share = campaign.protocol.repeats
    judging = live_assignments().filter(topic__in=topics, kind__in=shared_kinds())
    lines = set(judging.values_list("assessor", "kind").distinct()) if share else set()
    for person, kind in lines:
        if person in people:
            work = judging.filter(assessor=person, kind=kind)
            # An item on loan that is not begun may yet go back to the queue.
            originals = work.filter(STARTED | Q(taken_at=None), purpose=Purpose.REGULAR)
            repeated = set(work.filter(purpose=Purpose.REPEAT).values_list("item", flat=True))
            line = list(originals.order_by("position").defer("finished", "draft"))
            wanted = max(round(share * len(line)) - len(repeated), 0)
            for first, after in _places(line, repeated)[:wanted]:
                original, place = line[first], Position.read(line[after].position)
                position = str(place._replace(lot=place.lot + 1 + first))
                same = {"slot": original.slot, "assessor_id": person, "unasked": original.unasked}
                yield another_of(original, purpose=Purpose.REPEAT, position=position, **same)


def _places(line: list[Assignment], repeated: set[str]) -> list[tuple[int, int]]:
    """(The original, the item that its repeat follows), the least noticeable first."""
    places = []
    for first, original in enumerate(line):
        if original.item not in repeated:
            drawn = lot("repeat", original.item)
            after = min(first + GAP + drawn[-1] % GAP, len(line) - 1)
            out_of_place = line[after].case_id != original.case_id
            places.append((max(GAP - (after - first), 0), out_of_place, drawn, first, after))
    return [(first, after) for *_, first, after in sorted(places)]

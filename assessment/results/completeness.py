"""How much judging is left, and which scores are provisional for that."""

from collections.abc import Iterable

from django.db.models import Count

from assessment.campaigns.models import Campaign
from assessment.judging.models import Purpose, Status
from assessment.judging.tasks.base import Assignments, live_assignments
from assessment.planning import gaps
from assessment.planning.phrases import tasks
from assessment.results.scorers import SCORERS


def _unfinished(campaign: Campaign) -> Assignments:
    work = live_assignments().filter(campaign=campaign, status__in=(Status.WAITING, Status.OPEN))
    return work.exclude(purpose=Purpose.REPEAT).order_by()


def unfinished_kinds(campaign: Campaign) -> list[str]:
    """Of the assigned work only, which is quick to find."""
    return sorted(_unfinished(campaign).values_list("kind", flat=True).distinct())


def scorers_awaiting(kinds: Iterable[str]) -> set[str]:
    left = set(kinds)
    return {name for name, scorer in SCORERS.items() if not left.isdisjoint(scorer.awaits)}


class Unjudged:
    """Assigned work that is not done, and work that the protocol asks for but nobody has."""

    def __init__(self, campaign: Campaign) -> None:
        self.unfinished = dict(_unfinished(campaign).values_list("kind").annotate(Count("pk")))
        self.unassigned = gaps.unassigned(campaign)

    @property
    def scorers(self) -> set[str]:
        return scorers_awaiting([*self.unfinished, *self.unassigned])

    @property
    def sentences(self) -> list[str]:
        states = {"Not finished": self.unfinished, "Not assigned": self.unassigned}
        return [f"{state}: {tasks(counts)}." for state, counts in states.items() if counts]

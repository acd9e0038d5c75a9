"""How much judging is left, and which scores are provisional for that."""

from django.db.models import Count

from assessment.campaigns.models import Campaign
from assessment.judging.models import Status
from assessment.judging.task import TASKS
from assessment.planning import needs
from assessment.planning.phrases import tasks
from assessment.results.scorers import SCORERS


class Unjudged:
    """Assigned work that is not done, and work that the protocol asks for but nobody has."""

    def __init__(self, campaign: Campaign) -> None:
        owed = needs.planned_work().filter(
            campaign=campaign, status__in=(Status.WAITING, Status.OPEN)
        )
        self.unfinished = dict(owed.order_by().values_list("kind").annotate(Count("pk")))
        self.unassigned = needs.unassigned(campaign)

    @property
    def scorers(self) -> set[str]:
        left = [TASKS[kind] for kind in self.unfinished | self.unassigned]
        return {name for name, scorer in SCORERS.items() if any(map(scorer.awaits, left))}

    @property
    def sentences(self) -> list[str]:
        states = {"Not finished": self.unfinished, "Not assigned": self.unassigned}
        return [f"{state}: {tasks(counts)}." for state, counts in states.items() if counts]

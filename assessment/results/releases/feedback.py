"""What a kind of task tells teams about their summaries: which units they hit and missed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from assessment.campaigns.models import Campaign
from assessment.campaigns.zips import Member
from assessment.config.registry import Provided
from assessment.results.releases import snapshot

if TYPE_CHECKING:
    from assessment.results.releases.reading import Opened

Readings = dict[str, list[snapshot.Reading]]
"""By the peer's id in the release."""
UnitLists = dict[str, snapshot.PyramidVersion]


class Feedback(ABC):
    name: ClassVar[str]

    @abstractmethod
    def freeze(
        self, campaign: Campaign, cases: Collection[int], aliases: Mapping[str, str], reveal: bool
    ) -> Iterator[tuple[int, Readings, UnitLists]]:
        """By case: the readings of runs and baselines, and the lists of units that they name."""

    @abstractmethod
    def files(self, summary: "Opened") -> Iterator[Member]:
        """For a team's archive, where the models are revealed."""


FEEDBACK: Provided[Feedback] = Provided(Feedback)

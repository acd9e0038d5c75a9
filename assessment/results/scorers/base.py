"""What every scorer provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from assessment.campaigns.models import Campaign, Case
from assessment.judging.models import Kind


class Scored(NamedTuple):
    peer_id: int
    metrics: Mapping[str, float]
    model: str = ""


class Scorer(ABC):
    name: ClassVar[str]
    slow: ClassVar[bool] = False
    """Slow scorers run after all others, so that most results show early."""
    awaits: ClassVar[tuple[Kind, ...]] = ()
    """Its metrics are provisional while work of these kinds is left."""

    @abstractmethod
    def signature(self, campaign: Campaign) -> str:
        """The method and every option that bears on a value; empty if it does not apply."""

    @abstractmethod
    def read(self, case: Case) -> Any:
        """All that the scores depend on, as plain data. Unchanged input is not scored again."""

    @abstractmethod
    def score(self, case: Case, given: Any) -> Iterator[Scored]:
        """The scores of what `read` gave."""

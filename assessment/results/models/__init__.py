from assessment.results.models.cache import Answer
from assessment.results.models.releases import (
    Release,
    ReleasedCase,
    ReleasedSummary,
    ReleasedTables,
    ReleasedTeam,
)
from assessment.results.models.scores import Parse, ScoreSheet

__all__ = [
    "Answer",
    "Parse",
    "Release",
    "ReleasedCase",
    "ReleasedSummary",
    "ReleasedTables",
    "ReleasedTeam",
    "ScoreSheet",
]

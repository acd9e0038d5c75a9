"""The ways in which a case is scored: those of the kinds of task, then ROUGE and BE."""

from assessment.config.registry import Provided
from assessment.results.scorers.base import Scorer
from assessment.results.scorers.overlap import BasicElements, Rouge

SCORERS: Provided[Scorer] = Provided(Scorer, Rouge(), BasicElements())

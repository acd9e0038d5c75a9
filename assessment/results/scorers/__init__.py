"""The ways in which a case is scored. Each runs as a job of its own, in this order."""

from assessment.results.scorers.base import Scorer
from assessment.results.scorers.judged import Coverage, Pyramids, Ratings
from assessment.results.scorers.overlap import BasicElements, Rouge
from assessment.results.scorers.predicted import PredictedPyramids

SCORERS: dict[str, Scorer] = {
    scorer.name: scorer
    for scorer in (Pyramids(), Ratings(), Coverage(), Rouge(), PredictedPyramids(), BasicElements())
}

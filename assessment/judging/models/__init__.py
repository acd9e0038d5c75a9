from assessment.judging.models.assignment import Assignment, Change, Kind, Purpose, Status
from assessment.judging.models.assistance import Source, SuggestionTally
from assessment.judging.models.judgments import Draft, Grade, ModelUnit, Rating, Review
from assessment.judging.models.oversight import Plan, QualityReport
from assessment.judging.models.pyramids import SCU, Annotation, Match, Pyramid

__all__ = [
    "SCU",
    "Annotation",
    "Assignment",
    "Change",
    "Draft",
    "Grade",
    "Kind",
    "Match",
    "ModelUnit",
    "Plan",
    "Purpose",
    "Pyramid",
    "QualityReport",
    "Rating",
    "Review",
    "Source",
    "Status",
    "SuggestionTally",
]

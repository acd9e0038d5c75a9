"""Help for assessors, learnt from the decisions already made on a set."""

from scoring.suggestions.assistance import Check, Difference, Proposal, SentenceHelp, check, propose
from scoring.suggestions.building import likely_duplicates, scus_for_selection, similar_spans
from scoring.suggestions.matcher import Guess, Matcher, Prediction
from scoring.suggestions.units import likely_peer_units

__all__ = [
    "Check",
    "Difference",
    "Guess",
    "Matcher",
    "Prediction",
    "Proposal",
    "SentenceHelp",
    "check",
    "likely_duplicates",
    "likely_peer_units",
    "propose",
    "scus_for_selection",
    "similar_spans",
]

"""Hints for DUC 2001's grading: the peer units that may cover each model unit."""

from collections.abc import Sequence

from scoring.pyramid.structure import SCU, Contributor, Model, Part, Pyramid
from scoring.suggestions.matcher import Matcher
from scoring.suggestions.words import read

HINTED = 0.05
MOST_HINTS = 3


def likely_peer_units(
    model_units: Sequence[str], peer_units: Sequence[str], language: str = "en"
) -> list[list[tuple[int, float]]]:
    """For each model unit, indexes into `peer_units` with scores, the best first; often none."""
    # A model unit is to the matcher an SCU with one contributor.
    scus, start = [], 0
    for uid, unit in enumerate(model_units, 1):
        scus.append(SCU(uid, unit, (Contributor((Part(start, start + len(unit)),)),)))
        start += len(unit) + 1
    pyramid = Pyramid((Model("", " ".join(model_units)),), tuple(scus))
    passages = [read(unit, language).terms for unit in peer_units]
    return [
        sorted(
            ((unit, score) for unit, score in enumerate(scores) if score >= HINTED),
            key=lambda hint: -hint[1],
        )[:MOST_HINTS]
        for scores in Matcher(pyramid, language=language).probabilities(passages).T.tolist()
    ]

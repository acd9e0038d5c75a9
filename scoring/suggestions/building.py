"""Help with building a pyramid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scoring.pyramid.structure import SCU, UNMATCHED, Contributor, Part, Pyramid
from scoring.suggestions.knowledge import Knowledge
from scoring.suggestions.matcher import Matcher
from scoring.suggestions.words import substance

SIMILAR = 0.2
DUPLICATE = 0.45


class SimilarSpan(NamedTuple):
    part: Part
    """Its `model` says which model it is in."""
    score: float


class Duplicate(NamedTuple):
    first: int
    second: int
    similarity: float


def scus_for_selection(
    pyramid: Pyramid, selection: Sequence[Part], language: str = "en"
) -> list[tuple[int, float]]:
    """Uids with scores, best first, of the SCUs that text selected in one model may belong to.

    SCUs that already have a contributor from that model are left out.
    """
    if not selection:
        return []
    model = selection[0].model
    open_uids = {scu.uid for scu in pyramid.scus if model not in _models(scu)}
    prediction = Matcher(pyramid, language=language).predict(pyramid.models[model].text)
    return [(uid, score) for uid, score in prediction.rank(selection) if uid in open_uids]


def similar_spans(
    pyramid: Pyramid, selection: Sequence[Part], language: str = "en"
) -> list[SimilarSpan]:
    """In each other model that seems to say what the selection says, the place; best first."""
    if not selection:
        return []
    own = selection[0].model
    label = " ".join(pyramid.models[p.model].text[p.start : p.end] for p in selection)
    trial = SCU(UNMATCHED, label, (Contributor(tuple(selection)),))
    matcher = Matcher(replace(pyramid, scus=(trial,)), language=language)
    found = []
    for number, model in enumerate(pyramid.models):
        if number != own:
            [guess] = matcher.predict(model.text).in_summary()
            if guess.probability >= SIMILAR:
                found.append(SimilarSpan(replace(guess.span, model=number), guess.probability))
    return sorted(found, key=lambda span: -span.score)


def likely_duplicates(pyramid: Pyramid, language: str = "en") -> list[Duplicate]:
    """Pairs of SCUs that may be one, the most alike first.

    A model rarely says a thing twice, so SCUs that share a model count only if their labels agree.
    """
    known = Knowledge(pyramid, (), language)
    # In so little text, just the words that two SCUs share look common, so rarity counts by half.
    by_rarity = known.profile_directions
    plain = known.described.times(substance(known.described.terms)).unit()
    cosines = np.minimum((by_rarity.dot(by_rarity) + plain.dot(plain)) / 2, 1).tolist()
    models = [_models(scu) for scu in pyramid.scus]
    labels = [scu.label.casefold().strip(" .").split() for scu in pyramid.scus]
    found = []
    for a, b in combinations(range(len(labels)), 2):
        same_label = bool(labels[a]) and labels[a] == labels[b]
        if same_label or (cosines[a][b] >= DUPLICATE and models[a].isdisjoint(models[b])):
            similarity = 1.0 if same_label else cosines[a][b]
            found.append(Duplicate(pyramid.scus[a].uid, pyramid.scus[b].uid, similarity))
    return sorted(found, key=lambda pair: -pair.similarity)


def _models(scu: SCU) -> set[int]:
    return {contributor.model for contributor in scu.contributors}

"""Fuses a theme into one sentence, by intersecting its sentences' dependency trees.

The most central sentence is the basis. It loses the optional phrases that no other article has,
and gains what the others attach to the same node. Words are never reordered or inflected, so the
result is as grammatical as its sources as long as their parses are right.
"""

from collections.abc import Sequence
from itertools import islice

from scoring.baselines.analysis import SHORTEST_STATEMENT, Sentence
from scoring.baselines.multigen.grafting import grafts
from scoring.baselines.multigen.pruning import shared_part, unshared_tokens
from scoring.baselines.trimming import spare_tokens, trimmed, without
from scoring.text import word_count

LEAST_INTERSECTION = 1 / 3
"""With less of its content in the other sentences, the result is no intersection of them."""


def fuse(sentences: Sequence[Sentence]) -> str:
    """The first sentence is the basis. Wherever fusion is unsure, that is only trimmed."""
    basis = sentences[0]
    others = [s for s in sentences if s.article != basis.article and s.text != basis.text]
    if not others:
        return trimmed(basis.parse)

    shared = {found.lemma for other in others for found in other.terms}
    dropped = unshared_tokens(basis.parse, shared) | spare_tokens(basis.parse)
    kept = [token for token in basis.parse if token.i not in dropped]
    if shared_part(kept, shared) < LEAST_INTERSECTION:
        return trimmed(basis.parse)

    graft = dict(islice((each for each in grafts(basis, others) if each.token not in dropped), 1))
    fused = without(basis.parse, dropped, graft)
    return fused if word_count(fused) >= SHORTEST_STATEMENT else trimmed(basis.parse)

"""Fuses a theme into one sentence, by intersecting its sentences' dependency trees.

The most central sentence is the basis. It loses the optional phrases that no other article has,
and gains what the others attach to the same node. Words are never reordered or inflected, so the
result is as grammatical as its sources as long as their parses are right.
"""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from scoring.baselines.analysis import SHORTEST_STATEMENT, Sentence
from scoring.baselines.multigen.grafting import grafts
from scoring.baselines.multigen.pruning import shared_part, unshared_tokens
from scoring.text import word_count

if TYPE_CHECKING:
    from spacy.tokens import Token

LEAST_INTERSECTION = 1 / 3
"""With less of its content in the other sentences, the result is no intersection of them."""


def fuse(sentences: Sequence[Sentence]) -> str:
    """The first sentence is the basis, and is the result too wherever fusion is unsure."""
    basis = sentences[0]
    others = [s for s in sentences if s.article != basis.article and s.text != basis.text]
    if not others:
        return basis.text

    shared = {found.lemma for other in others for found in other.terms}
    dropped = unshared_tokens(basis.parse, shared)
    kept = [token for token in basis.parse if token.i not in dropped]
    if shared_part(kept, shared) < LEAST_INTERSECTION:
        return basis.text

    graft = dict(islice((each for each in grafts(basis, others) if each.token not in dropped), 1))
    if not dropped and not graft:
        return basis.text
    fused = _linearize(kept, graft)
    return fused if word_count(fused) >= SHORTEST_STATEMENT else basis.text


def _linearize(tokens: Sequence["Token"], replacements: dict[int, str]) -> str:
    text = ""
    for token in tokens:
        if text and token.nbor(-1).whitespace_:
            text += " "
        # An abbreviation may now end the sentence.
        if not (token.text == "." and text.endswith(".")):
            text += replacements.get(token.i, token.text)
    return text[:1].upper() + text[1:]

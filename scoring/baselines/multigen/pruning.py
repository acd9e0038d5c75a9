"""The first half of fusion: which tokens of the basis lie outside the theme's intersection."""

from collections.abc import Iterable
from statistics import fmean
from typing import TYPE_CHECKING

from scoring.baselines.analysis import SUBJECTS, is_content, term
from scoring.baselines.subtrees import (
    DESCRIPTIONS,
    is_optional,
    is_second_clause,
    phrase_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def unshared_tokens(basis: "Doc", shared: set[str]) -> set[int]:
    """Those of optional phrases with mostly unshared lemmas."""
    dropped: set[int] = set()
    for token in basis:
        if is_optional(token) and shared_part(phrase_of(token), shared) < 0.5:
            dropped.update(_cut(token))
    return dropped


def shared_part(tokens: Iterable["Token"], shared: set[str]) -> float:
    return fmean([term(token).lemma in shared for token in tokens if is_content(token)] or [1])


def _cut(token: "Token") -> range:
    """The token's phrase with the punctuation that sets it off; nothing if no cut is clean."""
    tokens, phrase = token.doc, phrase_of(token)
    start, end = phrase.start - is_second_clause(token), phrase.end
    comma_before = start > 0 and tokens[start - 1].text == ","
    comma_after = tokens[end : end + 1].text == ","
    if start == 0 and comma_after:
        has_subject = any(word.dep_ in SUBJECTS and word.i > end for word in token.head.lefts)
        leans_on_it = any(
            word.pos_ == "PRON" for word in tokens[end:]
        )  # "After Ann won, she left."
        return range(end + 1 if has_subject and not leans_on_it else 0)
    if tokens[end:].text == "." and (comma_before or _needs_no_comma(token)):
        return range(start - comma_before, end)
    if comma_before and comma_after and token.dep_ in DESCRIPTIONS:
        if token.head.dep_ in SUBJECTS:
            return range(start - 1, end + 1)
        if _only_the_source_follows(tokens, end):
            return range(start - 1, end)
    return range(0)


def _needs_no_comma(token: "Token") -> bool:
    is_time = token.dep_ == "advcl" and phrase_of(token)[0].lower_ in ("after", "while")
    # Inside another clause it may be the point: "charged with driving while drunk".
    return (is_time and token.head.dep_ == "ROOT") or is_second_clause(token)


def _only_the_source_follows(tokens: "Doc", comma: int) -> bool:
    """As in ", officials said on Monday." """
    return any(
        token.dep_ == "ROOT"
        and token.lemma_ in ("say", "report")
        and any(t.dep_ == "nsubj" and t.left_edge.i == comma + 1 for t in token.lefts)
        for token in tokens[comma:]
    )

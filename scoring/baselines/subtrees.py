"""Phrases of a dependency tree, and which of them a sentence can do without."""

from typing import TYPE_CHECKING

from scoring.baselines.analysis import SUBJECTS, quotes_are_paired

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

DESCRIPTIONS = frozenset({"appos", "relcl"})
# Other prepositions may narrow a claim to a time or place: "In Florida, 15 people died."
OPTIONAL_PREPOSITIONS = frozenset({"amid", "despite", "following", "including"})
# A phrase with one of these limits what the rest of its sentence claims, or names who claims it.
HEDGES = frozenset(
    """accord according account allege apparently assume barring believe claim count depend estimate
    except exclude if not only pending provide provided report say should suppose tell unless until
    were when whether without""".split()  # noqa: SIM905
)


def phrase_of(token: "Token") -> "Span":
    """The token's subtree, without commas and stops at its ends."""
    start, end = token.left_edge.i, token.right_edge.i + 1
    while start < token.i and token.doc[start].text == ",":
        start += 1
    while end > token.i + 1 and token.doc[end - 1].text in (",", "."):
        end -= 1
    return token.doc[start:end]


def is_optional(token: "Token") -> bool:
    """Whether the sentence claims no more without the token's phrase than with it."""
    phrase = phrase_of(token)
    return (
        _has_optional_role(token)
        and is_unquoted(phrase)
        and not any({word.lower_, word.lemma_} & HEDGES for word in phrase)
        and not any(child.dep_ == "neg" for child in token.head.children)
    )


def is_unquoted(phrase: "Span") -> bool:
    before = phrase.doc[: phrase.start]
    in_single_quotes = any(token.text in ("'", "‘", "`") and token.is_punct for token in before)
    return (
        quotes_are_paired(before.text) and quotes_are_paired(phrase.text) and not in_single_quotes
    )


def is_second_clause(token: "Token") -> bool:
    """Whether it heads a whole clause that "and" joins to the main one."""
    start = phrase_of(token).start
    return (
        token.dep_ == "conj"
        and token.head.dep_ == "ROOT"
        and token.doc[max(start - 1, 0)].lower_ == "and"
        and all(any(t.dep_ in SUBJECTS for t in verb.lefts) for verb in (token, token.head))
    )


def _has_optional_role(token: "Token") -> bool:
    if token.dep_ == "prep":
        return token.lower_ in OPTIONAL_PREPOSITIONS
    if token.dep_ == "appos":
        # The parser takes many lists, places and dates for appositions; these have no article.
        return phrase_of(token)[0].lower_ in ("a", "an", "the") and not any(
            word.dep_ in ("cc", "conj") for word in (*token.children, *token.head.children)
        )
    if token.dep_ == "relcl":
        return phrase_of(token)[0].lower_ != "that"
    return token.dep_ in ("advcl", "acl") or is_second_clause(token)

"""Fuses a theme into one sentence, by intersecting its sentences' dependency trees.

The most central sentence is the basis. It loses the optional phrases that no other article has,
and gains a phrase that two other articles attach to the same node. Words are never reordered or
inflected, so the result is as grammatical as its sources as long as their parses are right.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from scoring.baselines.analysis import (
    SHORTEST_STATEMENT,
    SUBJECTS,
    Sentence,
    is_content,
    quotes_are_paired,
    term,
)
from scoring.text import word_count

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

OPTIONAL = frozenset({"advcl", "acl", "appos", "relcl"})
# Other prepositions may narrow a claim to a time or place: "In Florida, 15 people died."
OPTIONAL_PREPOSITIONS = frozenset({"amid", "despite", "following", "including", "with"})
DESCRIPTIONS = frozenset({"appos", "relcl"})
PLACE_PREPOSITIONS = frozenset({"in", "at", "near"})
# A phrase with one of these limits what the rest of its sentence claims, or names who claims it.
HEDGES = frozenset(
    """accord according allege apparently assume barring believe but claim depend estimate except
    if not only pending provide provided report say should suppose tell unless until were when
    whether without""".split()  # noqa: SIM905
)
LEAST_INTERSECTION = 0.4
"""With less of its content in the other sentences, the result is no intersection of them."""


def fuse(sentences: Sequence[Sentence]) -> str:
    """The first sentence is the basis, and is the result too wherever fusion is unsure."""
    basis = sentences[0]
    others = [s for s in sentences if s.article != basis.article and s.text != basis.text]
    if not others:
        return basis.text

    shared = {found.lemma for other in others for found in other.terms}
    dropped = {at for span in _unshared_phrases(basis, shared) for at in span}
    kept = [token for token in basis.parse if token.i not in dropped]
    if _shared_part(kept, shared) < LEAST_INTERSECTION:
        return basis.text

    additions = (each for each in _shared_additions(basis, others) if each[0] not in dropped)
    fused = _linearize(kept, dict(islice(additions, 1)))
    return fused if word_count(fused) >= SHORTEST_STATEMENT else basis.text


def _linearize(tokens: Sequence["Token"], additions: dict[int, str]) -> str:
    text = ""
    for token in tokens:
        if token.i and token.nbor(-1).whitespace_:
            text += " "
        text += token.text + additions.get(token.i, "")
    text = re.sub(r"(?<!\.)\.\.$", ".", text.lstrip())  # An abbreviation may now end it.
    return text[0].upper() + text[1:]


def _shared_part(tokens: Iterable["Token"], shared: set[str]) -> float:
    return fmean([term(token).lemma in shared for token in tokens if is_content(token)] or [1])


def _unshared_phrases(basis: Sentence, shared: set[str]) -> Iterator[range]:
    """The tokens of each phrase to drop, with the commas that set it off."""
    tokens = basis.parse
    for token in tokens:
        phrase = _phrase(token)
        if _shared_part(phrase, shared) >= 0.5 or not _is_optional(token):
            continue
        opens, closes = phrase.start == 0, tokens[phrase.end :].text == "."
        comma_before = not opens and phrase[0].nbor(-1).text == ","
        comma_after = tokens[phrase.end : phrase.end + 1].text == ","
        if opens and comma_after:
            # What follows may lean on it: "After Smith won, he left."
            if not any(word.pos_ == "PRON" for word in tokens[phrase.end :]):
                yield range(phrase.end + 1)
        elif closes and (comma_before or _is_circumstance(token)):
            yield range(phrase.start - comma_before, phrase.end)
        elif comma_before and comma_after and _describes_a_subject(token):
            # Elsewhere the second comma may have another job, such as closing a clause.
            yield range(phrase.start - 1, phrase.end + 1)


def _describes_a_subject(token: "Token") -> bool:
    return token.dep_ in DESCRIPTIONS and token.head.dep_ in SUBJECTS


def _is_circumstance(token: "Token") -> bool:
    return token.dep_ == "advcl" and _phrase(token)[0].lower_ in ("after", "as", "while")


def _shared_additions(basis: Sentence, others: Sequence[Sentence]) -> Iterator[tuple[int, str]]:
    """Phrases that two articles agree on and the basis lacks, each with the token it follows."""
    nodes = {_identity(token): token for token in basis.parse}
    known = {found.lemma for found in basis.terms}
    wordings: defaultdict[tuple[int, str], dict[int, str]] = defaultdict(dict)
    for other in others:
        for token in other.parse:
            identity = _identity(token.head)
            lemmas = {term(word).lemma for word in token.subtree if is_content(word)}
            is_news = identity and identity in nodes and lemmas and not lemmas & known
            if is_news and (graft := _graft(token, nodes[identity])):
                after, wording = graft
                gist = token.lemma_ if token.dep_ == "appos" else wording
                wordings[after, gist][other.article] = wording
    for (after, _), by_article in wordings.items():
        if len(by_article) > 1:
            yield after, min(by_article.values(), key=len)


def _graft(token: "Token", node: "Token") -> tuple[int, str] | None:
    """A description of a name, or the place of an event, worded to follow the basis's node."""
    phrase, last = _phrase(token), _phrase(node)[-1]
    if last.i == len(node.doc) - 1 or not _is_unquoted(_phrase(node)):
        return None
    if token.dep_ in DESCRIPTIONS and node.pos_ == "PROPN" and _is_optional(token):
        is_aside = phrase.start > 0 and phrase[0].nbor(-1).text == ","
        if is_aside and node.dep_ in SUBJECTS and not node.n_rights and not node.nbor().is_punct:
            return node.i, f", {phrase.text},"
    elif token.lower_ in PLACE_PREPOSITIONS and node.pos_ == "VERB":
        is_place = len(phrase) <= 4 and phrase[-1].pos_ == "PROPN"
        is_plain = not any(
            t.pos_ in ("VERB", "ADP", "CCONJ") for t in node.doc[node.i + 1 : last.i]
        )
        if is_place and is_plain:
            return last.i, f" {token.lower_} {phrase[1:].text}"
    return None


def _identity(token: "Token") -> tuple[str, ...]:
    """Equal for the nodes of two trees that are one name, or one verb with the same arguments."""
    if token.pos_ == "PROPN" and not any(child.dep_ == "prep" for child in token.rights):
        return tuple(word.text for word in (*token.lefts, token) if word.pos_ == "PROPN")
    if token.pos_ == "VERB":
        roles = (*SUBJECTS, "dobj", "aux", "neg")
        arguments = [child for child in token.children if child.dep_ in roles]
        if any(child.dep_ in SUBJECTS and is_content(child) for child in arguments):
            return tuple(word.lower_ for word in (token, *arguments))
    return ()


def _phrase(token: "Token") -> "Span":
    """The token's subtree, without commas and stops at its ends."""
    start, end = token.left_edge.i, token.right_edge.i + 1
    while start < token.i and token.doc[start].text == ",":
        start += 1
    while end > token.i + 1 and token.doc[end - 1].text in (",", "."):
        end -= 1
    return token.doc[start:end]


def _is_optional(token: "Token") -> bool:
    """Whether the sentence claims no more without the token's phrase than with it."""
    phrase = _phrase(token)
    return (
        (token.dep_ in OPTIONAL or (token.dep_ == "prep" and token.lower_ in OPTIONAL_PREPOSITIONS))
        and _is_unquoted(phrase)
        and not any({word.lower_, word.lemma_} & HEDGES for word in phrase)
        and not any(child.dep_ == "neg" for child in token.head.children)
        and not (token.dep_ == "appos" and _may_be_list_item(token))
    )


def _may_be_list_item(token: "Token") -> bool:
    """The parser takes many lists, places and dates for appositions; real ones have an article."""
    return _phrase(token)[0].lower_ not in ("a", "an", "the") or any(
        word.dep_ in ("cc", "conj") for word in (*token.children, *token.head.children)
    )


def _is_unquoted(phrase: "Span") -> bool:
    before = phrase.doc[: phrase.start]
    in_single_quotes = any(token.text in ("'", "‘", "`") and token.is_punct for token in before)
    return (
        quotes_are_paired(before.text) and quotes_are_paired(phrase.text) and not in_single_quotes
    )

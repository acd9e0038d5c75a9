"""The second half of fusion: what the theme's other trees have at a node that the basis lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from scoring.baselines.analysis import SUBJECTS, Sentence, is_content, term
from scoring.baselines.subtrees import DESCRIPTIONS, is_optional, is_unquoted, phrase_of

if TYPE_CHECKING:
    from spacy.tokens import Token


class Graft(NamedTuple):
    token: int
    text: str
    """What stands in that token's place."""


def grafts(basis: Sentence, others: Sequence[Sentence]) -> Iterator[Graft]:
    yield from _full_names(basis, others)
    yield from _agreed_phrases(basis, others)


def _full_names(basis: Sentence, others: Sequence[Sentence]) -> Iterator[Graft]:
    """A bare surname becomes the name that the other sentences give the subject of that verb."""
    for node in basis.parse:
        if _is_named_subject(node) and not node.n_lefts and is_unquoted(phrase_of(node)):
            names = {
                other.parse[token.left_edge.i : token.i + 1].text
                for other in others
                for token in other.parse
                if _is_named_subject(token)
                and (token.text, token.head.lemma) == (node.text, node.head.lemma)
                and token.n_lefts
                and all(word.pos_ == "PROPN" for word in other.parse[token.left_edge.i : token.i])
                and not any(word.dep_ == "det" for word in token.lefts)
            }
            shortest = min(sorted(names), key=len, default="")
            if names and all(name.endswith(shortest) for name in names):
                yield Graft(node.i, shortest)


def _agreed_phrases(basis: Sentence, others: Sequence[Sentence]) -> Iterator[Graft]:
    """Phrases that two articles attach to the same node, each in its shortest wording."""
    nodes = {_identity(token): token for token in basis.parse}
    known = {found.lemma for found in basis.terms}
    wordings: defaultdict[tuple[int, str], dict[int, Graft]] = defaultdict(dict)
    for other in others:
        for token in other.parse:
            identity = _identity(token.head)
            lemmas = {term(word).lemma for word in token.subtree if is_content(word)}
            is_news = identity and identity in nodes and lemmas and not lemmas & known
            if is_news and (graft := _attach(token, nodes[identity])):
                gist = token.lemma_ if token.dep_ == "appos" else graft.text
                wordings[graft.token, gist][other.article] = graft
    for by_article in wordings.values():
        if len(by_article) > 1:
            yield min(by_article.values(), key=lambda graft: len(graft.text))


def _attach(token: "Token", node: "Token") -> Graft | None:
    """A description of a name, or the place of an event, worded to follow the basis's node."""
    phrase, last = phrase_of(token), phrase_of(node)[-1]
    if last.i == len(node.doc) - 1 or not is_unquoted(phrase_of(node)):
        return None
    if token.dep_ in DESCRIPTIONS and _is_named_subject(node) and is_optional(token):
        is_aside = phrase.start > 0 and phrase[0].nbor(-1).text == ","
        if is_aside and not node.n_rights and not node.nbor().is_punct:
            return Graft(node.i, f"{node.text}, {phrase.text},")
    elif token.lower_ in ("in", "at", "near") and node.pos_ == "VERB":
        is_place = len(phrase) <= 4 and phrase[-1].pos_ == "PROPN"
        rest = node.doc[node.i + 1 : last.i]
        if is_place and not any(word.pos_ in ("VERB", "ADP", "CCONJ") for word in rest):
            return Graft(last.i, f"{last.text} {token.lower_} {phrase[1:].text}")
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


def _is_named_subject(token: "Token") -> bool:
    return token.pos_ == "PROPN" and token.dep_ in SUBJECTS

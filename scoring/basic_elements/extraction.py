"""Basic Elements from raw English text, shaped like those that NIST made with Minipar."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from scoring import parser

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_RULES_VERSION = 1
"""Goes up when the same parse gives other elements, so that cached ones are dropped."""
_PASSAGE_CHARACTERS = 4000
_GIVES_NO_ELEMENT = frozenset(
    {"ROOT", "agent", "aux", "auxpass", "case", "cc", "dep", "det", "expl", "prep", "prt", "punct"}
)
_MONTH = re.compile(
    r"(jan|feb)(\.|r?uary)?|(mar|apr|aug|oct)(\.|ch|il|ust|ober)?|may|june|july"
    r"|(sept|nov|dec)(\.|ember)?"
)


def extractor_name() -> str:
    """With a text, the key under which its elements may be cached."""
    return f"{parser.name()}+rules-{_RULES_VERSION}"


def extract(texts: Iterable[str]) -> list[list[list[str]]]:
    """For each text, its `[head, modifier, relation]` elements. A repeated text is parsed once."""
    plain = [" ".join(text.encode(errors="replace").decode().split()) for text in texts]
    elements: dict[str, list[list[str]]] = {text: [] for text in plain}
    passages = [(passage, text) for text in elements for passage in _passages(text)]
    unused = ["lemmatizer", "ner"]
    for parse, text in parser.load().pipe(passages, as_tuples=True, batch_size=8, disable=unused):
        elements[text] += _elements(parse)
    return [elements[text] for text in plain]


def _passages(text: str) -> Iterator[str]:
    """The parser's memory grows with the text, so a long one is cut where a sentence ends."""
    start = 0
    while len(text) - start > _PASSAGE_CHARACTERS:
        limit = start + _PASSAGE_CHARACTERS
        end = text.rfind(". ", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def _elements(parse: "Doc") -> Iterator[list[str]]:
    phrases = _phrases(parse)
    for token in parse:
        if token.dep_ in _GIVES_NO_ELEMENT:
            continue
        for head, modifier, relation in _links(token):
            if phrases[head.i] != phrases[modifier.i]:
                yield [_spell(parse, phrases[head.i]), _spell(parse, phrases[modifier.i]), relation]


def _links(token: "Token") -> Iterator[tuple["Token", "Token", str]]:
    """The head, modifier and relation that Minipar would see in a word's tie to its head."""
    head, relation = token.head, token.dep_
    if relation in ("pobj", "pcomp"):  # "loss of sovereignty": loss|sovereignty|of
        yield head.head, token, head.lower_
    elif token.tag_ in ("WDT", "WP") and head.dep_ == "relcl":  # "a law that bans": bans|law
        yield head, head.head, relation
        yield head.head, token, "relative"
    elif relation == "mark" and token.lower_ == "that":  # "said that": said|that
        yield head.head, token, relation
    else:
        yield head, token, relation
    if relation == "acl":  # "a law passed in May": passed|law as well as law|passed
        yield token, head, "argument"


def _phrases(parse: "Doc") -> list[range]:
    """For each token, the tokens that it forms one head or modifier with."""
    joined = [False, *map(_belong_together, parse[:-1], parse[1:])]
    starts = [token.i for token in parse if not joined[token.i]]
    phrases = [range(*bounds) for bounds in pairwise([*starts, len(parse)])]
    return [phrase for phrase in phrases for _ in phrase]


def _belong_together(left: "Token", right: "Token") -> bool:
    """Names, hyphenated words and dates stay whole."""
    if left.pos_ == right.pos_ == "PROPN" and left.dep_ == "compound":
        return True
    if not left.whitespace_ and "-" in (left.text, right.text):
        return True
    in_date = right.head.i < right.i and _MONTH.fullmatch(right.head.lower_)
    return bool(in_date) and (right.like_num or (right.text == "," and _year_follows(right)))


def _year_follows(comma: "Token") -> bool:
    return any(token.shape_ == "dddd" for token in comma.doc[comma.i + 1 : comma.i + 2])


def _spell(parse: "Doc", phrase: range) -> str:
    """Without hyphens and commas, which writers place differently."""
    words = [parse[index].lower_ for index in phrase]
    return " ".join(word for word in words if word not in ("-", ",")) or words[0]

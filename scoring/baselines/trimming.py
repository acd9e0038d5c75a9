"""Takes out of a sentence what means little outside its article: a first "But", and the weekday."""

from collections.abc import Mapping, Set
from typing import TYPE_CHECKING

import regex

from scoring.baselines.subtrees import is_unquoted, phrase_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

CONNECTIVES = frozenset({"also", "and", "but", "however", "meanwhile", "moreover", "still", "yet"})
# With these verbs the day is what the sentence is about: "They spent Monday in talks."
_VERBS_OF_TIME = frozenset(
    {"choose", "declare", "last", "mark", "schedule", "set", "spend", "take"}
)
_NARROWING = frozenset({"earlier", "early", "just", "last", "late", "later", "only"})
_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday)"
_TIME = regex.compile(
    rf"(?:(?:on|late|later|early|earlier|last) )*{_DAY}(?: (?:morning|afternoon|evening|night))?"
)


def trimmed(parse: "Doc") -> str:
    return without(parse, spare_tokens(parse), {})


def spare_tokens(parse: "Doc") -> set[int]:
    return {*_connective(parse), *_day(parse)}


def without(parse: "Doc", dropped: Set[int], replacements: Mapping[int, str]) -> str:
    """The text of the other tokens, some of them replaced."""
    if not dropped and not replacements:
        return parse.text
    text = ""
    for token in parse:
        if token.i in dropped:
            continue
        if text and token.nbor(-1).whitespace_:
            text += " "
        # An abbreviation may now end the sentence.
        if not (token.text == "." and text.endswith(".")):
            text += replacements.get(token.i, token.text)
    return text[:1].upper() + text[1:]


def _connective(parse: "Doc") -> range:
    if len(parse) < 3 or parse[0].lower_ not in CONNECTIVES:
        return range(0)
    return range(2 if parse[1].text == "," else parse[0].dep_ == "cc")


def _day(parse: "Doc") -> range:
    """The day on which something happened, unless the sentence denies it or names a second day."""
    if len(regex.findall(_DAY, parse.text.lower())) != 1 or any(t.dep_ == "neg" for t in parse):
        return range(0)
    phrase = next((phrase_of(token) for token in parse if _dates_a_past_event(token)), None)
    if phrase is None or not is_unquoted(phrase):
        return range(0)
    if phrase.start == 0:
        return range(phrase.end + (parse[phrase.end : phrase.end + 1].text == ","))
    before = phrase[0].nbor(-1)
    if before.is_punct or before.tag_ in ("IN", "DT", "CC") or before.lower_ in _NARROWING:
        return range(0)
    return range(phrase.start, phrase.end)


def _dates_a_past_event(token: "Token") -> bool:
    verb = token.head
    return (
        token.dep_ in ("npadvmod", "prep")
        and (verb.pos_, verb.tag_) in (("VERB", "VBD"), ("VERB", "VBN"))
        and verb.lemma_ not in _VERBS_OF_TIME
        and bool(_TIME.fullmatch(phrase_of(token).text.lower()))
    )

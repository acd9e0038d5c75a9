"""WordNet's synonyms, hypernyms and hyponyms, read from its database files (see wndb(5)).

NLTK's reader does not open Debian's copy, which has no `lexnames`, and takes seconds to start.
"""

import os
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

FILE_SUFFIXES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj"}
MOST_SENSES = 5
"""A word with more senses than this is too ambiguous to be grouped with others."""


class Term(NamedTuple):
    lemma: str
    part_of_speech: str
    """A universal tag, such as NOUN or PROPN."""


def folder() -> Path:
    return Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))


def obstacle() -> str:
    """Why WordNet cannot be read here, or nothing."""
    names = [f"{kind}.{suffix}" for kind in ("index", "data") for suffix in FILE_SUFFIXES.values()]
    if all((folder() / name).is_file() for name in names):
        return ""
    return (
        f"WordNet is not in {folder()}. Run `sudo apt-get install wordnet-base`, "
        "or set WNSEARCHDIR to the folder that holds index.noun."
    )


def senses(term: Term) -> list[str]:
    """The term's synsets, commonest first, each named by its file and its offset there."""
    suffix = FILE_SUFFIXES.get(term.part_of_speech)
    if not suffix or not (entry := _index(suffix).get(term.lemma)):
        return []
    _, count, *fields = entry.split()
    return [f"{suffix} {offset}" for offset in fields[-int(count) :]]


@lru_cache(maxsize=50_000)
def hypernyms(synset: str) -> tuple[str, ...]:
    suffix, offset = synset.split()
    data = _data(suffix)
    fields = data[int(offset) : data.index(b"|", int(offset))].decode().split()
    return tuple(f"{suffix} {fields[at + 1]}" for at, field in enumerate(fields) if field == "@")


def semantic_groups(counts: Counter[Term]) -> dict[Term, Term]:
    """Maps each term to the most frequent one among itself, its synonyms, hypernyms and hyponyms.

    Only direct relatives of a group's head join it; following links further drifts off the subject.
    """
    synsets = {term: found for term in counts if len(found := senses(term)) <= MOST_SENSES}
    members: defaultdict[str, list[Term]] = defaultdict(list)
    hyponyms: defaultdict[str, list[Term]] = defaultdict(list)
    for term, own in synsets.items():
        for synset in own:
            members[synset].append(term)
            for parent in hypernyms(synset):
                hyponyms[parent].append(term)

    heads: dict[Term, Term] = {}
    for term, _ in counts.most_common():
        if term in heads:
            continue
        heads[term] = term
        for synset in synsets.get(term, []):
            above = [other for parent in hypernyms(synset) for other in members[parent]]
            for relative in members[synset] + hyponyms[synset] + above:
                heads.setdefault(relative, term)
    return heads


@cache
def _index(suffix: str) -> dict[str, str]:
    lines = (folder() / f"index.{suffix}").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith(" "))


@cache
def _data(suffix: str) -> bytes:
    return (folder() / f"data.{suffix}").read_bytes()

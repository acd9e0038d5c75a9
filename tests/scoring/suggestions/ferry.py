"""A small invented set: two models about a ferry, and their pyramid."""

from scoring.pyramid.structure import (
    SCU,
    Annotation,
    Contributor,
    Match,
    Model,
    Part,
    Pyramid,
)

SANK, RESCUED, ARRESTED, STORM = 3, 7, 8, 12
MODELS = (
    Model(
        "A",
        "A ferry sank near the harbour on Monday. Fishermen rescued forty passengers. "
        "Police arrested the captain.",
    ),
    Model(
        "B",
        "The ferry sank outside the harbour, and forty passengers were rescued by fishermen. "
        "A violent storm had been forecast.",
    ),
)


def at(text, words, model=0):
    start = text.index(words)
    return Part(start, start + len(words), model)


def scu(uid, label, *places):
    parts = (at(MODELS[model].text, words, model) for model, words in places)
    return SCU(uid, label, tuple(Contributor((part,)) for part in parts))


def judged(text, *credits):
    """Each credit is a uid, then the words of each of its parts."""
    matches = (
        Match(uid, (Contributor(tuple(at(text, words) for words in parts)),))
        for uid, *parts in credits
    )
    return Annotation(text, tuple(matches))


def quoted(text, parts):
    return [text[part.start : part.end] for part in parts]


PYRAMID = Pyramid(
    MODELS,
    (
        scu(
            SANK,
            "A ferry sank near the harbour",
            (0, "A ferry sank near the harbour"),
            (1, "The ferry sank outside the harbour"),
        ),
        scu(
            RESCUED,
            "Fishermen rescued forty passengers",
            (0, "Fishermen rescued forty passengers"),
            (1, "forty passengers were rescued by fishermen"),
        ),
        scu(ARRESTED, "Police arrested the captain", (0, "Police arrested the captain")),
        scu(STORM, "A violent storm had been forecast", (1, "A violent storm had been forecast")),
    ),
)

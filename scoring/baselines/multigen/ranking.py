"""Ranks themes by size, similarity and significance, and by how widely their wording is shared."""

from collections.abc import Sequence
from math import log

from scoring.baselines.dems import shared_phrases
from scoring.baselines.multigen.themes import Theme
from scoring.baselines.selection import Features

# Printed by `python -m benchmarks.fit_worths`.
WEIGHTS = {"size": 0.01, "similarity": 0.01, "significance": 0.043, "shared phrases": 0.199}


def features(themes: Sequence[Theme]) -> Features:
    sentences = [sentence for theme in themes for sentence in theme.sentences]
    shared = dict(zip(sentences, shared_phrases(sentences), strict=True))
    return {
        "size": [log(theme.size) for theme in themes],
        "similarity": [theme.similarity for theme in themes],
        "significance": [log(0.1 + theme.significance) for theme in themes],
        "shared phrases": [shared[theme.sentences[0]] for theme in themes],
    }

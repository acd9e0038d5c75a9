"""Chronological ordering in blocks, which keeps the themes of one event together."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from scoring.baselines.multigen.themes import Theme

SEGMENT = 3
"""Sentences of an article that are this close are taken to be on one subject."""
RELATED = 0.6


def order(themes: Sequence[Theme]) -> list[int]:
    """The themes' numbers: blocks by their earliest time stamp, and a block's themes by theirs."""
    stamps = [min(sentence.place for sentence in theme.sentences) for theme in themes]
    _, block_of = connected_components(_related(themes), directed=False)
    chronological = sorted(range(len(themes)), key=stamps.__getitem__)
    blocks = defaultdict(list)
    for number in chronological:
        blocks[block_of[number]].append(number)
    return [number for block in blocks.values() for number in block]


def _related(themes: Sequence[Theme]) -> np.ndarray:
    """Which two themes stand close together in most of the articles that have both."""
    positions: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for number, theme in enumerate(themes):
        for sentence in theme.sentences:
            positions[sentence.article].setdefault(number, sentence.position)
    together, close = np.zeros((2, len(themes), len(themes)))
    for position_of in positions.values():
        pairs = np.ix_(list(position_of), list(position_of))
        places = np.array(list(position_of.values()))
        together[pairs] += 1
        close[pairs] += abs(places - places[:, None]) <= SEGMENT
    return np.asarray(close > RELATED * together)

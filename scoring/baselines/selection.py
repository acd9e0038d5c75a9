"""From scored sentences to a summary: the guard against repeats, and filling the word limit."""

from collections.abc import Sequence

import numpy as np

from scoring.baselines.analysis import content_stems
from scoring.baselines.preprocessing import Article
from scoring.baselines.vectors import Floats, unit_vectors
from scoring.text import word_count

REPEAT = 0.4
"""The cosine from which a sentence says again what another has said."""
OVERLAP_PENALTY = 0.7
"""Below that, it loses this share of its worth times its cosine with the nearest one said."""
SPARE_WORDS = 300
"""How far past the limit the ranking goes, so that there are sentences of many lengths to fit."""
_ROWS_AT_ONCE = 500

Features = dict[str, list[float]]
"""For each feature, its value for each candidate."""


def worths(features: Features, weights: dict[str, float]) -> Floats:
    """What a word of each candidate is worth, as a multiple of an average candidate's."""
    weighted = [weights[name] * standardized(values) for name, values in features.items()]
    return np.asarray(np.exp(np.sum(weighted, axis=0)))


def standardized(values: list[float]) -> Floats:
    """In standard deviations from the set's mean, so that one weight suits any set."""
    column = np.array(values, dtype=float)
    return np.asarray((column - column.mean()) / max(column.std(), 1e-6)).clip(-4, 4)


def select(
    texts: Sequence[str], worth: Floats, words: int, earlier: Sequence[Article]
) -> list[int]:
    """The numbers of the candidates that best fill the limit and say nothing twice, best first."""
    ranking = _rank_without_repeats(texts, worth, words + SPARE_WORDS, earlier)
    numbers = list(ranking)
    lengths = [word_count(texts[number]) for number in numbers]
    values = [ranking[number] * length for number, length in zip(numbers, lengths, strict=True)]
    return [numbers[at] for at in knapsack(lengths, values, words)] or numbers[:1]


def knapsack(lengths: Sequence[int], values: Sequence[float], limit: int) -> list[int]:
    """The items of the greatest total value whose lengths add up to no more than the limit."""
    limit = min(limit, sum(lengths))
    best = np.zeros(limit + 1)
    taken = np.zeros((len(lengths), limit + 1), dtype=bool)
    for item, (length, value) in enumerate(zip(lengths, values, strict=True)):
        if length <= limit:
            with_item = best[: limit + 1 - length] + value
            taken[item, length:] = with_item > best[length:]
            best[length:] = np.maximum(best[length:], with_item)
    chosen = []
    for item in reversed(range(len(lengths))):
        if taken[item, limit]:
            chosen.append(item)
            limit -= lengths[item]
    return chosen[::-1]


def _rank_without_repeats(
    texts: Sequence[str], worth: Floats, words: int, earlier: Sequence[Article]
) -> dict[int, float]:
    """Each next best candidate, with its worth less what is already said, up to so many words."""
    old_texts = [sentence for article in earlier for sentence in article.sentences]
    vectors = unit_vectors([content_stems(text) or [text] for text in (*texts, *old_texts)])
    new, old = vectors[: len(texts)], vectors[len(texts) :]

    said = np.zeros(len(texts))
    for start in range(0, len(old_texts), _ROWS_AT_ONCE):
        cosines = new @ old[start : start + _ROWS_AT_ONCE].T
        said = np.maximum(said, cosines.max(axis=1).toarray())

    ranking: dict[int, float] = {}
    while words > 0 and (said < REPEAT).any():
        remaining = np.where(said < REPEAT, worth * (1 - OVERLAP_PENALTY * said), 0)
        best = int(remaining.argmax())
        ranking[best] = remaining[best]
        said = np.maximum(said, new @ new[[best]].toarray()[0])
        words -= word_count(texts[best])
    return ranking

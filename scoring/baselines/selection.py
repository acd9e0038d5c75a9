"""From scored sentences to a summary: the guard against repeats, and filling the word limit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from scoring.baselines.analysis import Phrase, Sentence, content_stems, phrases
from scoring.baselines.preprocessing import Article
from scoring.baselines.vectors import Floats, incidence, unit_vectors
from scoring.text import word_count

REPEAT = 0.4
"""The cosine from which a sentence says again what another has said."""
EARLIER_PENALTY = 0.7
"""Below that, it loses this share of its worth times its cosine with the nearest earlier one."""
KEPT_ONCE_SAID = 0.4
"""The share of its weight that a phrase keeps each time the summary uses it."""
PHRASE_POWER = 0.6
"""How closely a phrase's weight follows its use."""
STOP_WORD_SHARE = 0.7
"""What a phrase's weight is multiplied by for each stop word in it."""
LAST_WORDS = 100
"""With no more room than this, the next sentence is one of those that best fill it together."""
_CONTENDERS = 25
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


def phrase_weights(sentences: Iterable[Sentence]) -> dict[Phrase, float]:
    """A phrase weighs more the more sentences use it, and the earlier each article first does."""
    uses: Counter[Phrase] = Counter()
    prominence: defaultdict[Phrase, dict[int, float]] = defaultdict(dict)
    stop_counts: dict[Phrase, int] = {}
    for sentence in sentences:
        uses.update(sentence.phrases.keys())
        stop_counts |= sentence.phrases
        for phrase in sentence.phrases:
            prominence[phrase].setdefault(sentence.article, sentence.prominence)
    return {
        phrase: (uses[phrase] * sum(prominence[phrase].values())) ** PHRASE_POWER
        * STOP_WORD_SHARE**stop_count
        for phrase, stop_count in stop_counts.items()
    }


def select(
    texts: Sequence[str],
    worth: Floats,
    weights: Mapping[Phrase, float],
    words: int,
    earlier: Sequence[Article],
) -> list[int]:
    """The numbers of the candidates that fill the limit and say nothing twice, as they are chosen.

    A candidate's value is its worth times the weight that its phrases have left.
    """
    lengths = np.array([word_count(text) for text in texts])
    held = [phrases(text) for text in texts]
    has_phrase = incidence(held)  # Its columns are in order of first use, as `left` is.
    left = np.array([weights.get(phrase, 0.0) for phrase in dict.fromkeys(chain(*held))] or [0.0])
    vectors, said = _vectors_and_earlier_cosines(texts, earlier)
    worth = worth * (1 - EARLIER_PENALTY * said)

    chosen: list[int] = []
    while len(new := np.flatnonzero(said < REPEAT)):
        values = worth * (has_phrase @ left)
        ranking = new[np.argsort(-values[new] / lengths[new], kind="stable")]
        fitting = ranking[lengths[ranking] <= words][:_CONTENDERS]
        if not len(fitting):
            return chosen or [int(ranking[0])]
        if words <= LAST_WORDS:
            filling = knapsack(lengths[fitting].tolist(), values[fitting].tolist(), words)
            fitting = fitting[filling or [0]]
        best = int(fitting[0])
        chosen.append(best)
        words -= int(lengths[best])
        left[has_phrase[[best]].indices] *= KEPT_ONCE_SAID
        said = np.maximum(said, vectors @ vectors[[best]].toarray()[0])
    return chosen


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


def _vectors_and_earlier_cosines(
    texts: Sequence[str], earlier: Sequence[Article]
) -> tuple[csr_array, Floats]:
    """Each candidate's unit vector, and its cosine with the nearest sentence of earlier sets."""
    old_texts = [sentence for article in earlier for sentence in article.sentences]
    vectors = unit_vectors([content_stems(text) or [text] for text in (*texts, *old_texts)])
    new, old = vectors[: len(texts)], vectors[len(texts) :]

    said = np.zeros(len(texts))
    for start in range(0, len(old_texts), _ROWS_AT_ONCE):
        cosines = new @ old[start : start + _ROWS_AT_ONCE].T
        said = np.maximum(said, cosines.max(axis=1).toarray())
    return new, said

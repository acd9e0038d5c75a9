"""How likely two sentences are to state the same fact: a log-linear model of their overlaps."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from scoring.baselines.analysis import Sentence
from scoring.baselines.vectors import unit_vectors
from scoring.baselines.wordnet import semantic_groups

# Printed by `python -m benchmarks.fit_similarity`.
INTERCEPT = -2.32
WEIGHTS = {
    "word": 2.69,
    "stem": 9.15,
    "wordnet": 2.9,
    "subject-verb": 0.1,
    "verb-object": 0.1,
}
MOST_NEIGHBOURS = 100
"""Bounds the memory that many sentences of one pattern would take."""
_ROWS_AT_ONCE = 500


def feature_vectors(sentences: Sequence[Sentence]) -> dict[str, csr_array]:
    """For each feature, a row for each sentence. Two rows' product is the sentences' overlap."""
    group_of = semantic_groups(Counter(term for s in sentences for term in s.terms))
    bags: dict[str, list[Iterable[Hashable]]] = {
        "word": [[token.lower_ for token in s.parse if not token.is_punct] for s in sentences],
        "stem": [s.stems for s in sentences],
        "wordnet": [[group_of[term] for term in s.terms] for s in sentences],
        "subject-verb": [s.subject_verbs for s in sentences],
        "verb-object": [s.verb_objects for s in sentences],
    }
    return {name: unit_vectors(rows) for name, rows in bags.items()}


def similarities(sentences: Sequence[Sentence], least: float) -> csr_array:
    """The similarity of every two different sentences, where it is at least `least`."""
    vectors = feature_vectors(sentences)
    blocks = []
    for start in range(0, len(sentences), _ROWS_AT_ONCE):
        overlaps = (
            WEIGHTS[name] * (rows[start : start + _ROWS_AT_ONCE] @ rows.T).toarray()
            for name, rows in vectors.items()
        )
        block = expit(INTERCEPT + sum(overlaps))
        block[range(len(block)), range(start, start + len(block))] = 0
        block[block < least] = 0
        for row in np.flatnonzero(np.count_nonzero(block, axis=1) > MOST_NEIGHBOURS):
            block[row, np.argsort(-block[row], kind="stable")[MOST_NEIGHBOURS:]] = 0
        blocks.append(csr_array(block))
    return vstack(blocks, format="csr")

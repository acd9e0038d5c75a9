"""Fits MultiGen's similarity weights: sentences that share an SCU in DUC 2007 are similar."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import mannwhitneyu

from benchmarks import duc2007
from scoring.baselines.analysis import analyse
from scoring.baselines.multigen.similarity import WEIGHTS, feature_vectors
from scoring.baselines.preprocessing import Article
from scoring.baselines.vectors import incidence
from scoring.pyramid.structure import Annotation
from scoring.text import sentence_spans


def annotated_sentences(annotations: Iterable[Annotation]) -> dict[str, set[int]]:
    """The different sentences of one set's peer summaries that express SCUs, with those SCUs."""
    scus: defaultdict[str, set[int]] = defaultdict(set)
    for annotation in annotations:
        parts = [
            (part.start, match.uid)
            for match in annotation.matches
            for contributor in match.contributors
            for part in contributor.parts
        ]
        for start, end in sentence_spans(annotation.text):
            text = " ".join(annotation.text[start:end].split())
            scus[text].update(uid for offset, uid in parts if uid and start <= offset < end)
    return {text: uids for text, uids in scus.items() if uids}


def labelled_pairs(scus: dict[str, set[int]]) -> np.ndarray:
    """A row for each pair of sentences: 1 if they share an SCU, then their features."""
    sentences = analyse((Article("", None, (tuple(scus),)),))
    columns = [incidence(list(scus.values())), *feature_vectors(sentences).values()]
    pairs = np.triu_indices(len(sentences), 1)
    return np.column_stack([(rows @ rows.T).toarray()[pairs] for rows in columns]).clip(max=1)


def logistic_regression(pairs: np.ndarray) -> np.ndarray:
    """The intercept and weights. No weight is negative: an overlap never speaks against a match."""
    shared, features = pairs[:, 0], np.column_stack([np.ones(len(pairs)), pairs[:, 1:]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = features @ weights
        return (np.logaddexp(0, odds) - shared * odds).sum(), features.T @ (expit(odds) - shared)

    bounds = [(None, None)] + [(0.1, None)] * len(WEIGHTS)
    return np.asarray(minimize(loss, np.ones(len(bounds)), jac=True, bounds=bounds).x)


def main() -> None:
    judged = duc2007.load("update")
    sets = [labelled_pairs(annotated_sentences(each.peers.values())) for each in judged]

    pairs = np.vstack(sets)
    intercept, *weights = logistic_regression(pairs).round(2).tolist()
    print(f"INTERCEPT = {intercept}\nWEIGHTS = {dict(zip(WEIGHTS, weights, strict=True))}")

    half = len(sets) // 2
    unseen = np.vstack(sets[half:])
    scores = unseen[:, 1:] @ logistic_regression(np.vstack(sets[:half]))[1:]
    same, different = scores[unseen[:, 0] == 1], scores[unseen[:, 0] == 0]
    area = mannwhitneyu(same, different).statistic / len(same) / len(different)
    print(f"# {len(pairs):,} pairs, {pairs[:, 0].mean():.0%} similar.")
    print(f"# Fitted on half the topics, the area under the ROC curve on the rest is {area:.3f}.")


if __name__ == "__main__":
    main()

"""Fits the weights with which DEMS ranks sentences and MultiGen themes, on DUC 2007.

A candidate's true worth is its ROUGE-SU4 precision against the models, over the set's mean.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from benchmarks.duc_sets import DocumentSet, data_folder, duc2007_update
from scoring import rouge
from scoring.baselines import dems
from scoring.baselines.analysis import analyse
from scoring.baselines.columbia import fused_themes, statements
from scoring.baselines.corpus import corpus_statistics
from scoring.baselines.multigen import ranking
from scoring.baselines.preprocessing import preprocess
from scoring.baselines.router import set_features
from scoring.baselines.selection import Features, standardized

PENALTIES = {"length", "pronouns", "names another person"}
LEAST_WEIGHT = 0.01
"""Each feature keeps the sign that the paper gives it, and at least this much say."""


def examples(
    document_set: DocumentSet, texts: Sequence[str], features: Features, names: Sequence[str]
) -> np.ndarray:
    """A row for each candidate: its true worth, then its features."""
    models = [document_set.models[100]] * len(texts)
    scores = rouge.score_batch(texts, models, ["rouge-su4"], rouge.Options(stem=True))
    worth = np.array([score["rouge-su4"].precision for score in scores])
    columns = [standardized(features.get(name, [0] * len(texts))) for name in names]
    return np.column_stack([worth / worth.mean(), *columns])


def poisson_regression(rows: np.ndarray, names: Sequence[str]) -> dict[str, float]:
    worth, features = rows[:, 0], np.column_stack([np.ones(len(rows)), rows[:, 1:]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = features @ weights
        return (np.exp(logs) - worth * logs).mean(), features.T @ (np.exp(logs) - worth) / len(rows)

    bounds = [(-1, -LEAST_WEIGHT) if name in PENALTIES else (LEAST_WEIGHT, 1) for name in names]
    fit = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[(-1, 1), *bounds])
    return dict(zip(names, fit.x[1:].round(3).tolist(), strict=True))


def main() -> None:
    dems_names, theme_names = list(dems.WEIGHTS), list(ranking.WEIGHTS)
    sentence_rows, theme_rows = [], []
    for document_set in duc2007_update(data_folder()):
        articles = preprocess(document_set.documents)
        routing, sentences = set_features(articles), statements(articles)
        subject = routing.name if routing.is_biography else ""
        features = dems.features(sentences, corpus_statistics(analyse(articles)), subject)
        texts = [sentence.text for sentence in sentences]
        sentence_rows.append(examples(document_set, texts, features, dems_names))
        themes, texts = fused_themes(articles)
        theme_rows.append(examples(document_set, texts, ranking.features(themes), theme_names))
    print("DEMS:", poisson_regression(np.vstack(sentence_rows), dems_names))
    print("MultiGen:", poisson_regression(np.vstack(theme_rows), theme_names))


if __name__ == "__main__":
    main()

"""The calls that score raw text: one summary, a batch, or a document set with jackknifing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np

from scoring.errors import InputError
from scoring.rouge import one_pair
from scoring.rouge.arrays import offsets, ranges
from scoring.rouge.counting import count_texts
from scoring.rouge.jackknife import Jackknife
from scoring.rouge.options import Metric, Options, metric_named
from scoring.rouge.pairs import Group
from scoring.rouge.pooling import Overlap, Selections, by_summary, pool, scores
from scoring.rouge.words import Text

COMMON_METRICS = ("rouge-1", "rouge-2", "rouge-l")
TAC_METRICS = ("rouge-1", "rouge-2", "rouge-su4")
_PLAIN = Options()
_TAC = Options(stem=True)


def score(
    prediction: str,
    references: str | Sequence[str],
    metrics: Sequence[str] = COMMON_METRICS,
    options: Options = _PLAIN,
) -> dict[str, Overlap]:
    """One summary against its reference or references. ROUGE-L and W take lines as sentences."""
    parsed = _parse(metrics)
    if (
        isinstance(prediction, str)
        and isinstance(references, str)
        and one_pair.suits(prediction, references, parsed, options)
    ):
        overlaps = one_pair.score(prediction, references, parsed, options)
        return dict(zip(metrics, overlaps, strict=True))
    return score_batch([prediction], [references], metrics, options)[0]


def score_batch(
    predictions: Sequence[str],
    references: Sequence[str | Sequence[str]],
    metrics: Sequence[str] = COMMON_METRICS,
    options: Options = _PLAIN,
) -> list[dict[str, Overlap]]:
    """`score` for each prediction and the reference or references in the same place."""
    parsed = _parse(metrics)
    if isinstance(predictions, str) or isinstance(references, str):
        raise InputError("score_batch takes lists of texts. For one summary, call score.")
    if len(predictions) != len(references):
        raise InputError(
            f"There are {len(predictions)} predictions, but references for {len(references)}."
        )
    groups, selections = _grouped(predictions, references)
    tables = [
        scores(pool(counts, selections, metric, options), metric, options)
        for metric, counts in zip(parsed, count_texts(groups, parsed, options), strict=True)
    ]
    return by_summary(metrics, tables)


def score_set(
    models: Mapping[str, str],
    peers: Mapping[str, str],
    metrics: Sequence[str] = TAC_METRICS,
    options: Options = _TAC,
) -> dict[str, dict[str, Overlap]]:
    """Jackknifed scores of the peers and of the models' authors, by name and then by metric.

    The defaults are those of TAC 2008. An author need not be among the peers too.
    """
    return score_sets([(models, peers)], metrics, options)[0]


def score_sets(
    sets: Iterable[tuple[Mapping[str, str], Mapping[str, str]]],
    metrics: Sequence[str] = TAC_METRICS,
    options: Options = _TAC,
) -> list[dict[str, dict[str, Overlap]]]:
    """`score_set` for each pair of models and peers. Small sets are much faster together."""
    parsed = _parse(metrics)
    jackknife = Jackknife[Text](sets)
    counted = count_texts(jackknife.groups, parsed, options)
    tables = [jackknife.scores(*each, options) for each in zip(counted, parsed, strict=True)]
    overlaps = iter(by_summary(metrics, tables))
    return [{name: next(overlaps) for name in names} for names in jackknife.names]


def _parse(metrics: Sequence[str]) -> list[Metric]:
    if isinstance(metrics, str) or not metrics:
        raise InputError('Give the metrics as a list of names, such as ["rouge-2"].')
    return [metric_named(name) for name in metrics]


def _grouped(
    predictions: Sequence[str], references: Sequence[str | Sequence[str]]
) -> tuple[list[Group[Text]], Selections]:
    """Predictions with the same references form a group, so that those are read only once."""
    numbers: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    group_of = [numbers[models] for models in map(_models, count(1), predictions, references)]
    peers: list[list[Text]] = [[] for _ in numbers]
    for number, prediction in zip(group_of, predictions, strict=True):
        peers[number].append(prediction)

    sizes = np.fromiter(map(len, numbers), np.int64)[group_of]
    by_group = np.argsort(group_of, kind="stable")
    first_pairs = np.empty_like(sizes)
    first_pairs[by_group] = offsets(sizes[by_group])[:-1]
    return list(map(Group, peers, numbers)), Selections(ranges(first_pairs, sizes), sizes)


def _models(number: int, prediction: object, references: object) -> tuple[str, ...]:
    if not isinstance(prediction, str):
        raise InputError(f"Prediction {number} is not a text: {prediction!r:.40}")
    if isinstance(references, str):
        return (references,)
    models = tuple(references) if isinstance(references, Iterable) else ()
    if not models or not all(isinstance(model, str) for model in models):
        raise InputError(f"Prediction {number} needs a text or a list of texts as its references.")
    return models

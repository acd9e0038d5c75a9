"""Counts any number of groups, a batch at a time, so that memory stays flat."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from scoring.rouge import words
from scoring.rouge.arrays import owners
from scoring.rouge.lcs import rouge_l
from scoring.rouge.ngrams import rouge_n, rouge_s, rouge_su
from scoring.rouge.options import Metric, Options
from scoring.rouge.pairs import Counts, Group, Pairs
from scoring.rouge.tokens import Tokens
from scoring.rouge.vocabulary import new_vocabulary
from scoring.rouge.weighted_lcs import rouge_w
from scoring.rouge.words import Text

_BATCH_CHARACTERS = 400_000
# ROUGE-L and W work on the product of two lengths, so models longer than this shrink a batch.
_MODEL_SIZE = 4000


def count_texts(
    groups: Iterable[Group[Text]], metrics: Sequence[Metric], options: Options
) -> list[Counts]:
    """For each metric, the counts of all pairs, in the order group, peer, model."""
    by_sentence = any(metric.uses_sentences for metric in metrics)
    counted = [_count(Pairs(batch), metrics, options) for batch in _batches(groups, by_sentence)]
    return [
        Counts(*map(np.concatenate, zip(*parts, strict=True)))
        for parts in zip(*counted, strict=True)
    ]


def count_units(groups: Sequence[Group[Sequence[Hashable]]]) -> Counts:
    """The counts of all pairs of summaries that come as lists of units."""
    pairs = Pairs(groups)
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    units = np.array([numbers[unit] for units in pairs.texts for unit in units], np.int64)
    totals = np.array([len(units) for units in pairs.texts], np.int64)
    return pairs.counts(totals, pairs.clipped_hits([pairs.tally(units, owners(totals))]))


def _count(pairs: Pairs[Text], metrics: Sequence[Metric], options: Options) -> list[Counts]:
    vocabulary = new_vocabulary()
    tokens = sentences = Tokens(words.cut(pairs.texts, options), pairs, options, vocabulary)
    if options.byte_limit and any(metric.uses_sentences for metric in metrics):
        texts = [words.cut_each_sentence(text, options.byte_limit) for text in pairs.texts]
        sentences = Tokens(texts, pairs, options, vocabulary)

    def counts(metric: Metric) -> Counts:
        match metric.family:
            case "n":
                return rouge_n(tokens, int(metric.parameter))
            case "s":
                return rouge_s(tokens, metric.parameter)
            case "su":
                return rouge_su(tokens, metric.parameter)
            case "l":
                return rouge_l(sentences, tokens)
            case _:
                return rouge_w(sentences, tokens, metric.parameter)

    return [counts(metric) for metric in metrics]


def _batches(groups: Iterable[Group[Text]], by_sentence: bool) -> Iterator[list[Group[Text]]]:
    """A group that does not fit is split between its peers, and each part has all the models."""
    batch: list[Group[Text]] = []
    room = float(_BATCH_CHARACTERS)
    for group in groups:
        peers, models = group
        model_size = sum(map(len, models)) + len(models)
        peer_weight = model_size / _MODEL_SIZE if by_sentence and model_size > _MODEL_SIZE else 1
        room -= model_size
        start = 0
        for end, peer in enumerate(peers, 1):
            room -= (len(peer) + len(models)) * peer_weight
            if room < 0:
                yield [*batch, Group(peers[start:end], models)]
                batch, room, start = [], _BATCH_CHARACTERS - model_size, end
        if start < len(peers):
            batch.append(Group(peers[start:], models) if start else group)
    yield batch

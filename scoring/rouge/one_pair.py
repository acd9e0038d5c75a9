"""ROUGE-N and L for one short pair, where setting up arrays would take longer than the work."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from scoring.rouge import words
from scoring.rouge.lcs import lcs_positions, match_bits
from scoring.rouge.options import Metric, Options
from scoring.rouge.pooling import DECIMALS, Overlap

_MOST_CHARACTERS = 3000


def suits(peer: str, model: str, metrics: Sequence[Metric], options: Options) -> bool:
    return (
        len(peer) + len(model) <= _MOST_CHARACTERS
        and not (options.word_limit or options.byte_limit)
        and all(metric.family in ("n", "l") for metric in metrics)
    )


def score(peer: str, model: str, metrics: Sequence[Metric], options: Options) -> list[Overlap]:
    peer_lines, model_lines = _sentences(peer, options), _sentences(model, options)
    peer_terms = [term for line in peer_lines for term in line]
    model_terms = [term for line in model_lines for term in line]
    overlaps = []
    for metric in metrics:
        if metric.family == "l":
            n, hits = 1, _hits(_union_lcs(peer_lines, model_lines), peer_terms)
        else:
            n = int(metric.parameter)
            hits = _hits(_ngrams(model_terms, n), _ngrams(peer_terms, n))
        overlaps.append(_overlap(hits, len(model_terms) - n + 1, len(peer_terms) - n + 1, options))
    return overlaps


def _sentences(text: str, options: Options) -> list[list[str]]:
    lines = (words.tokenize(line, options.ascii) for line in text.split("\n"))
    return [list(filter(None, words.terms(line, options))) for line in lines]


def _ngrams(terms: list[str], n: int) -> Iterable[Hashable]:
    return terms if n == 1 else zip(*[terms[start:] for start in range(n)], strict=False)


def _union_lcs(peer: list[list[str]], model: list[list[str]]) -> list[str]:
    tables = [(match_bits(sentence), len(sentence)) for sentence in peer]
    return [
        sentence[position]
        for sentence in model
        for position in {at for table in tables for at in lcs_positions(sentence, *table)}
    ]


def _hits(model_units: Iterable[Hashable], peer_units: Iterable[Hashable]) -> int:
    left = Counter(peer_units)
    hits = 0
    for unit in model_units:
        if left.get(unit):
            left[unit] -= 1
            hits += 1
    return hits


def _overlap(hits: int, model_total: int, peer_total: int, options: Options) -> Overlap:
    if not hits:
        return Overlap(0.0, 0.0, 0.0)
    recall, precision = round(hits / model_total, DECIMALS), round(hits / peer_total, DECIMALS)
    f = precision * recall / ((1 - options.alpha) * precision + options.alpha * recall)
    return Overlap(recall, precision, round(f, DECIMALS))

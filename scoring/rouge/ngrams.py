"""ROUGE-N, ROUGE-S and ROUGE-SU. Sentence breaks play no part in them."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from scoring.rouge import arrays
from scoring.rouge.arrays import Ints, portions, ranges
from scoring.rouge.pairs import Counts
from scoring.rouge.tokens import Tokens


def rouge_n(tokens: Tokens, n: int) -> Counts:
    """The units are the windows of `n` tokens."""
    pairs, shared = tokens.pairs, tokens.shared
    tally = pairs.tally(shared.terms, shared.texts) if n == 1 else pairs.tally(*_windows(tokens, n))
    return pairs.counts(np.maximum(tokens.text_lengths - (n - 1), 0), pairs.clipped_hits([tally]))


def _windows(tokens: Tokens, n: int) -> tuple[Ints, Ints]:
    """A number for each window of shared tokens, and its text."""
    all_shared = tokens.is_shared
    for _ in range(1, n):
        all_shared = all_shared[:-1] & all_shared[1:]
    starts = all_shared.nonzero()[0]
    starts = starts[tokens.following(starts) >= n - 1]
    windows = tokens.ids[starts]
    for offset in range(1, n):
        if (
            int(windows.max(initial=0) + 1) * len(tokens.vocabulary) * len(tokens.pairs.texts)
            >= 1 << 62
        ):
            windows = np.unique(windows, return_inverse=True)[1]
        windows = windows * len(tokens.vocabulary) + tokens.ids[starts + offset]
    return windows, tokens.text_at[starts]


def rouge_s(tokens: Tokens, gap: float) -> Counts:
    """The units are the ordered pairs of tokens with at most `gap` tokens between them."""
    pairs, ids = tokens.pairs, tokens.ids
    reach = int(min(gap, len(ids))) + 1
    longest = np.minimum(tokens.text_lengths, reach)
    totals = longest * tokens.text_lengths - longest * (longest + 1) // 2

    # Long gaps give millions of units, so the vocabulary is dealt into classes and the units
    # are counted for one class of first tokens and one class of second tokens at a time.
    class_count = math.isqrt(int(totals.sum()) // arrays.AT_ONCE) + 1
    classes = [tokens.is_shared & (ids % class_count == number) for number in range(class_count)]
    hits = np.zeros(len(pairs))
    for is_first, is_second in product(classes, repeat=2):
        hits += pairs.clipped_hits(list(_skip_bigrams(tokens, is_first, is_second, reach)))
    return pairs.counts(totals, hits)


def _skip_bigrams(
    tokens: Tokens, is_first: NDArray[np.bool], is_second: NDArray[np.bool], reach: int
) -> Iterator[tuple[Ints, Ints]]:
    seconds, seconds_so_far = tokens.ids[is_second.nonzero()], is_second.cumsum()
    firsts = is_first.nonzero()[0]
    starts = seconds_so_far[firsts]
    sizes = seconds_so_far[firsts + np.minimum(tokens.following(firsts), reach)] - starts
    for some in portions(sizes):
        units = (tokens.ids[firsts[some]] * len(tokens.vocabulary)).repeat(sizes[some])
        units += seconds[ranges(starts[some], sizes[some])]
        yield tokens.pairs.tally(units, tokens.text_at[firsts[some]].repeat(sizes[some]))


def rouge_su(tokens: Tokens, gap: float) -> Counts:
    """ROUGE-S, and single tokens. As in ROUGE-1.5.5, a text's last token is not among them."""
    pairs, shared = tokens.pairs, tokens.shared
    counted = tokens.following(shared.positions) > 0
    hits = pairs.clipped_hits([pairs.tally(shared.terms[counted], shared.texts[counted])])
    single = pairs.counts(np.maximum(tokens.text_lengths - 1, 0), hits)
    return Counts(*map(np.add, single, rouge_s(tokens, gap)))

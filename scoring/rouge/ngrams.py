"""ROUGE-N, ROUGE-S and ROUGE-SU. Sentence breaks play no part in them."""

import math

import numpy as np

from scoring.rouge.arrays import ranges
from scoring.rouge.pairs import Counts, Pairs
from scoring.rouge.tokens import Tokens
from scoring.rouge.words import Text

_SKIP_BIGRAMS_AT_ONCE = 1 << 20


def rouge_n(tokens: Tokens, pairs: Pairs[Text], n: int) -> Counts:
    """The units are the windows of `n` tokens."""
    base = len(tokens.vocabulary)
    windows, texts = tokens.ids, tokens.text_at
    for offset in range(1, n):
        if int(windows.max(initial=0) + 1) * base * len(pairs.texts) >= 1 << 62:
            windows = np.unique(windows, return_inverse=True)[1]
        windows = windows[:-1] * base + tokens.ids[offset:]
    if n > 1:
        whole = (tokens.following >= n - 1).nonzero()[0]
        windows, texts = windows[whole], texts[whole]
    totals = np.maximum(tokens.text_lengths - (n - 1), 0)
    return pairs.counts(totals, pairs.clipped_hits(windows, texts))


def rouge_s(tokens: Tokens, pairs: Pairs[Text], gap: float) -> Counts:
    """The units are the ordered pairs of tokens with at most `gap` tokens between them."""
    ids = tokens.ids
    reach = np.minimum(tokens.following, int(min(gap, len(ids))) + 1)
    # Long gaps give millions of units, so the vocabulary is dealt into classes and the units
    # are counted for one class of first tokens and one class of second tokens at a time.
    class_count = math.isqrt(int(reach.sum()) // _SKIP_BIGRAMS_AT_ONCE) + 1
    classes = [ids % class_count == number for number in range(class_count)]
    hits = np.zeros(len(pairs))
    for is_second in classes:
        seconds, seconds_so_far = ids[is_second], is_second.cumsum()
        for is_first in classes:
            firsts = is_first.nonzero()[0]
            sizes = seconds_so_far[firsts + reach[firsts]] - seconds_so_far[firsts]
            units = (ids[firsts] * len(tokens.vocabulary)).repeat(sizes)
            units += seconds[ranges(seconds_so_far[firsts], sizes)]
            hits += pairs.clipped_hits(units, tokens.text_at[firsts].repeat(sizes))
    return pairs.counts(np.bincount(tokens.text_at, reach, len(pairs.texts)), hits)


def rouge_su(tokens: Tokens, pairs: Pairs[Text], gap: float) -> Counts:
    """ROUGE-S, and single tokens. As in ROUGE-1.5.5, a text's last token is not among them."""
    counted = tokens.following.nonzero()[0]
    hits = pairs.clipped_hits(tokens.ids[counted], tokens.text_at[counted])
    single = pairs.counts(np.maximum(tokens.text_lengths - 1, 0), hits)
    return Counts(*map(np.add, single, rouge_s(tokens, pairs, gap)))

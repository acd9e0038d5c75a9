"""ROUGE-L at summary level: the union of each model sentence's LCS with the peer's sentences.

The LCS table is kept as bits (Hyyrö, 2004): a row stands for a model token, a bit for a peer
token. `lcs_positions` is the method for one pair of sentences, and `_walk` the same for
thousands at once.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.rouge.arrays import Ints, ranges, runs
from scoring.rouge.pairs import Counts, Pairs
from scoring.rouge.tokens import Tokens
from scoring.rouge.words import Text

Marks = tuple[Ints, Ints]
"""Pairs by number, each with a position in its model that a common subsequence uses."""

_BITS = 52  # A word of this size converts to a float exactly, which finds its highest bit.
_FULL_WORD = (1 << _BITS) - 1
_WORD_COUNTS = (0, 1, 2, 3, 6, 12)


def rouge_l(sentences: Tokens, budget: Tokens, pairs: Pairs[Text]) -> Counts:
    """`budget` holds the same texts as `sentences`, except under a limit in bytes."""
    pair, _, accepted = accept(_marks(sentences, pairs), sentences, budget, pairs)
    hits = np.bincount(pair[accepted], minlength=len(pairs))
    totals = np.where(pairs.is_model, sentences.text_lengths, budget.text_lengths)
    return pairs.counts(totals, hits.astype(float))


def accept(
    marks: Iterable[Marks], sentences: Tokens, budget: Tokens, pairs: Pairs[Text]
) -> tuple[Ints, Ints, NDArray[np.bool]]:
    """The union of the marks, and which of them count: a token no oftener than a text has it."""
    token_bits, position_bits = len(budget.vocabulary).bit_length(), len(sentences.ids).bit_length()
    found = [(pair << token_bits | sentences.ids[at]) << position_bits | at for pair, at in marks]
    keys = np.concatenate([np.empty(0, np.int64), *found])
    keys.sort()
    keys = keys[runs(keys)[0]]
    starts, sizes = runs(keys >> position_bits)
    pair, position = keys >> (token_bits + position_bits), keys & ((1 << position_bits) - 1)

    # Without a limit in bytes, a token that is marked once is surely in both texts.
    doubtful = (sizes > (1 if budget is sentences else 0)).nonzero()[0]
    starts, sizes = starts[doubtful], sizes[doubtful]
    stock = np.sort(budget.text_at << token_bits | budget.ids)
    allowed = sizes
    for texts in (pairs.peer,) if budget is sentences else (pairs.peer, pairs.model):
        wanted = texts[pair[starts]] << token_bits | sentences.ids[position[starts]]
        allowed = np.minimum(allowed, stock.searchsorted(wanted + 1) - stock.searchsorted(wanted))
    accepted = np.ones(len(keys), bool)
    accepted[ranges(starts + allowed, sizes - allowed)] = False
    return pair, position, accepted


def match_bits(peer_sentence: Iterable[Hashable]) -> dict[Hashable, int]:
    """For each token, a bit for each of its places in the sentence."""
    bits: dict[Hashable, int] = {}
    for place, token in enumerate(peer_sentence):
        bits[token] = bits.get(token, 0) | 1 << place
    return bits


def lcs_positions(model: Sequence[Hashable], peer: dict[Hashable, int], length: int) -> list[int]:
    """The places in the model sentence of the LCS that ROUGE-1.5.5 picks.

    It walks back from both ends, and drops a peer token only if dropping the model's would
    shorten the LCS. That is so exactly where the row's addition carries.
    """
    flat = (1 << length) - 1
    rows = []
    for position, token in enumerate(model):
        if matches := peer.get(token):
            used = flat & matches
            total = flat + used
            rows.append((position, matches, matches | (total ^ flat ^ used) >> 1))
            flat = total | (flat - used)
    positions = []
    for position, matches, worth_taking in reversed(rows):
        if length and worth_taking >> (length - 1) & 1:
            positions.append(position)
            length = (matches & ((1 << length) - 1)).bit_length() - 1
    return positions


def _marks(tokens: Tokens, pairs: Pairs[Text]) -> Iterator[Marks]:
    in_model = pairs.is_model.repeat(tokens.text_lengths)
    bits = len(tokens.ids).bit_length()
    keys = tokens.ids << bits | np.arange(len(tokens.ids))
    model_keys = np.sort(keys[in_model])
    is_peer = ~in_model[tokens.sentence_bounds[:-1]]
    words_needed = -(-tokens.sentence_lengths // _BITS) * is_peer
    for fewer, word_count in pairwise(_WORD_COUNTS):
        chosen = ((words_needed > fewer) & (words_needed <= word_count)).nonzero()[0]
        if len(chosen):
            positions = ranges(tokens.sentence_bounds[chosen], tokens.sentence_lengths[chosen])
            yield _mark_many(tokens, pairs, model_keys, np.sort(keys[positions]), word_count)
    for sentence in (words_needed > _WORD_COUNTS[-1]).nonzero()[0].tolist():
        yield from _mark_long_sentence(tokens, pairs, sentence)


def _mark_many(
    tokens: Tokens, pairs: Pairs[Text], model_keys: Ints, peer_keys: Ints, word_count: int
) -> Marks:
    """Keys are sorted, and hold a token above a position. Rows without a match are left out."""
    bits = len(tokens.ids).bit_length()
    low = (1 << bits) - 1

    # `match_bits` of every peer sentence: one entry for each of its distinct tokens.
    position = peer_keys & low
    sentence = tokens.sentence_at[position]
    place = position - tokens.sentence_bounds[sentence]
    entries, _ = runs(peer_keys - place)
    single_bits = (1 << place - np.arange(word_count)[:, None] * _BITS) & _FULL_WORD
    matches = np.bitwise_or.reduceat(single_bits, entries, axis=1)
    token, sentence = peer_keys[entries] & ~low, sentence[entries]

    # A row for each entry and each place of its token in a model of the group.
    text = tokens.text_at[position[entries]]
    first = model_keys.searchsorted(token + tokens.text_bounds[pairs.first_model[text]])
    sizes = model_keys.searchsorted(peer_keys[entries]) - first
    at = model_keys[ranges(first, sizes)] & low
    entry_bits = len(entries).bit_length()
    rows = (sentence << (bits + entry_bits) | np.arange(len(entries))).repeat(sizes)
    rows |= at << entry_bits
    rows.sort()
    entry, at = rows & ((1 << entry_bits) - 1), rows >> entry_bits & low
    sentence = rows >> (bits + entry_bits)

    starts, heights = runs(sentence << bits | tokens.sentence_at[at])
    lengths = tokens.sentence_lengths[sentence[starts]]
    taken = _walk(matches.take(entry, axis=1), starts, heights, lengths)
    at = at[taken]
    return pairs.number(text[entry[taken]], tokens.text_at[at]), at


def _walk(matches: Ints, starts: Ints, heights: Ints, lengths: Ints) -> Ints:
    """The rows that `lcs_positions` takes, for tables given by their first row and size."""
    tallest_first = np.argsort(-heights)
    starts, lengths = starts[tallest_first], lengths[tallest_first]
    still_going = len(heights) - np.bincount(heights).cumsum()[:-1]
    flat = np.full((len(matches), len(starts)), _FULL_WORD)
    steps = []
    for step, count in enumerate(still_going):
        rows = starts[:count] + step
        row_matches, flat = matches.take(rows, axis=1), flat[:, :count]
        used = flat & row_matches
        total = flat + used
        for word in range(1, len(matches)):
            total[word] += total[word - 1] >> _BITS
        steps.append((rows, row_matches, (row_matches | (total ^ flat ^ used) >> 1) & _FULL_WORD))
        flat = (total | (flat - used)) & _FULL_WORD

    word_starts = np.arange(len(matches))[:, None] * _BITS
    taken = [np.empty(0, np.int64)]
    for rows, row_matches, worth_taking in reversed(steps):
        last = lengths[: len(rows)] - 1 - word_starts
        taking = (worth_taking >> last & 1).any(axis=0).nonzero()[0]
        within = row_matches.take(taking, axis=1)
        within &= (1 << np.maximum(last.take(taking, axis=1) + 1, 0)) - 1
        highest = (within.astype(float).view(np.int64) >> 52) - 1023  # -1023 where none is set
        lengths[taking] = (highest + word_starts).max(axis=0)
        taken.append(rows[taking])
    return np.concatenate(taken)


def _mark_long_sentence(tokens: Tokens, pairs: Pairs[Text], sentence: int) -> Iterator[Marks]:
    start, end = tokens.sentence_bounds[sentence : sentence + 2].tolist()
    peer, bits = tokens.text_at[start], match_bits(tokens.ids[start:end].tolist())
    for model in range(pairs.first_model[peer], pairs.first_peer[peer]):
        first, last = tokens.first_sentences[model : model + 2]
        positions = [
            begin + place
            for begin, stop in pairwise(tokens.sentence_bounds[first : last + 1].tolist())
            for place in lcs_positions(tokens.ids[begin:stop].tolist(), bits, end - start)
        ]
        yield pairs.number(peer, np.full(len(positions), model)), np.array(positions, np.int64)

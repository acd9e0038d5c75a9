"""ROUGE-L at summary level: the union of each model sentence's LCS with the peer's sentences.

The LCS table is kept as bits (Hyyrö, 2004): a row stands for a model token, a bit for a peer
token. `lcs_positions` is the method for one pair of sentences, and `_walk` the same for
thousands at once.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.rouge.arrays import Ints, distinct, portions, ranges, runs
from scoring.rouge.pairs import Counts
from scoring.rouge.tokens import Tokens

Marks = tuple[Ints, Ints]
"""Pairs by number, each with a position in its model that a common subsequence uses."""

_BITS = 62  # Leaves room for a carry in a signed word.
_FULL_WORD = (1 << _BITS) - 1
_WORD_COUNTS = (0, 2, 4, 12)
_FEW_SENTENCES = 16
_NOTHING = np.empty(0, np.int64)


def rouge_l(sentences: Tokens, budget: Tokens) -> Counts:
    """`budget` holds the same texts as `sentences`, except under a limit in bytes."""
    pairs = sentences.pairs
    pair, _, accepted = accept(_marks(sentences), sentences, budget)
    totals = np.where(pairs.is_model, sentences.text_lengths, budget.text_lengths)
    return pairs.counts(totals, np.bincount(pair, accepted, len(pairs)).astype(float))


def accept(
    marks: Iterable[Marks], sentences: Tokens, budget: Tokens
) -> tuple[Ints, Ints, NDArray[np.bool]]:
    """The union of the marks, and which of them count: a token no oftener than a text has it."""
    pairs, bits = sentences.pairs, sentences.position_bits
    pair_bits = len(pairs).bit_length()
    found = [distinct((sentences.ids[at] << pair_bits | pair) << bits | at) for pair, at in marks]
    keys = found[0] if len(found) == 1 else distinct(np.concatenate([_NOTHING, *found]))
    starts, sizes = runs(keys >> bits)
    pair, position = keys >> bits & ((1 << pair_bits) - 1), keys & ((1 << bits) - 1)

    # Without a limit in bytes, a token that is marked once is surely in both texts.
    doubtful = (sizes > (1 if budget is sentences else 0)).nonzero()[0]
    starts, sizes = starts[doubtful], sizes[doubtful]
    stock = budget.ids[budget.shared] * len(pairs.texts) + budget.text_at[budget.shared]
    allowed = sizes
    for texts in (pairs.peer,) if budget is sentences else (pairs.peer, pairs.model):
        wanted = sentences.ids[position[starts]] * len(pairs.texts) + texts[pair[starts]]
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


def _marks(tokens: Tokens) -> Iterator[Marks]:
    """Peer sentences that need about as many machine words are walked together."""
    in_peer = ~tokens.pairs.is_model[tokens.text_at[tokens.sentence_bounds[:-1]]]
    words_needed = -(-tokens.sentence_lengths // _BITS) * in_peer
    words_at = words_needed[tokens.sentence_at[tokens.shared]]
    in_models = tokens.shared[(words_at == 0).nonzero()]
    singly = words_needed > _WORD_COUNTS[-1]
    for fewer, most in pairwise(_WORD_COUNTS):
        alike = (words_needed > fewer) & (words_needed <= most)
        if np.count_nonzero(alike) <= _FEW_SENTENCES:
            singly |= alike
        else:
            in_peers = tokens.shared[((words_at > fewer) & (words_at <= most)).nonzero()]
            yield from _mark_together(tokens, in_models, in_peers, words_needed[alike].max())
    for sentence in singly.nonzero()[0].tolist():
        yield from _mark_singly(tokens, sentence)


def _mark_singly(tokens: Tokens, sentence: int) -> Iterator[Marks]:
    pairs = tokens.pairs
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


def _mark_together(
    tokens: Tokens, in_models: Ints, in_peers: Ints, word_count: int
) -> Iterator[Marks]:
    """The positions are in order of token. Rows without a match change nothing, and are skipped."""
    pairs, bits = tokens.pairs, tokens.position_bits

    # `match_bits` of every peer sentence: one entry for each of its distinct tokens.
    token, sentence = tokens.ids[in_peers] << bits, tokens.sentence_at[in_peers]
    entries, repeats = runs(token | sentence)
    place = in_peers - tokens.sentence_bounds[sentence]
    single_bits = (1 << place - np.arange(word_count)[:, None] * _BITS) & _FULL_WORD
    running = single_bits.cumsum(axis=1).take(entries + repeats - 1, axis=1)
    matches = np.diff(running, prepend=0)  # Right even where the running sum wraps around.
    token, sentence, text = token[entries], sentence[entries], tokens.text_at[in_peers[entries]]

    # A row for each entry and each place of its token in a model of the group.
    model_keys = tokens.ids[in_models] << bits | pairs.first_model[tokens.text_at[in_models]]
    firsts, sizes = runs(model_keys)
    found = model_keys[firsts].searchsorted(token | pairs.first_model[text])
    firsts, sizes = firsts[found], sizes[found]
    entry_bits = len(entries).bit_length()
    for some in _whole_sentences(sentence, sizes):
        rows = (sentence[some] << (bits + entry_bits) | some).repeat(sizes[some])
        rows |= in_models[ranges(firsts[some], sizes[some])] << entry_bits
        rows.sort()
        entry, at = rows & ((1 << entry_bits) - 1), rows >> entry_bits & ((1 << bits) - 1)
        facing = rows >> (bits + entry_bits)
        starts, heights = runs(facing << bits | tokens.sentence_at[at])
        lengths = tokens.sentence_lengths[facing[starts]]
        taken = _walk(matches.take(entry, axis=1), starts, heights, lengths)
        at = at[taken]
        yield pairs.number(text[entry[taken]], tokens.text_at[at]), at


def _whole_sentences(sentence: Ints, sizes: Ints) -> Iterator[Ints]:
    """The entries in portions, none of which divides a sentence."""
    for some in portions(np.bincount(sentence, sizes).astype(np.int64)):
        yield ((sentence >= some.start) & (sentence < some.stop)).nonzero()[0]


def _walk(matches: Ints, starts: Ints, heights: Ints, lengths: Ints) -> Ints:
    """The rows that `lcs_positions` takes, for tables given by their first row and size."""
    tallest_first = np.sort(-heights << 32 | np.arange(len(heights))) & 0xFFFFFFFF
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
        # One place higher than in `lcs_positions`, so that a length is the bit to look at.
        steps.append((rows, row_matches, (row_matches << 1 | total ^ flat ^ used) & ~1))
        flat = (total | (flat - used)) & _FULL_WORD

    word_starts = np.arange(len(matches))[:, None] * _BITS
    taken = [_NOTHING]
    for rows, row_matches, worth_taking in reversed(steps):
        left = lengths[: len(rows)] - word_starts
        taking = _greatest(worth_taking >> left & 1).astype(bool).nonzero()[0]
        within = row_matches & (1 << np.maximum(left, 0)) - 1
        lengths[taking] = _greatest(_highest_bit(within.take(taking, axis=1)) + word_starts)
        taken.append(rows[taking])
    return np.concatenate(taken)


def _greatest(by_word: Ints) -> Ints:
    greatest: Ints = reduce(np.maximum, by_word)
    return greatest


def _highest_bit(words: Ints) -> Ints:
    """Read from the exponent of a float, which gives -1023 for no bit at all."""
    never_rounds_up = words & ~(words >> 1)
    return (never_rounds_up.astype(float).view(np.int64) >> 52) - 1023

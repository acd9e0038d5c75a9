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

from scoring.rouge.arrays import Ints, distinct, offsets, owners, portions, ranges, runs
from scoring.rouge.pairs import Counts
from scoring.rouge.tokens import Tokens

Marks = tuple[Ints, Ints]
"""Pairs by number, each with a position in its model that a common subsequence uses."""

_BITS = 62  # Leaves room for a carry in a signed word.
_FULL_WORD = (1 << _BITS) - 1
_WORD_COUNTS = (0, 1, 2, 4, 12)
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
    pair_shift = len(sentences.vocabulary).bit_length() + bits
    found = [distinct(pair << pair_shift | sentences.ids[at] << bits | at) for pair, at in marks]
    keys = found[0] if len(found) == 1 else distinct(np.concatenate([_NOTHING, *found]))
    starts, sizes = runs(keys >> bits)
    pair, position = keys >> pair_shift, keys & ((1 << bits) - 1)

    # Without a limit in bytes, a token that is marked once is surely in both texts.
    doubtful = (sizes > (1 if budget is sentences else 0)).nonzero()[0]
    starts, sizes = starts[doubtful], sizes[doubtful]
    ids, allowed = sentences.ids[position[starts]], sizes
    for texts in (pairs.peer,) if budget is sentences else (pairs.peer, pairs.model):
        allowed = np.minimum(allowed, budget.times_shared(ids, texts[pair[starts]]))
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
    columns = offsets(tokens.is_shared.astype(np.int64))
    in_peer = ~tokens.pairs.is_model[tokens.text_at[tokens.sentence_bounds[:-1]]]
    words_needed = -(-np.diff(columns[tokens.sentence_bounds]) // _BITS) * in_peer
    sentence_at = tokens.sentence_at[tokens.shared.positions]
    singly = words_needed > _WORD_COUNTS[-1]
    for fewer, most in pairwise(_WORD_COUNTS):
        alike = (words_needed > fewer) & (words_needed <= most)
        if np.count_nonzero(alike) <= _FEW_SENTENCES:
            singly |= alike
        else:
            chosen = alike[sentence_at].nonzero()[0]
            yield from _mark_together(tokens, chosen, columns, words_needed[alike].max())
    if singly.any():
        yield _mark_singly(tokens, singly.nonzero()[0])


def _mark_singly(tokens: Tokens, peer_sentences: Ints) -> Marks:
    pairs = tokens.pairs
    peers, models, positions = [], [], []
    for sentence in peer_sentences.tolist():
        start, end = tokens.sentence_bounds[sentence : sentence + 2].tolist()
        peer, bits = int(tokens.text_at[start]), match_bits(tokens.ids[start:end].tolist())
        for model in range(pairs.first_model[peer], pairs.first_peer[peer]):
            first, last = tokens.first_sentences[model : model + 2].tolist()
            marked = [
                begin + place
                for begin, stop in pairwise(tokens.sentence_bounds[first : last + 1].tolist())
                for place in lcs_positions(tokens.ids[begin:stop].tolist(), bits, end - start)
            ]
            peers += [peer] * len(marked)
            models += [model] * len(marked)
            positions += marked
    in_peer, in_model, at = np.array([peers, models, positions], np.int64)
    return pairs.number(in_peer, in_model), at


def _mark_together(tokens: Tokens, chosen: Ints, columns: Ints, word_count: int) -> Iterator[Marks]:
    """For some shared tokens of peers. Only shared tokens get a column, and only matches a row."""
    shared, bits = tokens.shared, tokens.position_bits
    first_columns = columns[tokens.sentence_bounds]
    widths = np.diff(first_columns)
    in_peers, term = shared.positions[chosen], shared.terms[chosen]
    sentence = tokens.sentence_at[in_peers]
    place = columns[in_peers] - first_columns[sentence]
    single_bits = (1 << place - np.arange(word_count)[:, None] * _BITS) & _FULL_WORD

    # The walk back does not take a match at once if it has to pass unshared tokens to get there.
    is_gapless = np.append(tokens.is_shared[1:], True)
    is_gapless[tokens.sentence_bounds[1:] - 1] = True
    gapless = _unite(single_bits * is_gapless[in_peers], sentence, len(widths))

    # `match_bits` of every peer sentence: one entry for each of its distinct tokens.
    entries, repeats = runs(term << bits | sentence)
    matches = _unite(single_bits, owners(repeats), len(entries))
    term, sentence, text = term[entries], sentence[entries], shared.texts[chosen[entries]]

    # A row for each entry and each place of its token in a model of the group.
    firsts, sizes = shared.starts[term], shared.in_models[term]
    entry_bits = len(entries).bit_length()
    for some in _whole_sentences(sentence, sizes):
        rows = (sentence[some] << (bits + entry_bits) | some).repeat(sizes[some])
        rows |= shared.positions[ranges(firsts[some], sizes[some])] << entry_bits
        rows.sort()
        entry, at = rows & ((1 << entry_bits) - 1), rows >> entry_bits & ((1 << bits) - 1)
        facing = rows >> (bits + entry_bits)
        starts, heights = runs(facing << bits | tokens.sentence_at[at])
        facing = facing[starts]
        taken = _walk(matches.take(entry, 1), starts, heights, widths[facing], gapless[:, facing])
        at = at[taken]
        yield tokens.pairs.number(text[entry[taken]], tokens.text_at[at]), at


def _unite(single_bits: Ints, owner: Ints, count: int) -> Ints:
    """The bits of each owner, word by word."""
    united = np.zeros((len(single_bits), count), np.int64)
    for into, bits in zip(united, single_bits, strict=True):
        np.add.at(into, owner, bits)
    return united


def _whole_sentences(sentence: Ints, sizes: Ints) -> Iterator[Ints]:
    """The entries in portions, none of which divides a sentence."""
    for some in portions(np.bincount(sentence, sizes).astype(np.int64)):
        yield ((sentence >= some.start) & (sentence < some.stop)).nonzero()[0]


def _walk(matches: Ints, starts: Ints, heights: Ints, lengths: Ints, gapless: Ints) -> Ints:
    """The rows that `lcs_positions` takes, for tables given by their first row and size.

    `gapless` has each table's columns that the next column, or the sentence's end, follows at once.
    """
    tallest_first = np.sort(-heights << 32 | np.arange(len(heights))) & 0xFFFFFFFF
    starts, lengths = starts[tallest_first], lengths[tallest_first]
    gapless = gapless.take(tallest_first, axis=1)
    still_going = len(heights) - np.bincount(heights).cumsum()[:-1]
    flat = np.full((len(matches), len(starts)), _FULL_WORD)
    steps = []
    for step, count in enumerate(still_going.tolist()):
        rows = starts[:count] + step
        row_matches, flat = matches.take(rows, axis=1), flat[:, :count]
        used = flat & row_matches
        total, unused = flat + used, flat - used
        for word in range(1, len(matches)):
            total[word] += total[word - 1] >> _BITS
        # One place higher than in `lcs_positions`, so that a length is the bit to look at.
        worth_taking = (row_matches & gapless[:, :count]) << 1 | total ^ unused
        steps.append((rows, row_matches, worth_taking))
        flat = (total | unused) & _FULL_WORD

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

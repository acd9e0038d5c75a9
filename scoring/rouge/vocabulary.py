"""Gives tokens the numbers of their terms, without a Python object for each token."""

from collections import defaultdict
from itertools import count

import numpy as np

from scoring.rouge import words
from scoring.rouge.arrays import Ints, ranges
from scoring.rouge.options import Options

COMPARED_BYTES = 16
_KEEP_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

Vocabulary = dict[str, int]


def new_vocabulary() -> Vocabulary:
    """Numbers terms as they come. A removed stop word, the empty term, is 0."""
    return defaultdict(count(1).__next__, {"": 0})


def number_tokens(letters: bytes, options: Options, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """Each token's number and the byte at which it starts. `letters` ends in spare spaces."""
    inside = np.frombuffer(letters, np.uint8) != ord(" ")
    edges = (inside[1:] != inside[:-1]).nonzero()[0]
    starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]
    twins = _twins(letters, starts, lengths)
    distinct = (twins == np.arange(len(twins))).nonzero()[0]
    spelling = ranges(starts[distinct], lengths[distinct] + 1)
    spelled = np.frombuffer(letters, np.uint8)[spelling].tobytes().decode().split()
    ids = np.empty(len(twins), np.int64)
    ids[distinct] = np.fromiter(map(vocabulary.__getitem__, words.terms(spelled, options)), int)
    return ids.take(twins), starts


def _twins(letters: bytes, starts: Ints, lengths: Ints) -> Ints:
    """For each token, one that is spelled alike and stands for it, so that few need looking up.

    Tokens meet in a hash table. One that finds another word in its slot, or is too long to
    compare as two integers, stands for itself.
    """
    eight_bytes_at = np.ndarray(len(letters) - 7, "<u8", letters, strides=1)
    hashes = eight_bytes_at[starts] & _KEEP_FIRST_BYTES.take(lengths, mode="clip")
    long = (lengths >= 8).nonzero()[0]
    beyond = lengths[long] - 8
    tails = np.zeros_like(hashes)
    tails[long] = eight_bytes_at[starts[long] + 8] & _KEEP_FIRST_BYTES.take(beyond, mode="clip")
    hashes += tails
    hashes *= _HASH_FACTOR  # It is odd, so equal hashes and equal tails mean equal first bytes.

    bits = len(starts).bit_length() or 1
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    table[slots] = np.arange(len(starts), dtype=np.int32)
    twins: Ints = table.take(slots).astype(np.int64)
    alone = ((hashes.take(twins) != hashes) | (tails.take(twins) != tails)).nonzero()[0]
    too_long = long[beyond >= 8]
    twins[alone], twins[too_long] = alone, too_long
    return twins

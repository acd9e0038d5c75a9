"""Many texts as one array of token numbers, made without a Python object for each token."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from scoring.rouge import words
from scoring.rouge.arrays import Ints, offsets, owners, ranges, runs
from scoring.rouge.options import Options
from scoring.rouge.pairs import Pairs

_COMPARED_BYTES = 16
_KEEP_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

Vocabulary = dict[str, int]


def new_vocabulary() -> Vocabulary:
    """Numbers terms as they come. A removed stop word, the empty term, is 0."""
    return defaultdict(count(1).__next__, {"": 0})


class Tokens:
    """The tokens of the texts of some pairs, end to end. A position is an index into `ids`."""

    def __init__(
        self,
        texts: Sequence[words.Text],
        pairs: Pairs[words.Text],
        options: Options,
        vocabulary: Vocabulary,
    ) -> None:
        prepared = [words.prepare(text, options.ascii) for text in texts]
        self._joined = b"\n".join([b"", *prepared, b" " * _COMPARED_BYTES])
        letters = words.blank_separators(self._joined, options.ascii)
        self.ids, self._byte_starts = _number_tokens(letters, options, vocabulary)
        if options.remove_stop_words:
            kept = self.ids.nonzero()
            self.ids, self._byte_starts = self.ids[kept], self._byte_starts[kept]
        self.pairs, self.vocabulary = pairs, vocabulary
        self.position_bits = max(len(self.ids), len(texts)).bit_length()
        text_starts = offsets(np.fromiter(map(len, prepared), np.int64) + 1)
        self.text_bounds: Ints = self._byte_starts.searchsorted(text_starts)
        self.text_lengths: Ints = np.diff(self.text_bounds)

    @cached_property
    def text_at(self) -> Ints:
        return owners(self.text_lengths)

    def following(self, positions: Ints) -> Ints:
        """How many tokens of its text come after each position."""
        return (self.text_bounds[1:] - 1)[self.text_at[positions]] - positions

    @cached_property
    def shared(self) -> Ints:
        """The positions of the tokens that both a model and a peer of their group have.

        No other token can be part of a hit. They are in order of token, then of position.
        """
        keys = self.ids << self.position_bits
        keys |= np.arange(len(keys))
        keys.sort()
        positions: Ints = keys & ((1 << self.position_bits) - 1)
        texts = self.text_at[positions]
        keys -= positions
        keys += self.pairs.first_model[texts]
        starts, sizes = runs(keys)
        is_model = self.pairs.is_model[texts]
        on_both_sides = (is_model[starts] > is_model[starts + sizes - 1]).nonzero()[0]
        return positions[ranges(starts[on_both_sides], sizes[on_both_sides])]

    @cached_property
    def is_shared(self) -> NDArray[np.bool]:
        mask = np.zeros(len(self.ids), bool)
        mask[self.shared] = True
        return mask

    @cached_property
    def sentence_bounds(self) -> Ints:
        """Lines without tokens are left out."""
        breaks = (np.frombuffer(self._joined, np.uint8) == ord("\n")).nonzero()[0]
        bounds: Ints = self._byte_starts.searchsorted(breaks)
        return bounds[runs(bounds)[0]]

    @cached_property
    def sentence_lengths(self) -> Ints:
        return np.diff(self.sentence_bounds)

    @cached_property
    def sentence_at(self) -> Ints:
        return owners(self.sentence_lengths)

    @cached_property
    def first_sentences(self) -> Ints:
        """The number of each text's first sentence, then the number of sentences."""
        return self.sentence_bounds.searchsorted(self.text_bounds)


def _number_tokens(letters: bytes, options: Options, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """Each token's number and the byte at which it starts."""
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

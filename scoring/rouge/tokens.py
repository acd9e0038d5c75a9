"""Many texts as one array of token numbers, made without a Python object for each token."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoring.rouge import words
from scoring.rouge.arrays import Ints, offsets, owners, ranges, runs
from scoring.rouge.options import Options

_COMPARED_BYTES = 16
_KEEP_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Vocabulary(dict[str, int]):
    """Numbers terms as they come. A removed stop word, the empty term, is 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, term: str) -> int:
        self[term] = number = len(self)
        return number


class Tokens:
    """The tokens of some texts, end to end. A position is an index into `ids`."""

    def __init__(self, texts: Sequence[words.Text], options: Options, vocabulary: Vocabulary):
        prepared = [words.prepare(text, options.ascii) for text in texts]
        self._joined = b"\n".join([b"", *prepared, b" " * _COMPARED_BYTES])
        letters = words.blank_separators(self._joined, options.ascii)
        self.ids, self._byte_starts = _number_tokens(letters, options, vocabulary)
        if options.remove_stop_words:
            kept = self.ids.nonzero()
            self.ids, self._byte_starts = self.ids[kept], self._byte_starts[kept]
        self.vocabulary = vocabulary
        text_starts = offsets(np.fromiter(map(len, prepared), np.int64) + 1)
        self.text_bounds: Ints = self._byte_starts.searchsorted(text_starts)
        self.text_lengths: Ints = np.diff(self.text_bounds)

    @cached_property
    def text_at(self) -> Ints:
        return owners(self.text_lengths)

    @cached_property
    def following(self) -> Ints:
        """For each position, how many tokens of its text come after it."""
        return self.text_bounds[1:].repeat(self.text_lengths) - np.arange(1, len(self.ids) + 1)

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
    return ids[twins], starts


def _twins(letters: bytes, starts: Ints, lengths: Ints) -> Ints:
    """For each token, one that is spelled alike and stands for it, so that few need looking up.

    Tokens meet in a hash table. One that finds another word in its slot, or is too long to
    compare as two integers, stands for itself.
    """
    eight_bytes_at = np.ndarray(len(letters) - 7, "<u8", letters, strides=1)
    head = eight_bytes_at[starts] & _KEEP_FIRST_BYTES.take(lengths, mode="clip")
    tail = np.zeros_like(head)
    long = (lengths > 8).nonzero()[0]
    tail[long] = eight_bytes_at[starts[long] + 8] & _KEEP_FIRST_BYTES.take(
        lengths[long] - 8, mode="clip"
    )
    bits = len(starts).bit_length() + 1
    slots = ((head + tail) * _HASH_FACTOR >> np.uint64(64 - bits)).view(np.int64)
    positions = np.arange(len(starts))
    table = np.empty(1 << bits, np.int64)
    table[slots] = positions
    twins: Ints = table[slots]
    alone = (head[twins] != head) | (tail[twins] != tail) | (lengths >= _COMPARED_BYTES)
    np.copyto(twins, positions, where=alone)
    return twins

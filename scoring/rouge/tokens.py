"""Many texts as one array of token numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rouge import words
from scoring.rouge.arrays import Ints, offsets, owners, ranges, runs
from scoring.rouge.options import Options
from scoring.rouge.pairs import Pairs
from scoring.rouge.vocabulary import COMPARED_BYTES, Vocabulary, number_tokens


class Shared(NamedTuple):
    """The tokens that both a model and a peer of their group have. No other is part of a hit.

    They are in order of group, then of term, then of position.
    """

    positions: Ints
    texts: Ints
    terms: Ints
    """Each group's terms are numbered anew. The fields below have a value for each number."""
    keys: Ints
    """The group's first text times the size of the vocabulary, plus the term's id."""
    starts: Ints
    in_models: Ints
    """How many of the term's tokens are in models. These come first."""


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
        self._joined = b"\n".join([b"", *prepared, b" " * COMPARED_BYTES])
        letters = words.blank_separators(self._joined, options.ascii)
        self.ids, self._byte_starts = number_tokens(letters, options, vocabulary)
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
    def shared(self) -> Shared:
        # From its highest bits down, a key holds group, term, whether in a peer, and position.
        pairs, bits = self.pairs, self.position_bits
        text_keys = (pairs.first_model * len(self.vocabulary) << 1 | ~pairs.is_model) << bits
        keys = text_keys.repeat(self.text_lengths)
        keys += self.ids << (bits + 1)
        keys |= np.arange(len(keys))
        keys.sort()
        starts, sizes = runs(keys >> bits)
        sides = keys[starts] >> bits
        both = (sides[:-1] ^ sides[1:] == 1).nonzero()[0]
        in_models = sizes[both]
        sizes = in_models + sizes[1:][both]
        positions = keys[ranges(starts[both], sizes)] & ((1 << bits) - 1)
        texts = self.text_at[positions]
        return Shared(positions, texts, owners(sizes), sides[both] >> 1, offsets(sizes), in_models)

    def times_shared(self, ids: Ints, texts: Ints) -> Ints:
        """How often each text has each term, or 0 if the other side of its group lacks the term."""
        shared, pairs = self.shared, self.pairs
        stock = shared.keys[shared.terms] * len(pairs.texts) + shared.texts
        wanted = (pairs.first_model[texts] * len(self.vocabulary) + ids) * len(pairs.texts) + texts
        return stock.searchsorted(wanted + 1) - stock.searchsorted(wanted)

    @cached_property
    def is_shared(self) -> NDArray[np.bool]:
        mask = np.zeros(len(self.ids), bool)
        mask[self.shared.positions] = True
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

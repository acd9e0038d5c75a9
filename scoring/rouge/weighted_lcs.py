"""ROUGE-W: like ROUGE-L, but a run of k consecutive matches is worth f(k) = k ** weight."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.rouge.arrays import Floats, Ints, owners, portions, ranges, runs, sums
from scoring.rouge.lcs import Marks, accept
from scoring.rouge.pairs import Counts
from scoring.rouge.tokens import Tokens

_CELLS_AT_ONCE = 1 << 25
_TABLES_AT_ONCE = 1024
_UP, _LEFT, _DIAGONAL = range(3)


def rouge_w(sentences: Tokens, budget: Tokens, weight: float) -> Counts:
    pairs = sentences.pairs
    f = power(np.arange(sentences.text_lengths.max(initial=0) + 2.0), weight)
    pair, position, accepted = accept(_marks(sentences, f), sentences, budget)
    order = np.argsort(pair * len(sentences.ids) + position)
    hits = _weigh_runs(pair[order], position[order], accepted[order], sentences, f, len(pairs))
    texts = sentences.text_at[sentences.sentence_bounds[:-1]]
    weighted_lengths = sums(texts, f[sentences.sentence_lengths], len(pairs.texts))
    # ROUGE-1.5.5 weights a model's length twice, so a text has a recall below 1 against itself.
    totals = power(np.where(pairs.is_model, weighted_lengths, budget.text_lengths), weight)
    counts = pairs.counts(totals, hits)
    return counts._replace(ranking_total=weighted_lengths[pairs.model])


def power(values: Floats, exponent: float) -> Floats:
    """By the C library, as Perl does it. NumPy's own power can differ in the last bit."""
    return np.array([value**exponent for value in values.tolist()], float)


def _weigh_runs(
    pair: Ints, position: Ints, accepted: NDArray[np.bool], tokens: Tokens, f: Floats, count: int
) -> Floats:
    """The sum of f(run) for each pair. A refused mark neither lengthens a run nor ends it."""
    sentence = pair * len(tokens.ids) + tokens.sentence_at[position]
    goes_on = np.zeros(len(pair), bool)
    goes_on[:-1] = (sentence[1:] == sentence[:-1]) & (position[1:] == position[:-1] + 1)
    pair, sentence, ends_run = pair[accepted], sentence[accepted], ~goes_on[accepted]
    starts, lengths = runs(sentence * 2 + (ends_run.cumsum() - ends_run) % 2)
    ended = ends_run[starts + lengths - 1]
    return sums(pair[starts[ended]], f[lengths[ended]], count)


def _marks(tokens: Tokens, f: Floats) -> Iterator[Marks]:
    """A table is filled for each model sentence and each peer sentence."""
    pairs, firsts, counts = tokens.pairs, tokens.first_sentences, np.diff(tokens.first_sentences)
    pair = owners(counts[pairs.model])
    model = ranges(firsts[pairs.model], counts[pairs.model])
    first_peer, facing = firsts[pairs.peer[pair]], counts[pairs.peer[pair]]
    for some in portions(facing):
        tables = pair[some].repeat(facing[some]), model[some].repeat(facing[some])
        yield from _mark_tables(tokens, *tables, ranges(first_peer[some], facing[some]), f)


def _mark_tables(tokens: Tokens, pair: Ints, model: Ints, peer: Ints, f: Floats) -> Iterator[Marks]:
    """Tables of like size are filled together."""
    lengths = tokens.sentence_lengths
    size_class = (2 * np.log2(np.maximum(lengths, 8))).astype(np.int64)
    shapes = size_class[model] << 8 | size_class[peer]
    by_shape = np.argsort(shapes)
    for start, count in zip(*runs(shapes[by_shape]), strict=True):
        alike = by_shape[start : start + count]
        cells = lengths[model[alike]].max() * lengths[peer[alike]].max()
        at_once = np.clip(_CELLS_AT_ONCE // cells, 1, _TABLES_AT_ONCE)
        for some in np.array_split(alike, -(-count // at_once)):
            moves = _fill(_columns(tokens, model[some], -1), _columns(tokens, peer[some], -2), f)
            table, place = _walk_back(moves, lengths[model[some]], lengths[peer[some]])
            yield pair[some[table]], tokens.sentence_bounds[model[some[table]]] + place


def _columns(tokens: Tokens, sentences: Ints, padding: int) -> NDArray[np.int32]:
    """A column of tokens for each sentence."""
    lengths = tokens.sentence_lengths[sentences]
    places = np.arange(lengths.max())[:, None]
    ids = tokens.ids.take(tokens.sentence_bounds[sentences] + places, mode="clip")
    return np.where(places < lengths, ids, padding).astype(np.int32)


def _fill(models: NDArray[np.int32], peers: NDArray[np.int32], f: Floats) -> NDArray[np.int8]:
    """The best move out of each cell [model place, peer place, table].

    Cells of one antidiagonal do not depend on each other, so each is filled in one step.
    Three are kept, indexed by model place plus one.
    """
    (height, count), width = models.shape, len(peers)
    moves = np.empty((height * width, count), np.int8)
    values = np.zeros((3, height + 1, count))
    run_lengths = np.zeros((3, height + 1, count), np.int32)
    backwards = peers[::-1].copy()
    for diagonal in range(height + width - 1):
        top, end = max(0, diagonal - width + 1), min(height, diagonal + 1)
        now, last, before = diagonal % 3, (diagonal - 1) % 3, (diagonal - 2) % 3
        up, left = values[last, top:end], values[last, top + 1 : end + 1]
        value = np.maximum(up, left, out=values[now, top + 1 : end + 1])
        move = (left > up).view(np.int8)
        run_length = run_lengths[now, top + 1 : end + 1]
        run_length.fill(0)

        shift = width - 1 - diagonal
        equal = (models[top:end] == backwards[top + shift : end + shift]).ravel().nonzero()[0]
        run = run_lengths[before, top:end].ravel()[equal]
        value.ravel()[equal] = values[before, top:end].ravel()[equal] + f[run + 1] - f[run]
        run_length.ravel()[equal] = run + 1
        move.ravel()[equal] = _DIAGONAL
        moves[top * (width - 1) + diagonal :: max(width - 1, 1)][: end - top] = move
    return moves.reshape(height, width, count)


def _walk_back(moves: NDArray[np.int8], heights: Ints, widths: Ints) -> tuple[Ints, Ints]:
    """The table and the model place of every diagonal move on the way from the last cell."""
    table, row, column = np.arange(len(heights)), heights - 1, widths - 1
    tables, rows = [], []
    while len(table):
        move = moves[row, column, table]
        matched = move == _DIAGONAL
        tables.append(table[matched])
        rows.append(row[matched])
        row, column = row - (move != _LEFT), column - (move != _UP)
        inside = (row | column) >= 0
        table, row, column = table[inside], row[inside], column[inside]
    return np.concatenate(tables), np.concatenate(rows)

"""Significance letters: two peers share a letter exactly when they do not differ."""

from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from scoring.stats.arrays import Mask

ALPHABET = ascii_uppercase + ascii_lowercase


class Group(NamedTuple):
    letter: str
    members: tuple[int, ...]
    """Places in the ranking, from 0. With unequal n they can have gaps."""


def letter_groups(differ: Mask) -> list[Group]:
    """The maximal groups with no differing pair, named from the top. Peers come best first.

    Paired tests can give exponentially many such groups. Past two for each peer, only enough are
    kept to hold every pair that does not differ.
    """
    # A set of peers is an integer with one bit for each.
    alike = [
        int.from_bytes(np.packbits(~row, bitorder="little").tobytes(), "little") & ~(1 << peer)
        for peer, row in enumerate(differ)
    ]
    limit = 2 * len(alike)
    groups = list(islice(_maximal_groups(alike), limit + 1))
    if len(groups) > limit:
        groups = list(_covering_groups(alike))
    ordered = sorted(tuple(_members(group)) for group in groups)
    return [Group(_letter(index), members) for index, members in enumerate(ordered)]


def letters(groups: list[Group], peers: int) -> list[str]:
    """Each peer's letters: A to Z, then a to z, then A2 and on with spaces between them."""
    held: list[list[str]] = [[] for _ in range(peers)]
    for group in groups:
        for member in group.members:
            held[member].append(group.letter)
    separator = " " if len(groups) > len(ALPHABET) else ""
    return [separator.join(names) for names in held]


def _letter(index: int) -> str:
    lap, place = divmod(index, len(ALPHABET))
    return ALPHABET[place] + (str(lap + 1) if lap else "")


def _members(group: int) -> Iterator[int]:
    while group:
        lowest = group & -group
        yield lowest.bit_length() - 1
        group ^= lowest


def _maximal_groups(alike: list[int]) -> Iterator[int]:
    """Bron and Kerbosch's search for maximal cliques, with a pivot and without recursion."""
    stack = [(0, (1 << len(alike)) - 1, 0)]
    while stack:
        group, candidates, excluded = stack.pop()
        if not candidates:
            if not excluded:
                yield group
            continue
        reach = {peer: alike[peer] & candidates for peer in _members(candidates | excluded)}
        # Peers alike with every other candidate are in every group, so they all join in one step.
        certain = [peer for peer, others in reach.items() if others | 1 << peer == candidates]
        for peer in certain:
            group, candidates = group | 1 << peer, candidates ^ 1 << peer
            excluded &= alike[peer]
        if certain:
            stack.append((group, candidates, excluded))
            continue
        for peer in _members(candidates & ~max(reach.values(), key=int.bit_count)):
            stack.append((group | 1 << peer, candidates & alike[peer], excluded & alike[peer]))
            candidates ^= 1 << peer
            excluded |= 1 << peer


def _covering_groups(alike: list[int]) -> Iterator[int]:
    """Maximal groups grown greedily, until every peer and every alike pair is in one."""
    unplaced = [others | 1 << peer for peer, others in enumerate(alike)]
    for peer in range(len(alike)):
        while unplaced[peer]:
            group, candidates = 1 << peer, alike[peer]
            while candidates:
                joiner = next(_members(candidates & unplaced[peer] or candidates))
                group |= 1 << joiner
                candidates &= alike[joiner]
            for member in _members(group):
                unplaced[member] &= ~group
            yield group

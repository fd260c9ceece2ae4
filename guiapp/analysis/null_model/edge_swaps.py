"""Edge swaps, which mix a graph's edges and keep every degree.

Two edges a–b and c–d swap ends to become a–d and c–b, unless that would make a self-loop or repeat an edge.
With direction, a cycle of three arcs may also turn round, which no series of swaps can do. Every move is as
likely as its reverse and a refused one still counts, so in the long run all simple graphs with these
degrees are equally likely.
"""

from collections.abc import Sequence

import numpy as np

from guiapp.runtime.arrays import Int32s, Int64s, Out, Rows, UInt32s
from guiapp.runtime.intrinsics import prefetch
from guiapp.runtime.kernels import helper, kernel
from guiapp.runtime.work import Job, Progress

# Five swaps an edge move each edge ten times. Where most are refused, as around hubs, more are attempted.
SWAPS_PER_EDGE = 5
FEWEST_ATTEMPTS_PER_EDGE = 10
MOST_ATTEMPTS_PER_EDGE = 100
_ATTEMPTS_PER_CALL = 100_000
_TURNS = 5  # layers stand in each other's way, so they move by turns
_MATRIX_ALLOWANCE = 2  # it may be 2² times the size of the hash table
_EMPTY = -1
_LOW_BITS = 2**31 - 1


def attempts_needed(layers: Sequence[Int32s], directed: bool) -> Job[list[int]]:
    """How many swaps to attempt in each layer, going by how many succeed in a short trial."""
    trials = [min(FEWEST_ATTEMPTS_PER_EDGE * len(ends), _ATTEMPTS_PER_CALL) for ends in layers]
    made = yield from swap_edges([ends.copy() for ends in layers], directed, trials, np.random.default_rng(0))
    wanted = SWAPS_PER_EDGE * np.array(trials) / np.maximum(made, 1)
    per_edge = wanted.clip(FEWEST_ATTEMPTS_PER_EDGE, MOST_ATTEMPTS_PER_EDGE)
    return [round(each * len(ends)) for each, ends in zip(per_edge, layers, strict=True)]


def swap_edges(
    layers: Sequence[Int32s], directed: bool, attempts: Sequence[int], random: np.random.Generator
) -> Job[list[int]]:
    """Rewire layers of sorted pairs in place, and count the moves made in each.

    Edges swap within their layer, and never onto a pair that any layer holds. Without direction the lower end
    stays first.
    """
    made = [0] * len(layers)
    movable = [(index, ends, _sources(ends, directed)) for index, ends in enumerate(layers) if len(ends) > 1]
    if not movable:
        return made
    table, shift = _table_of(np.concatenate(layers))
    turns = _TURNS if len(movable) > 1 else 1
    for index, ends, sources in movable * turns:
        for left in range(attempts[index] // turns, 0, -_ATTEMPTS_PER_CALL):
            yield Progress("Rewiring")
            picks = random.integers(2 * len(ends), size=2 * min(_ATTEMPTS_PER_CALL, left), dtype="u4")
            made[index] += _attempt(table, shift, ends, sources, directed, picks)
    return made


def _sources(ends: Int32s, directed: bool) -> Int32s:
    return ends[:, 0].copy() if directed else np.empty(0, np.int32)


def _table_of(ends: Int32s) -> tuple[Int64s, int]:
    """The set of edges: a hash table or, where that takes little more room, a much faster matrix of bits.

    The shift brings a hash into range. For a matrix it is negative, and the width is 2 to the power −shift.
    """
    hash_bits, row_bits = min((3 * len(ends)).bit_length(), 31), max(int(ends.max()).bit_length(), 3)
    if 2 * row_bits - 5 <= hash_bits + _MATRIX_ALLOWANCE:
        table, shift = np.zeros(2 ** (2 * row_bits - 5), np.int64), -row_bits
    else:
        table, shift = np.full(2**hash_bits, _EMPTY), 31 - hash_bits
    _fill(table, shift, ends)
    return table, shift


@helper
def _key(source: int, target: int, directed: bool) -> int:
    if directed:
        return (source << 31) | target
    return (min(source, target) << 31) | max(source, target)


@helper
def _home(key: int, shift: int) -> int:
    """The matrix has 32 bits to a word. The hash's factors are small enough that nothing overflows."""
    if shift < 0:
        return ((key >> 31 << -shift) | (key & _LOW_BITS)) >> 5
    return (((key >> 31) * 1327217885 + (key & _LOW_BITS) * 1621087961) & _LOW_BITS) >> shift


@helper
def _bit(key: int, shift: int) -> int:
    return 1 << (((key >> 31 << -shift) | key) & 31)


@helper
def _find(table: Int64s, shift: int, key: int) -> int:
    """The slot that holds a key, or else the empty one where it belongs."""
    slot = _home(key, shift)
    while table[np.uint64(slot)] != _EMPTY and table[np.uint64(slot)] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def _has(table: Int64s, shift: int, key: int) -> bool:
    if shift < 0:
        return bool(table[np.uint64(_home(key, shift))] & _bit(key, shift))
    return bool(table[np.uint64(_find(table, shift, key))] == key)


@helper
def _add(table: Int64s, shift: int, key: int) -> None:
    if shift < 0:
        table[np.uint64(_home(key, shift))] |= _bit(key, shift)
    else:
        table[np.uint64(_find(table, shift, key))] = key


@helper
def _remove(table: Int64s, shift: int, key: int) -> None:
    if shift < 0:
        table[np.uint64(_home(key, shift))] ^= _bit(key, shift)
        return
    # Later entries close up over the hole, so that no search stops short of them.
    mask, hole = len(table) - 1, _find(table, shift, key)
    slot = (hole + 1) & mask
    while table[np.uint64(slot)] != _EMPTY:
        other = int(table[np.uint64(slot)])
        if (slot - _home(other, shift)) & mask >= (slot - hole) & mask:
            table[np.uint64(hole)] = other
            hole = slot
        slot = (slot + 1) & mask
    table[np.uint64(hole)] = _EMPTY


@helper
def _set_edge(table: Int64s, shift: int, ends: Int32s, edge: int, key: int) -> None:
    _remove(table, shift, _key(int(ends[edge, 0]), int(ends[edge, 1]), True))
    _add(table, shift, key)
    ends[edge, 0], ends[edge, 1] = key >> 31, key & _LOW_BITS


@helper
def _proposal(ends: Int32s, picks: UInt32s, at: int, directed: bool) -> tuple[int, int, int, int]:
    """A pick is twice an edge's number, plus a bit that says which way round to take an undirected one."""
    first, second = int(picks[at]) >> 1, int(picks[at + 1]) >> 1
    turned = 0 if directed else int(picks[at + 1]) & 1
    return int(ends[first, 0]), int(ends[first, 1]), int(ends[second, turned]), int(ends[second, 1 - turned])


@kernel
def _fill(table: Out[Int64s], shift: int, ends: Rows[Int32s]) -> None:
    for edge in range(len(ends)):
        _add(table, shift, _key(int(ends[edge, 0]), int(ends[edge, 1]), True))


@kernel
def _attempt(
    table: Out[Int64s], shift: int, ends: Out[Rows[Int32s]], sources: Int32s, directed: bool, picks: UInt32s
) -> int:
    """An arc never changes its source, so the sorted `sources` stay true of a directed graph."""
    made, flat = 0, ends.reshape(-1)
    for at in range(0, len(picks), 2):
        if at + 17 < len(picks):
            prefetch(flat, picks[at + 16])
            prefetch(flat, picks[at + 17])
            a, b, c, d = _proposal(ends, picks, at + 8, directed)
            prefetch(table, _home(_key(a, b, directed), shift))
            prefetch(table, _home(_key(c, d, directed), shift))
            prefetch(table, _home(_key(a, d, directed), shift))
            prefetch(table, _home(_key(c, b, directed), shift))
        first, second = int(picks[at]) >> 1, int(picks[at + 1]) >> 1
        a, b, c, d = _proposal(ends, picks, at, directed)
        one, other = _key(a, d, directed), _key(c, b, directed)
        if a == d or _has(table, shift, one):
            continue
        if b == c:
            other, last = _key(b, a, True), _key(d, b, True)
            is_cycle = directed and _has(table, shift, _key(d, a, True))
            if not is_cycle or _has(table, shift, other) or _has(table, shift, last):
                continue
            third = int(np.searchsorted(sources, d))
            while third < len(ends) and sources[third] == d and ends[third, 1] != a:
                third += 1
            if third == len(ends) or sources[third] != d:
                continue  # the arc that closes the cycle is in another layer
            _set_edge(table, shift, ends, third, last)
        elif _has(table, shift, other):
            continue
        _set_edge(table, shift, ends, first, one)
        _set_edge(table, shift, ends, second, other)
        made += 1
    return made

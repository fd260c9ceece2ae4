"""Repulsion between all pairs in O(n log n), after Barnes and Hut (1986).

Each part's nodes are sorted along a Hilbert curve and cut into full leaves, and every four cells share a
parent. So the tree's shape depends only on the sizes of the parts, and it cannot grow deep however the
points crowd. A whole leaf shares one list of sources, and the processor's vector lanes run across the leaf:
each node's sum keeps its order, and the bits are the same with or without vectors.
"""

import numpy as np

from guiapp.runtime.arrays import Float32s, Float64s, Int64s, Out, Rows, UInt32s, UInt64s
from guiapp.runtime.kernels import helper, kernel

LEAF = 32
BRANCHES = 4
OPENING = 1.0
"""A cell acts as one body when its diagonal is at most this many times its distance."""
REACH = 8.0
"""The curve covers coordinates up to this size. A part's root mean square radius is 1."""
CURVE_BITS = 18
GRAIN = 2 * REACH / 2**CURVE_BITS

# The columns of a cell.
X, Y, MASS, SPAN, LEFT, RIGHT, BOTTOM, TOP = range(8)
# The stretches of a leaf's scratch array. Being one array tells the compiler that they do not overlap.
LANE_X, LANE_Y, PUSH_X, PUSH_Y, STIFFNESS, LANES_END = range(0, 6 * LEAF, LEAF)

_ZERO, _ONE, _TOUCHING = np.float32(0), np.float32(1), np.float32(1e-12)


class Tree:
    def __init__(self, part_starts: Int64s, masses: Float64s) -> None:
        sizes = np.diff(part_starts)
        count = len(masses)
        leaves = (sizes + LEAF - 1) // LEAF
        self.leaf_count = int(leaves.sum())
        self._masses = masses
        self._part_starts = part_starts
        self._largest_part = int(sizes.max())
        # What a cell holds: points for a leaf, cells for any other. Leaves come first, parents after children.
        contents = np.empty((2 * self.leaf_count, 2), np.uint32)
        self._roots = np.empty(self.leaf_count, np.uint32)
        self._contents = contents[: _branch(part_starts, self.leaf_count, contents, self._roots)]
        self._cells = np.empty((len(self._contents), 8))
        self._order = np.arange(count, dtype=np.uint32)
        self._points = np.empty((count, 3), np.float32)

    def sort(self, positions: Float64s) -> None:
        """Deal the nodes into leaves afresh. A stale order is slower to use, but no less accurate."""
        index_bits = len(positions).bit_length()
        part_bits = (len(self._part_starts) - 2).bit_length()
        curve_bits = min(CURVE_BITS, (63 - index_bits - part_bits) // 2)
        keys = np.empty(len(positions), np.uint64)
        _curve_keys(positions, self._part_starts, _CURVE, curve_bits // 3, index_bits, keys)
        keys.sort()
        self._order = (keys & np.uint64(2**index_bits - 1)).astype(np.uint32)

    def fit(self, positions: Float64s) -> None:
        """Bring the cells' boxes and centres of mass up to date."""
        _fit(positions, self._masses, self._order, self._contents, self.leaf_count, self._points, self._cells)

    def repel(self, first_leaf: int, end_leaf: int, cushion: float, pushes: Float32s) -> None:
        """For the nodes of some leaves, write Σ c d and Σ c, where c = m (1 + cushion² / d²) / d².

        The sums run over the other nodes of the part, with m their mass and d the vector from them.
        """
        _repel(
            self._points,
            self._order,
            self._contents,
            self._cells,
            self._roots,
            first_leaf,
            end_leaf,
            cushion,
            np.empty(self._largest_part // 8 + 8, np.uint32),
            np.empty(3 * (self._largest_part + 4), np.float32),
            np.zeros(LANES_END, np.float32),
            pushes,
        )


def _curve_table() -> UInt32s:
    """Three steps of the Hilbert curve at once: (turn, 3 bits of x, 3 of y) gives (next turn, 6 bits)."""
    entries = np.arange(256)
    swapped, flipped, digits = entries >> 6 & 1, entries >> 7, np.zeros(256, np.int64)
    for bit in (2, 1, 0):
        x, y = (entries >> 3 + bit & 1) ^ flipped, (entries >> bit & 1) ^ flipped
        x, y = np.where(swapped, y, x), np.where(swapped, x, y)
        digits = digits << 2 | (3 * x) ^ y
        swapped, flipped = swapped ^ (1 - y), flipped ^ (x & (1 - y))
    return (flipped << 7 | swapped << 6 | digits).astype(np.uint32)


_CURVE = _curve_table()


@kernel
def _curve_keys(
    positions: Rows[Float64s],
    part_starts: Int64s,
    curve: UInt32s,
    steps: int,
    index_bits: int,
    keys: Out[UInt64s],
) -> None:
    last = (1 << 3 * steps) - 1.0
    for part in range(len(part_starts) - 1):
        for node in range(part_starts[part], part_starts[part + 1]):
            x = int(min(max(positions[node, 0] / (2 * REACH) + 0.5, 0.0), 1.0) * last)
            y = int(min(max(positions[node, 1] / (2 * REACH) + 0.5, 0.0), 1.0) * last)
            key, entry = part, 0
            for shift in range(3 * steps - 3, -1, -3):
                entry = int(np.int64(curve[entry & 192 | (x >> shift & 7) << 3 | y >> shift & 7]))
                key = key << 6 | entry & 63
            keys[node] = key << index_bits | node


@kernel
def _branch(part_starts: Int64s, leaf_count: int, contents: Out[Rows[UInt32s]], roots: Out[UInt32s]) -> int:
    leaves, cells = 0, leaf_count
    for part in range(len(part_starts) - 1):
        first_leaf = leaves
        for start in range(part_starts[part], part_starts[part + 1], LEAF):
            contents[leaves, 0] = start
            contents[leaves, 1] = min(start + LEAF, part_starts[part + 1])
            leaves += 1
        first, end = first_leaf, leaves
        while end - first > 1:
            next_first = cells
            for start in range(first, end, BRANCHES):
                contents[cells, 0] = start
                contents[cells, 1] = min(start + BRANCHES, end)
                cells += 1
            first, end = next_first, cells
        for leaf in range(first_leaf, leaves):
            roots[leaf] = first
    return cells


@kernel
def _fit(
    positions: Rows[Float64s],
    masses: Float64s,
    order: UInt32s,
    contents: Rows[UInt32s],
    leaf_count: int,
    points: Out[Rows[Float32s]],
    cells: Out[Rows[Float64s]],
) -> None:
    for cell in range(len(contents)):
        total = moment_x = moment_y = 0.0
        left = bottom = np.inf
        right = top = -np.inf
        for item in range(contents[cell, 0], contents[cell, 1]):
            if cell < leaf_count:
                node = order[item]
                x, y, mass = positions[node, 0], positions[node, 1], masses[node]
                points[item, X], points[item, Y], points[item, MASS] = x, y, mass
                left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
            else:
                x, y, mass = cells[item, X], cells[item, Y], cells[item, MASS]
                left, right = min(left, cells[item, LEFT]), max(right, cells[item, RIGHT])
                bottom, top = min(bottom, cells[item, BOTTOM]), max(top, cells[item, TOP])
            total += mass
            moment_x += mass * x
            moment_y += mass * y
        cells[cell, X], cells[cell, Y], cells[cell, MASS] = moment_x / total, moment_y / total, total
        cells[cell, LEFT], cells[cell, RIGHT], cells[cell, BOTTOM], cells[cell, TOP] = (
            left,
            right,
            bottom,
            top,
        )
        diagonal = (right - left) * (right - left) + (top - bottom) * (top - bottom)
        # The curve cannot order points within one grain, so a big cell that small is never opened.
        cells[cell, SPAN] = 0.0 if cell >= leaf_count and diagonal < 8 * GRAIN * GRAIN else diagonal


@helper
def _list_sources(
    points: Float32s,
    contents: UInt32s,
    cells: Float64s,
    root: int,
    leaf: int,
    leaf_count: int,
    queue: UInt32s,
    sources: Float32s,
) -> int:
    """Write the x, y and mass of every cell or point that acts on a leaf. Returns the length written."""
    left, right, bottom, top = cells[leaf, LEFT], cells[leaf, RIGHT], cells[leaf, BOTTOM], cells[leaf, TOP]
    queue[0] = root
    head, tail, used = 0, 1, 0
    while head < tail:
        cell = queue[np.uint32(head)]
        head += 1
        x, y = cells[cell, X], cells[cell, Y]
        gap_x, gap_y = max(left - x, x - right, 0.0), max(bottom - y, y - top, 0.0)
        if cells[cell, SPAN] <= OPENING * OPENING * (gap_x * gap_x + gap_y * gap_y):
            used = _append(sources, used, np.float32(x), np.float32(y), np.float32(cells[cell, MASS]))
        elif cell < leaf_count:
            for point in range(contents[cell, 0], contents[cell, 1]):
                used = _append(sources, used, points[point, X], points[point, Y], points[point, MASS])
        else:
            for child in range(contents[cell, 0], contents[cell, 1]):
                queue[np.uint32(tail)] = child
                tail += 1
    while used % 12:
        used = _append(sources, used, _ZERO, _ZERO, _ZERO)
    return used


@helper
def _append(sources: Float32s, used: int, x: np.float32, y: np.float32, mass: np.float32) -> int:
    sources[np.uint64(used)], sources[np.uint64(used + 1)], sources[np.uint64(used + 2)] = x, y, mass
    return used + 3


@helper
def _push(
    dx: np.float32, dy: np.float32, mass: np.float32, cushion: np.float32
) -> tuple[np.float32, np.float32, np.float32]:
    squared = dx * dx + dy * dy
    inverse = _ONE / (squared + _TOUCHING)
    strength = (mass if squared > _ZERO else _ZERO) * inverse * (_ONE + cushion * inverse)
    return strength * dx, strength * dy, strength


@kernel
def _repel(
    points: Rows[Float32s],
    order: UInt32s,
    contents: Rows[UInt32s],
    cells: Rows[Float64s],
    roots: UInt32s,
    first_leaf: int,
    end_leaf: int,
    cushion: float,
    queue: Out[UInt32s],
    sources: Out[Float32s],
    lanes: Out[Float32s],
    pushes: Out[Rows[Float32s]],
) -> None:
    cushion_squared = np.float32(cushion * cushion)
    for leaf in range(first_leaf, end_leaf):
        start, end = contents[leaf, 0], contents[leaf, 1]
        for point in range(start, end):
            lanes[LANE_X + point - start] = points[point, X]
            lanes[LANE_Y + point - start] = points[point, Y]
        for lane in range(PUSH_X, LANES_END):
            lanes[lane] = _ZERO
        used = _list_sources(points, contents, cells, roots[leaf], leaf, len(roots), queue, sources)
        # Four sources at a time, so that the sums go through memory a quarter as often.
        for at in range(0, used, 12):
            x0, y0, mass0 = sources[at], sources[at + 1], sources[at + 2]
            x1, y1, mass1 = sources[at + 3], sources[at + 4], sources[at + 5]
            x2, y2, mass2 = sources[at + 6], sources[at + 7], sources[at + 8]
            x3, y3, mass3 = sources[at + 9], sources[at + 10], sources[at + 11]
            for lane in range(LEAF):
                x, y = lanes[LANE_X + lane], lanes[LANE_Y + lane]
                a = _push(x - x0, y - y0, mass0, cushion_squared)
                b = _push(x - x1, y - y1, mass1, cushion_squared)
                c = _push(x - x2, y - y2, mass2, cushion_squared)
                d = _push(x - x3, y - y3, mass3, cushion_squared)
                lanes[PUSH_X + lane] += a[0] + b[0] + c[0] + d[0]
                lanes[PUSH_Y + lane] += a[1] + b[1] + c[1] + d[1]
                lanes[STIFFNESS + lane] += a[2] + b[2] + c[2] + d[2]
        for point in range(start, end):
            node = order[point]
            pushes[node, 0] = lanes[PUSH_X + point - start]
            pushes[node, 1] = lanes[PUSH_Y + point - start]
            pushes[node, 2] = lanes[STIFFNESS + point - start]

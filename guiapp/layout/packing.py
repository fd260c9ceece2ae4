"""Arranging components on a landscape page.

Every component gets its box before any force is computed, from the discs that it holds. So the picture
unfolds in place, components cannot meet, and small ones are drawn at the scale of large ones.
"""

import math

import numpy as np

from guiapp.runtime.arrays import Float64s, Int64s, Out, Rows
from guiapp.runtime.kernels import kernel

PAGE_ASPECT = 1.6
BOX_ASPECT = 1.25
GAP = 1.0
"""Between boxes. The unit of length is the side of the square that a node of relative radius 1 is given."""
LARGEST_STRETCH = 1.2
SMALLEST_STRETCHED = 20
LARGEST_TURNED = 2000

_ANGLES = np.radians(sorted(range(-87, 91, 3), key=abs))
_TURNS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class ComponentBoxes:
    """A box for each part, the largest at the top left. The part with most nodes must come first."""

    def __init__(self, part_starts: Int64s, areas: Float64s) -> None:
        """`areas` is the room that each node needs."""
        self._starts, self._sizes = part_starts[:-1], np.diff(part_starts)
        rooms = np.add.reduceat(areas, self._starts)
        # Parts with equally many nodes get equal boxes, which line up.
        rooms = np.bincount(self._sizes, rooms)[self._sizes] / np.bincount(self._sizes)[self._sizes]
        aspects = np.full(len(rooms), BOX_ASPECT)
        aspects[0] = np.interp(rooms[0] / rooms.sum(), [0.7, 1.0], [BOX_ASPECT, PAGE_ASPECT])
        # A large part holds clusters and voids, so it needs more room for each node than a tiny one.
        room_factor = np.interp(np.log2(self._sizes), [0, 1, 8], [0.0, 0.8, 1.3])
        sides = room_factor * (np.sqrt(rooms) - 0.8)
        self._boxes = np.column_stack([sides * np.sqrt(aspects), sides / np.sqrt(aspects)])
        self._boxes[self._sizes == 2, 1] = 0.0
        # A small part's nodes must lie nearer to each other than to the next part's.
        margins = sides * np.interp(np.log2(self._sizes), [5, 8], [0.45, 0.05])
        self._centres = pack(self._boxes + (np.where(self._sizes > 1, 1.4 * GAP, GAP) + margins)[:, None])

    def place(self, positions: Float64s) -> Float64s:
        """Fit each part, given around its own origin, into its box."""
        lows = np.minimum.reduceat(positions, self._starts)
        highs = np.maximum.reduceat(positions, self._starts)
        fits = self._boxes / np.maximum(highs - lows, 1e-9)
        # A pair has a flat box, so it must not be scaled by its height.
        fits[self._sizes == 2, 1] = np.inf
        stretches = np.where(self._sizes >= SMALLEST_STRETCHED, LARGEST_STRETCH, 1.0)
        scales = np.minimum(fits, (fits.min(axis=1) * stretches)[:, None])
        scales[self._sizes == 2, 1] = 0.0
        shifts = self._centres - scales * (lows + highs) / 2
        placed: Float64s = positions * np.repeat(scales, self._sizes, axis=0)
        placed += np.repeat(shifts, self._sizes, axis=0)
        return placed


def turn_to_landscape(part_starts: Int64s, positions: Float64s) -> None:
    """Turn each part, in place, to the angle at which it can be drawn largest on the page."""
    # The large parts at the front are not turned, and without them there may be too little to compile for.
    first = int(np.append(np.diff(part_starts) <= LARGEST_TURNED, True).argmax())
    _turn(part_starts[first:] - part_starts[first], _TURNS, positions[part_starts[first] :])


def pack(boxes: Float64s) -> Float64s:
    """The boxes' centres, for the width of page on which they come out largest."""
    order = np.argsort(-boxes[:, 1], kind="stable")
    boxes = boxes[order]
    centres, free = np.empty_like(boxes), np.empty((len(boxes) + 1, 4))
    ideal = math.sqrt(PAGE_ASPECT * (boxes[:, 0] * boxes[:, 1]).sum())
    widths = np.maximum(ideal * np.linspace(0.9, 1.5, 25), boxes[:, 0].max()).tolist()
    best = min(widths, key=lambda width: _fill(boxes, width, free, centres))
    _fill(boxes, best, free, centres)
    centres[order] = centres - (centres.min(axis=0) + centres.max(axis=0)) / 2
    return centres


@kernel
def _fill(
    boxes: Rows[Float64s], page_width: float, free: Out[Rows[Float64s]], centres: Out[Rows[Float64s]]
) -> float:
    """Set boxes like words that flow around pictures. Returns the height of the page that shows them all.

    `free` is a stack of empty rectangles: left, top, width and height. A box takes the corner of the topmost
    that it fits, and leaves the room below it and then the room beside it.
    """
    free[0, 0], free[0, 1], free[0, 2], free[0, 3] = 0.0, 0.0, page_width, np.inf
    last, needed = 0, 0.0
    for box in range(len(boxes)):
        width, height = boxes[box, 0], boxes[box, 1]
        # A box may be a little taller than its row, at the cost of some of the gap.
        while free[last, 2] < width or free[last, 3] < height - 0.2 * GAP:
            last -= 1
        left, top = free[last, 0], free[last, 1]
        height = min(height, free[last, 3])
        centres[box, 0], centres[box, 1] = left + width / 2, -top - height / 2
        needed = max(needed, (left + width) / PAGE_ASPECT, top + height)
        free[last, 1] += height
        free[last, 3] -= height
        last += 1
        free[last, 0], free[last, 1] = left + width, top
        free[last, 2], free[last, 3] = free[last - 1, 2] - width, height
    return needed


@kernel
def _turn(part_starts: Int64s, turns: Rows[Float64s], positions: Out[Rows[Float64s]]) -> None:
    for part in range(len(part_starts) - 1):
        first, end = part_starts[part], part_starts[part + 1]
        if end - first > LARGEST_TURNED:
            continue
        # A picture that has taken shape on screen should not swing round for a small gain.
        turn_penalty = (end - first) / 400
        best, least = 0, np.inf
        for turn in range(len(turns)):
            cosine, sine = turns[turn, 0], turns[turn, 1]
            left = bottom = np.inf
            right = top = -np.inf
            for node in range(first, end):
                x = cosine * positions[node, 0] - sine * positions[node, 1]
                y = sine * positions[node, 0] + cosine * positions[node, 1]
                left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
            # The second term lays a long thin part level, and not along the page's diagonal.
            needed = max((right - left) / PAGE_ASPECT, top - bottom) + 0.5 * (top - bottom)
            needed *= 1 + turn_penalty * sine * sine
            if needed < least:
                best, least = turn, needed
        cosine, sine = turns[best, 0], turns[best, 1]
        for node in range(first, end):
            x, y = positions[node, 0], positions[node, 1]
            positions[node, 0], positions[node, 1] = cosine * x - sine * y, sine * x + cosine * y

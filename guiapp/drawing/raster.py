"""Pixels for many edges. Colour and coverage are summed for each pixel and shaded afterwards, so the
order of the edges does not matter and a crowd stays readable.

Each call fills one horizontal band of a premultiplied ARGB image, which lets threads share the image.
"""

import math

import numpy as np

from guiapp.runtime.arrays import Float32s, Int32s, Out, Rows, UInt32s, UInt64s
from guiapp.runtime.intrinsics import add_multiple, prefetch
from guiapp.runtime.kernels import helper, kernel, uncounted_helper

FULL_COVER = 32
_MOST_PIECES = 40.0
DASH, DASH_GAP, DASH_GROWTH = 4.5, 3.0, 0.25
"""In logical pixels. Both grow by a share for each pixel of the line's width."""
BORDER = 2
"""Spare pixels around the sums, which spare the inner loop its bounds checks."""
_ONE = 1 << 30  # in fixed point
_TILES_ACROSS, _TILES_DOWN, _KEYS = 32, 4, 256
_EDGES_AT_A_TIME, _RUNS_AT_A_TIME = 1024, 1 << 15
MOST_RUNS, RUN_WORDS = 2 * _RUNS_AT_A_TIME, 8
"""A run is a straight line a pixel thick, clipped to the band. The last edge of a batch may add many."""
_V, _FRACTION, _RISE, _U, _STEPS, _COVER, _COLOUR, _KEY = range(RUN_WORDS)

type _Line = tuple[float, float, float, float]
"""A start and a change."""
type _Pen = tuple[float, int, float]
"""Thickness, colour and strength."""


@helper
def _clip(start: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The values of t for which start + t × change lies between low and high."""
    if abs(change) < 1e-9:
        return (-1e18, 1e18) if low <= start <= high else (1e18, -1e18)
    inverse = 1 / change
    first, second = (low - start) * inverse, (high - start) * inverse
    return min(first, second), max(first, second)


@kernel
def draw_edges(
    edges: Rows[UInt32s],
    every: int,
    points: Rows[Float32s],
    membership: Int32s,
    colours: UInt32s,
    widths: Float32s,
    shifts: Float32s,
    width: float,
    margin: float,
    bend: float,
    dash_scale: float,
    neutral: int,
    neutral_share: float,
    opacity: float,
    top: int,
    is_first: bool,
    band: Out[Rows[UInt32s]],
    sums: Out[UInt64s],
    runs: Out[Rows[Int32s]],
    spare: Out[UInt32s],
) -> None:
    """Add one edge in `every` to the sums, which the first call clears, and shade the band from them.

    Points at NaN are left out. `widths` is empty if all are alike, and `shifts` if no edge is moved aside.
    No straight edge reaches further aside than `margin`. `dash_scale` is 0 for solid lines, and else the
    pixel ratio. A pixel takes two words of `sums`: red and green, then blue and coverage. `runs` and `spare`
    are `MOST_RUNS` long.

    It is one kernel, because a thread may wait milliseconds for the GIL between two. Edges are sieved, cut
    into runs and drawn in separate loops, so that the processor seldom guesses a branch wrongly.
    """
    rows, columns = band.shape
    for word in range(len(sums) if is_first else 0):
        sums[word] = 0
    above, below = np.float32(top - margin), np.float32(top + rows + margin)
    start = count = 0
    while start < len(edges):
        found, stop = 0, min(start + every * _EDGES_AT_A_TIME, len(edges))
        for edge in range(np.uint64(start), np.uint64(stop), np.uint64(every)):
            first, second = edges[edge, 0], edges[edge, 1]
            high, low = min(points[first, 1], points[second, 1]), max(points[first, 1], points[second, 1])
            if bend != 0:
                bow = np.float32(bend / 2) * abs(points[second, 0] - points[first, 0])
                high, low = high - bow, low + bow
            spare[np.uint64(found)] = edge
            found += int((low > above) & (high < below))
        start = stop
        for turn in range(found):
            index = spare[turn]
            if count >= _RUNS_AT_A_TIME:
                start = int(index)
                break
            first, second = edges[index, 0], edges[index, 1]
            x, y = float(points[first, 0]), float(points[first, 1]) - top
            dx, dy = float(points[second, 0]) - x, float(points[second, 1]) - top - y
            thickness = width * float(widths[index]) if len(widths) else width
            if len(shifts):
                shift = width * float(shifts[index]) / max(math.sqrt(dx * dx + dy * dy), 1e-9)
                x, y = x + shift * dy, y - shift * dx
            inside = int(membership[first] == membership[second])
            colour = neutral + inside * (int(colours[first]) - neutral)
            pen = thickness, colour, neutral_share + inside * (1 - neutral_share)
            if bend == 0 and dash_scale == 0:
                count = _cut_line((x, y, dx, dy), pen, rows, columns, runs, count)
            else:
                count = _cut_curve((x, y, dx, dy), bend, dash_scale, pen, rows, columns, runs, count)
        if count >= _RUNS_AT_A_TIME or start == len(edges):
            _add_runs(runs, count, spare, columns, sums)
            count = 0
    _shade(sums.view(np.uint32), opacity, band)


@uncounted_helper
def _cut_curve(
    line: _Line,
    bend: float,
    dash_scale: float,
    pen: _Pen,
    rows: int,
    columns: int,
    runs: Rows[Int32s],
    count: int,
) -> int:
    """Into straight pieces, and those into dashes. A solid piece is one long dash."""
    start_x, start_y, across, down = line
    pieces = 1 if bend == 0 else int(min(2 + 0.5 * math.sqrt(abs(across) + abs(down)), _MOST_PIECES))
    x, y, travelled, margin = start_x, start_y, 0.0, pen[0] + 1
    scale = 1e12 if dash_scale == 0 else dash_scale + DASH_GROWTH * pen[0]
    period = (DASH + DASH_GAP) * scale
    for piece in range(1, pieces + 1):
        along = piece / pieces
        aside = 2 * bend * along * (1 - along)
        dx, dy = start_x + along * across + aside * down - x, start_y + along * down - aside * across - y
        length = math.sqrt(dx * dx + dy * dy)
        first, last = 0, 0 if length > 0 else -1
        if dash_scale != 0 and length > 0:
            # Far more of a line may lie outside the band than inside it.
            left, right = _clip(x, dx, -margin, columns + margin)
            upper, lower = _clip(y, dy, -margin, rows + margin)
            enter, leave = max(left, upper, 0.0), min(right, lower, 1.0)
            last = -1
            if enter <= leave:
                first, last = (
                    int((travelled + enter * length) / period),
                    int((travelled + leave * length) / period),
                )
        for dash in range(first, last + 1):
            start = max(dash * period - travelled, 0.0) / length
            share = min(dash * period + DASH * scale - travelled, length) / length - start
            if share > 0:
                part = x + start * dx, y + start * dy, share * dx, share * dy
                count = _cut_line(part, pen, rows, columns, runs, count)
        x, y, travelled = x + dx, y + dy, travelled + length
    return count


@uncounted_helper
def _cut_line(line: _Line, pen: _Pen, rows: int, columns: int, runs: Rows[Int32s], count: int) -> int:
    """Into runs that lie side by side, after the `count` that there are. Returns the new count."""
    x, y, dx, dy = line
    thickness, colour, share = pen
    # A run steps along its longer axis, u. The axes are swapped by arithmetic, as a branch would be a guess.
    steep = int(abs(dx) < abs(dy))
    u, v = x + steep * (y - x), y - steep * (y - x)
    du, dv = dx + steep * (dy - dx), dy - steep * (dy - dx)
    u_count, v_count = columns + steep * (rows - columns), rows - steep * (rows - columns)
    if not abs(du) > 0.25:  # NaN too
        return count
    slope = dv / du
    strands = max(1, math.ceil(thickness - 0.25))
    spacing = thickness / strands * math.sqrt(1 + slope * slope)
    column = int(min(max((x + dx / 2) * (_TILES_ACROSS / columns), 0.0), _TILES_ACROSS - 1.0))
    row = int(min(max((y + dy / 2) * (_TILES_DOWN / rows), 0.0), _TILES_DOWN - 1.0))
    for strand in range(min(strands, len(runs) - count)):
        # v at the centre of column 0, measured from the centre of row 0
        base = v + (0.5 - u) * slope - 0.5 + spacing * (strand + 0.5 - 0.5 * strands)
        enter, leave = _clip(base, slope, -1.0, float(v_count))
        enter = min(max(enter, min(u, u + du) - 0.5, 0.0), float(u_count))
        leave = max(min(leave, max(u, u + du) - 0.5, u_count - 1.0), -1.0)
        begin, at = math.ceil(enter), np.uint64(count)
        fixed, steps = int((base + begin * slope + BORDER) * _ONE), math.floor(leave) + 1 - begin
        runs[at, _V], runs[at, _FRACTION], runs[at, _RISE] = fixed >> 30, fixed & _ONE - 1, int(slope * _ONE)
        runs[at, _U], runs[at, _STEPS] = begin + BORDER, steps
        runs[at, _COVER], runs[at, _COLOUR] = int(FULL_COVER * spacing * share + 0.5), colour
        runs[at, _KEY] = 2 * (column * _TILES_DOWN + row) + steep
        count += steps > 0
    return count


@uncounted_helper
def _add_runs(runs: Rows[Int32s], count: int, order: UInt32s, columns: int, sums: UInt64s) -> None:
    """Tile by tile, so that a run finds its pixels in the cache. Each step is shared between two pixels."""
    starts, one = len(order) - _KEYS - 1, np.uint32(1)
    count = min(count, starts)
    for key in range(_KEYS + 1):
        order[starts + key] = 0
    for run in range(count):
        order[np.uint64(starts + runs[run, _KEY] + 1)] += one
    for key in range(_KEYS):
        order[starts + key + 1] += order[starts + key]
    for run in range(count):
        place = np.uint64(starts + runs[run, _KEY])
        order[order[place]] = run
        order[place] += one
    stride = columns + 2 * BORDER
    for turn in range(count):
        prefetch(runs, RUN_WORDS * int(order[turn + 6]))
        index = order[turn]
        colour, cover = int(runs[index, _COLOUR]), int(runs[index, _COVER])
        red_green, blue_cover = (colour >> 16) << 32 | colour >> 8 & 255, (colour & 255) << 32 | 1
        u_step = 2 + 2 * (int(runs[index, _KEY]) & 1) * (stride - 1)
        v_step = 2 * (stride + 1) - u_step
        fixed, rise = (
            4 * (int(runs[index, _V]) * _ONE + int(runs[index, _FRACTION])),
            4 * int(runs[index, _RISE]),
        )
        at = int(runs[index, _U]) * u_step
        end = at + int(runs[index, _STEPS]) * u_step
        while at < end:
            upper = ((fixed & 0xFFFFFFFF) * cover + 0x80000000) >> 32
            near = np.uint64(at + (fixed >> 32) * v_step)
            add_multiple(sums, near, cover - upper, red_green, blue_cover)
            add_multiple(sums, near + np.uint64(v_step), upper, red_green, blue_cover)
            fixed += rise
            at += u_step


@uncounted_helper
def _shade(sums: UInt32s, opacity: float, band: Rows[UInt32s]) -> None:
    """One edge has about `opacity`, and a crowd approaches but never reaches solid colour.

    All is in 32 bits, so that the processor shades eight pixels at once.
    """
    rows, columns = band.shape
    half_way = np.float32(0.75 * FULL_COVER / opacity)
    for row in range(rows):
        line = sums[4 * ((row + BORDER) * (columns + 2 * BORDER) + BORDER) :]
        for column in range(columns):
            green, red = np.float32(line[4 * column]), np.float32(line[4 * column + 1])
            cover, blue = np.float32(line[4 * column + 2]), np.float32(line[4 * column + 3])
            share = np.float32(0.92) / (cover + half_way)
            alpha = np.int32(np.float32(255) * cover * share)
            band[row, column] = (
                alpha << 24
                | np.int32(red * share) << 16
                | np.int32(green * share) << 8
                | np.int32(blue * share)
            )

"""Pixels for dense layers. Colour and coverage are summed for each pixel and shaded afterwards, so the
order of the edges does not matter and a crowd stays readable.

Each call fills one horizontal band of a premultiplied ARGB image, which lets threads share the image.
"""

import math

import numpy as np

from guiapp.runtime.arrays import Float32s, Float64s, Int32s, Out, Rows, UInt32s, UInt64s
from guiapp.runtime.intrinsics import add_multiple
from guiapp.runtime.kernels import helper, kernel

FULL_COVER = 32
_MOST_PIECES = 40.0
DASH, DASH_GAP, DASH_GROWTH = 4.5, 3.0, 0.25
"""In logical pixels. Both grow by a share for each pixel of the line's width."""
BORDER = 2
"""Spare pixels around the sums, which spare the inner loop its bounds checks."""


@helper
def _clip(start: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The values of t for which start + t × change lies between low and high."""
    if abs(change) < 1e-9:
        return (-1e18, 1e18) if low <= start <= high else (1e18, -1e18)
    inverse = 1 / change
    first, second = (low - start) * inverse, (high - start) * inverse
    return min(first, second), max(first, second)


@kernel
def sum_edges(
    edges: Rows[UInt32s],
    every: int,
    points: Rows[Float32s],
    membership: Int32s,
    colours: UInt32s,
    widths: Float32s,
    shifts: Float32s,
    width: float,
    bend: float,
    dash_scale: float,
    neutral: int,
    neutral_share: float,
    top: int,
    rows: int,
    columns: int,
    sums: Out[UInt64s],
) -> None:
    """Add one edge in `every`. `widths` is empty if all are alike. Points at NaN are left out.

    `shifts`, unless empty, move edges aside. `dash_scale` is 0 for solid lines, and else the pixel ratio.
    A pixel takes two words of `sums`: red and green, then blue and coverage.
    """
    for edge in range(0, len(edges), every):
        first, second = edges[edge, 0], edges[edge, 1]
        thickness = width * float(widths[edge]) if len(widths) else width
        y, end_y = float(points[first, 1]) - top, float(points[second, 1]) - top
        shift = width * float(shifts[edge]) if len(shifts) else 0.0
        margin = thickness + 1 + abs(shift)
        if bend != 0:
            margin += bend * abs(float(points[second, 0]) - float(points[first, 0])) / 2
        if not ((max(y, end_y) > -margin) & (min(y, end_y) < rows + margin)):
            continue
        x = float(points[first, 0])
        dx, dy = float(points[second, 0]) - x, end_y - y
        if shift != 0:
            shift /= max(math.sqrt(dx * dx + dy * dy), 1e-9)
            x, y = x + shift * dy, y - shift * dx
        inside = membership[first] == membership[second]
        colour, share = (int(colours[first]), 1.0) if inside else (neutral, neutral_share)
        pieces = 1 if bend == 0 else int(min(2 + 0.5 * math.sqrt(abs(dx) + abs(dy)), _MOST_PIECES))
        from_x, from_y, travelled = x, y, 0.0
        for piece in range(1, pieces + 1):
            along = 1.0 if piece == pieces else piece / pieces
            aside = 2 * bend * along * (1 - along)
            to_x, to_y = x + along * dx + aside * dy, y + along * dy - aside * dx
            if dash_scale == 0:
                _add_line(from_x, from_y, to_x, to_y, thickness, colour, share, rows, columns, sums)
            else:
                line = from_x, from_y, to_x - from_x, to_y - from_y
                scale = dash_scale + DASH_GROWTH * thickness
                travelled += _add_dashes(
                    line, travelled, scale, thickness, colour, share, rows, columns, sums
                )
            from_x, from_y = to_x, to_y


@helper
def _add_dashes(
    line: tuple[float, float, float, float],
    travelled: float,
    scale: float,
    thickness: float,
    colour: int,
    share: float,
    rows: int,
    columns: int,
    sums: UInt64s,
) -> float:
    """`line` is a start and a change, which follow on from a length `travelled`. Returns its own length."""
    x, y, dx, dy = line
    length, period = math.sqrt(dx * dx + dy * dy), (DASH + DASH_GAP) * scale
    # Far more of a line may lie outside the band than inside it.
    left, right = _clip(x, dx, -thickness - 1, columns + thickness + 1)
    upper, lower = _clip(y, dy, -thickness - 1, rows + thickness + 1)
    enter, leave = max(left, upper, 0.0), min(right, lower, 1.0)
    if length > 0 and enter <= leave:
        first, last = (travelled + enter * length) / period, (travelled + leave * length) / period
        for dash in range(int(first), int(last) + 1):
            start = max(dash * period - travelled, 0.0) / length
            end = min(dash * period + DASH * scale - travelled, length) / length
            if start < end:
                from_x, from_y, to_x, to_y = x + start * dx, y + start * dy, x + end * dx, y + end * dy
                _add_line(from_x, from_y, to_x, to_y, thickness, colour, share, rows, columns, sums)
    return length


@helper
def _add_line(
    x: float,
    y: float,
    end_x: float,
    end_y: float,
    thickness: float,
    colour: int,
    share: float,
    rows: int,
    columns: int,
    sums: UInt64s,
) -> None:
    """As strands at most a pixel thick."""
    stride = columns + 2 * BORDER
    # Step along the longer axis, u, and share each step between two pixels of the other, v.
    if abs(end_x - x) >= abs(end_y - y):
        u, end_u, v, end_v = x, end_x, y, end_y
        u_count, v_count, u_step, v_step = columns, rows, 1, stride
    else:
        u, end_u, v, end_v = y, end_y, x, end_x
        u_count, v_count, u_step, v_step = rows, columns, stride, 1
    if not abs(end_u - u) > 0.25:
        return
    slope = (end_v - v) / (end_u - u)
    red_green, blue_cover = (colour >> 16) << 32 | colour >> 8 & 255, (colour & 255) << 32 | 1
    across = thickness * math.sqrt(1 + slope * slope)
    strands = max(1, math.ceil(thickness - 0.25))
    spacing = across if strands == 1 else across / strands
    cover = int(FULL_COVER * spacing * share + 0.5)
    for strand in range(strands):
        # v at the centre of column 0, measured from the centre of row 0
        base = v + (0.5 - u) * slope - 0.5 + spacing * (strand + 0.5) - 0.5 * across
        enter, leave = _clip(base, slope, -1.0, float(v_count))
        enter = max(enter, min(u, end_u) - 0.5, 0.0)
        leave = min(leave, max(u, end_u) - 0.5, u_count - 1.0)
        if enter > leave:
            continue
        begin = math.ceil(enter)
        fixed, rise = int((base + begin * slope + BORDER) * 2.0**32), int(slope * 2.0**32)
        for step in range(begin + BORDER, int(leave) + BORDER + 1):
            upper = ((fixed & 0xFFFFFFFF) * cover + 0x80000000) >> 32
            near = np.uint64(2 * (step * u_step + (fixed >> 32) * v_step))
            add_multiple(sums, near, cover - upper, red_green, blue_cover)
            add_multiple(sums, near + np.uint64(2 * v_step), upper, red_green, blue_cover)
            fixed += rise


@kernel
def shade(sums: UInt64s, opacity: float, band: Out[Rows[UInt32s]]) -> None:
    """One edge has about `opacity`, and a crowd approaches but never reaches solid colour."""
    rows, columns = band.shape
    for row in range(rows):
        start = 2 * ((row + BORDER) * (columns + 2 * BORDER) + BORDER)
        for column in range(columns):
            at = np.uint64(start + 2 * column)
            red_green, blue_cover = np.int64(sums[at]), np.int64(sums[at + np.uint64(1)])
            cover = blue_cover & 0xFFFFFFFF
            share = 0.92 / (cover + 0.75 * FULL_COVER / opacity)
            red, green = int((red_green >> 32 & 0xFFFFFFFF) * share), int((red_green & 0xFFFFFFFF) * share)
            blue = int((blue_cover >> 32 & 0xFFFFFFFF) * share)
            band[row, column] = int(255 * cover * share) << 24 | red << 16 | green << 8 | blue


@helper
def _blend(under: int, colour: int, share: int) -> int:
    """An opaque colour over a premultiplied pixel, two channels at a time. `share` runs from 0 to 256."""
    low = ((colour & 0xFF00FF) * share + (under & 0xFF00FF) * (256 - share)) >> 8
    high = (colour >> 8 & 0xFF | 0xFF0000) * share + (under >> 8 & 0xFF00FF) * (256 - share)
    return low & 0xFF00FF | high & 0xFF00FF00


@helper
def _beyond_polygon(x: float, y: float, radius: float, tips: float, turn: float, waist: float) -> float:
    """How far a point lies outside the nearest side's line."""
    sector = math.pi / tips
    from_tip = abs((math.atan2(y, x) - 2 * math.pi * turn + sector) % (2 * sector) - sector)
    length, rise, run = math.sqrt(x * x + y * y), waist * math.sin(sector), 1 - waist * math.cos(sector)
    along, across = length * math.cos(from_tip) - radius, length * math.sin(from_tip)
    return (along * rise + across * run) / math.sqrt(rise * rise + run * run)


@kernel
def stamp_discs(
    points: Rows[Float32s],
    radii: Float32s,
    forms: Float32s,
    polygons: Rows[Float64s],
    rims: Float32s,
    colours: UInt32s,
    rim_colour: int,
    top: int,
    band: Out[Rows[UInt32s]],
) -> None:
    """Paint discs in the order given, each inside a rim. `radii` are as from `half_sides`."""
    rows, columns = band.shape
    for disc in range(len(radii)):
        x, y, radius = float(points[disc, 0]), float(points[disc, 1]) - top, float(radii[disc])
        outer = radius + float(rims[disc])
        polygon = int(forms[disc]) - 2
        reach = outer if polygon < 0 else outer + 1.5 * float(rims[disc]) + 1
        if y + reach < -1 or y - reach > rows + 1:
            continue
        # A file may put every node at one point, where each disc is hidden by the next.
        above = min(disc + 1, len(radii) - 1)
        is_same_place = points[above, 0] == points[disc, 0] and points[above, 1] == points[disc, 1]
        is_alike = is_same_place and forms[above] == forms[disc]
        if above > disc and is_alike and radii[above] >= radii[disc]:
            continue
        straight = radius * float(forms[disc])
        for row in range(max(0, int(y - reach - 0.5)), min(rows, int(y + reach + 1.5))):
            down = abs(row + 0.5 - y) - straight
            for column in range(max(0, int(x - reach - 0.5)), min(columns, int(x + reach + 1.5))):
                across = abs(column + 0.5 - x) - straight
                distance = math.sqrt(max(across, 0.0) ** 2 + max(down, 0.0) ** 2) - 0.5
                if polygon >= 0:
                    tips, turn, waist = polygons[polygon, 0], polygons[polygon, 1], polygons[polygon, 2]
                    beyond = _beyond_polygon(column + 0.5 - x, row + 0.5 - y, radius, tips, turn, waist)
                    distance = radius + beyond - 0.5
                elif straight > 0:
                    distance += straight + min(max(across, down), 0.0)
                pixel = int(band[row, column])
                if outer > radius:
                    pixel = _blend(pixel, rim_colour, int(256 * min(max(outer - distance, 0.0), 1.0)))
                band[row, column] = _blend(
                    pixel, int(colours[disc]), int(256 * min(max(radius - distance, 0.0), 1.0))
                )

"""Pixels for many nodes, one horizontal band of a premultiplied ARGB image at a time."""

import math

from guiapp.runtime.arrays import Float32s, Float64s, Out, Rows, UInt32s
from guiapp.runtime.kernels import helper, kernel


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
    """Clear the band and paint discs in order, each inside a rim. `radii` are as from `half_sides`."""
    rows, columns = band.shape
    for row in range(rows):
        for column in range(columns):
            band[row, column] = 0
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
        for row in range(max(0, int(y - reach)), min(rows, int(y + reach + 1))):
            down = abs(row + 0.5 - y) - straight
            for column in range(max(0, int(x - reach)), min(columns, int(x + reach + 1))):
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

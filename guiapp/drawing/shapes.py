"""Nodes' shapes, which all have the area of the disc that they stand for.

A form is a shape as a number. From 0 to 1 it runs from a disc to a square, and higher ones are polygons.
"""

from dataclasses import dataclass, replace
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from guiapp.drawing.appearance import Appearance
from guiapp.graph.graph import Graph
from guiapp.graph.named_sides import Side, named_sides
from guiapp.graph.quotient import QuotientGraph
from guiapp.graph.scoring import Scoring
from guiapp.runtime.arrays import Float64s, Integers, sums_by

BOTH_SIDES = 0.42
"""The form of a group with members on both sides."""
DISC, SQUARE, TRIANGLE, DIAMOND, STAR, WEDGE, PENTAGON, CROSS = SHAPES = tuple(map(float, range(8)))
POLYGONS = np.array(
    [(3, -0.25, 0.5), (4, 0, 0.5**0.5), (5, -0.25, 0.55), (3, 0.25, 0.5), (5, -0.25, 0.809), (4, 0.125, 0.45)]
)
"""From `TRIANGLE` on: how many tips, the first tip's direction in turns, and the radius between two."""
MOST_NODES_WITH_COMMUNITY_SHAPES = 300
FARTHEST_TIP = 1.56
"""Against the radius of the disc."""
_shapes: WeakKeyDictionary[Graph, NodeShapes] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class NodeShapes:
    sides: tuple[Side, ...]
    """That of the discs, and that of the squares."""
    forms: Float64s

    @staticmethod
    def of(graph: Graph, scoring: Scoring) -> NodeShapes | None:
        """None where all nodes are discs."""
        if not scoring.two_mode or graph.sides is None:
            return None
        if graph not in _shapes:
            _shapes[graph] = NodeShapes(named_sides(graph), graph.sides.astype(np.float64))
        return _shapes[graph]

    def among(self, nodes: Integers) -> NodeShapes:
        return replace(self, forms=self.forms[nodes])

    def of_groups(self, groups: QuotientGraph) -> NodeShapes:
        shares = sums_by(groups.of_node, self.forms, len(groups.counts)) / groups.counts
        return replace(self, forms=np.where((shares > 0) & (shares < 1), BOTH_SIDES, shares))

    def side_of(self, node: int) -> Side | None:
        form = float(self.forms[node])
        return self.sides[int(form)] if form.is_integer() else None


def shows_community_shapes(appearance: Appearance, graph: Graph, sides: NodeShapes | None) -> bool:
    """Two modes keep their two shapes."""
    is_small = graph.node_count <= MOST_NODES_WITH_COMMUNITY_SHAPES
    return appearance.shape_by == "community" and is_small and sides is None


def shapes_of_communities(communities: Integers) -> Float64s:
    return np.asarray(communities % len(SHAPES), np.float64)


def half_sides(radii: Float64s, forms: Float64s) -> Float64s:
    """Half the width of a square, whose corners are rounded by (1 − form) of that; or a tip's distance."""
    areas = 4 - (4 - np.pi) * (1 - forms) ** 2
    if (is_polygon := forms > SQUARE).any():
        tips, _, waists = _polygons(forms[is_polygon])
        areas[is_polygon] = tips * waists * np.sin(np.pi / tips)
    halves: Float64s = radii * np.sqrt(np.pi / areas)
    return halves


def gaps_to(offsets: Float64s, radii: Float64s, forms: Float64s) -> Float64s:
    """How far outside its shape each point is, given from the shape's centre. Not positive inside."""
    halves = half_sides(radii, forms)
    beyond = np.maximum(np.abs(offsets) - (forms * halves)[:, None], 0)
    gaps: Float64s = np.hypot(*beyond.T) - (1 - forms) * halves
    if (is_polygon := forms > SQUARE).any():
        points = offsets[is_polygon]
        gaps[is_polygon] = np.hypot(*points.T) - reaches(points, radii[is_polygon], forms[is_polygon])
    return gaps


def reaches(directions: Float64s, radii: Float64s, forms: Float64s) -> Float64s:
    """How far each shape's outline is from its centre in a direction. Only about, for a rounded square."""
    lengths, longer = np.hypot(*directions.T), np.abs(directions).max(axis=1, initial=1e-9)
    shares = 1 + forms * (lengths / longer - 1)
    if (is_polygon := forms > SQUARE).any():
        (tips, turns, waists), (xs, ys) = _polygons(forms[is_polygon]), directions[is_polygon].T
        sector = np.pi / tips
        from_tip = np.abs((np.arctan2(ys, xs) - 2 * np.pi * turns + sector) % (2 * sector) - sector)
        shares[is_polygon] = waists * np.sin(sector) / (np.sin(from_tip) + waists * np.sin(sector - from_tip))
    found: Float64s = half_sides(radii, forms) * shares
    return found


def draw_shape(painter: QPainter, x: float, y: float, half: float, form: float, margin: float = 0.0) -> None:
    """A `margin` is added all round."""
    if not form:
        painter.drawEllipse(QPointF(x, y), half + margin, half + margin)
    elif form <= SQUARE:
        corner, half = (1 - form) * half + margin, half + margin
        painter.drawRoundedRect(QRectF(x - half, y - half, 2 * half, 2 * half), corner, corner)
    else:
        half += margin * FARTHEST_TIP
        corners = [QPointF(x + half * each.real, y + half * each.imag) for each in corners_of(form)]
        painter.drawPolygon(QPolygonF(corners))


def _polygons(shapes: Float64s) -> Float64s:
    return POLYGONS[(shapes - TRIANGLE).astype(np.intp)].T


@cache
def corners_of(shape: float) -> list[complex]:
    tips, turn, waist = POLYGONS[int(shape - TRIANGLE)].tolist()
    steps = np.arange(2 * int(tips))
    corners = np.where(steps % 2, waist, 1) * np.exp(2j * np.pi * (turn + steps / (2 * tips)))
    is_convex = np.isclose(waist, np.cos(np.pi / tips), atol=1e-3)
    return [complex(each) for each in corners[:: 2 if is_convex else 1]]

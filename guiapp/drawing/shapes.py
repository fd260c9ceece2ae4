"""Nodes' shapes. A node's squareness runs from 0 for a disc to 1 for a square, which has the same area."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from guiapp.graph.graph import Graph
from guiapp.graph.named_sides import Side, named_sides
from guiapp.graph.quotient import QuotientGraph
from guiapp.graph.scoring import Scoring
from guiapp.runtime.arrays import Float64s, Integers, sums_by

BOTH_SIDES = 0.42
"""The squareness of a group with members on both sides."""
_shapes: WeakKeyDictionary[Graph, NodeShapes] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class NodeShapes:
    sides: tuple[Side, ...]
    """That of the discs, and that of the squares."""
    squareness: Float64s

    @staticmethod
    def of(graph: Graph, scoring: Scoring) -> NodeShapes | None:
        """None where all nodes are discs."""
        if not scoring.two_mode or graph.sides is None:
            return None
        if graph not in _shapes:
            _shapes[graph] = NodeShapes(named_sides(graph), graph.sides.astype(np.float64))
        return _shapes[graph]

    def among(self, nodes: Integers) -> NodeShapes:
        return replace(self, squareness=self.squareness[nodes])

    def of_groups(self, groups: QuotientGraph) -> NodeShapes:
        shares = sums_by(groups.of_node, self.squareness, len(groups.counts)) / groups.counts
        return replace(self, squareness=np.where((shares > 0) & (shares < 1), BOTH_SIDES, shares))

    def side_of(self, node: int) -> Side | None:
        squareness = float(self.squareness[node])
        return self.sides[int(squareness)] if squareness.is_integer() else None


def half_sides(radii: Float64s, squareness: Float64s) -> Float64s:
    """Half the width of each shape. Its corners are rounded by (1 − squareness) of that."""
    halves: Float64s = radii * np.sqrt(np.pi / (4 - (4 - np.pi) * (1 - squareness) ** 2))
    return halves


def gaps_to(offsets: Float64s, radii: Float64s, squareness: Float64s) -> Float64s:
    """How far outside its shape each point is, given from the shape's centre. Not positive inside."""
    halves = half_sides(radii, squareness)
    beyond = np.maximum(np.abs(offsets) - (squareness * halves)[:, None], 0)
    gaps: Float64s = np.hypot(*beyond.T) - (1 - squareness) * halves
    return gaps


def reaches(directions: Float64s, radii: Float64s, squareness: Float64s) -> Float64s:
    """About how far each shape's outline is from its centre in a direction. Exact for discs and squares."""
    lengths, longer = np.hypot(*directions.T), np.abs(directions).max(axis=1, initial=1e-9)
    found: Float64s = half_sides(radii, squareness) * (1 + squareness * (lengths / longer - 1))
    return found


def draw_shape(painter: QPainter, x: float, y: float, half: float, squareness: float) -> None:
    if not squareness:
        painter.drawEllipse(QPointF(x, y), half, half)
    else:
        corner = (1 - squareness) * half
        painter.drawRoundedRect(QRectF(x - half, y - half, 2 * half, 2 * half), corner, corner)

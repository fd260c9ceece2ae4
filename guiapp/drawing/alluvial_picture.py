"""The alluvial diagram, painted alike on screen and in figures.

Layers have no order, so there nothing flows: bands are straight, and have no colour of where they come from.
"""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from guiapp.analysis.alluvial import OTHERS, Alluvial
from guiapp.drawing.painter import Medium
from guiapp.drawing.palette import TAIL_GREY, Styles
from guiapp.drawing.theme import Theme, qcolour
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress

_MOST_RIBBONS, _MOST_STRANDS = 4000, 500
_GAP, _THINNEST_BLOCK, _REACH = 4.0, 0.8, 2.0


class Part(NamedTuple):
    """A block or a ribbon."""

    is_block: bool
    number: int


class Route(NamedTuple):
    """Where some nodes go."""

    strands: list[tuple[QPainterPath, float]]
    stops: list[QPointF]
    remark: str = ""


class AlluvialPicture:
    """A block's height is its number of nodes, on one scale. A ribbon holds those that are in both slices."""

    def __init__(
        self, diagram: Alluvial, styles: Styles, theme: Theme, room: QRectF, widest_block: float = 14
    ) -> None:
        self.diagram, self.styles, self.theme, self.room = diagram, styles, theme, room
        blocks, ribbons, count = diagram.blocks, diagram.ribbons, len(diagram.slices)
        self.block_width = min(widest_block, 0.36 * room.width() / count)
        self.pitch = (room.width() - self.block_width) / max(count - 1, 1)
        self.middles = room.center().x() + self.pitch * (np.arange(count) - (count - 1) / 2)
        gaps = np.bincount(blocks.slices) - 1
        gap = min(_GAP, 0.22 * room.height() / max(int(gaps.max()), 1))
        self.unit = float(((room.height() - gap * gaps) / np.bincount(blocks.slices, blocks.sizes)).min())
        self.heights: Float64s = blocks.sizes.astype(np.float64) * self.unit
        self.tops = room.top() + _stacked(blocks.slices, self.heights + gap)
        self._widths: Float64s = ribbons.sizes.astype(np.float64) * self.unit
        self._starts, self._ends = (
            np.add(self.tops[each], _stacked(each, self._widths))
            for each in (ribbons.sources, ribbons.targets)
        )
        self.drawn = np.argsort(-ribbons.sizes, stable=True)[:_MOST_RIBBONS]
        """The ribbons, widest first. Of very many, the thinnest are left out."""
        table = styles.colour_table(int(blocks.communities.max()) + 1)
        self.colours = np.append(table, TAIL_GREY)[blocks.communities]

    def paint(self, painter: QPainter, medium: Medium) -> Job[None]:
        communities, (sources, targets, _) = self.diagram.blocks.communities, self.diagram.ribbons
        painter.setPen(Qt.PenStyle.NoPen)
        # Between close columns, pale ribbons would make stripes.
        opacity = float(np.interp(self.pitch, (10, 40), (0.8, 0.45)))
        medium.begin(painter, "edges")
        for ribbon in self.drawn.tolist():
            source, target = sources[ribbon], targets[ribbon]
            has_colour = self.diagram.slices.is_ordered or communities[source] == communities[target]
            painter.setBrush(qcolour(int(self.colours[source]) if has_colour else TAIL_GREY, opacity))
            painter.drawPath(self.outline(Part(False, ribbon)))
            yield Progress("Drawing")
        for x in (self.middles[self.diagram.slices.gaps] + self.pitch / 2).tolist():
            line = QPainterPath(QPointF(x, self.room.top()))
            line.lineTo(x, self.room.bottom())
            painter.strokePath(line, QPen(qcolour(self.theme.muted), 1, Qt.PenStyle.DashLine))
        for community in np.unique(communities).tolist():
            medium.begin(painter, "others" if community == OTHERS else community)
            blocks = np.flatnonzero(communities == community).tolist()
            painter.setBrush(qcolour(int(self.colours[blocks[0]])))
            painter.drawRects([self.box(each) for each in blocks])
            yield Progress("Drawing")

    def box(self, block: int) -> QRectF:
        left = self.middles[self.diagram.blocks.slices[block]] - self.block_width / 2
        return QRectF(left, self.tops[block], self.block_width, max(self.heights[block], _THINNEST_BLOCK))

    def outline(self, part: Part) -> QPainterPath:
        path, number = QPainterPath(), part.number
        if part.is_block:
            path.addRect(self.box(number))
            return path
        left, right = self._span(self.diagram.blocks.slices[self.diagram.ribbons.sources[number]])
        start, end, width = self._starts[number], self._ends[number], self._widths[number]
        path.moveTo(left, start)
        self._bend(path, right, end)
        path.lineTo(right, end + width)
        self._bend(path, left, start + width)
        path.closeSubpath()
        return path

    def path_of(self, copies: Int64s) -> Route:
        """Of one node. Nothing joins layers, or slices with an absence between."""
        diagram, own = self.diagram, self.diagram.flows.block_of_copy[copies]
        # Within a shared block each community has its place, or a change would not show.
        heights = diagram.flows.blocks.sizes.astype(np.float64) * self.unit
        ys = self.tops[diagram.homes[own]] + _stacked(diagram.homes, heights)[own] + heights[own] / 2
        indices = diagram.slices.slice_of_copy[copies]
        stops = [QPointF(x, y) for x, y in zip(self.middles[indices], ys, strict=True)]
        steps = np.flatnonzero((np.diff(indices) == 1) & diagram.slices.is_ordered).tolist()
        return Route([(self._strand(stops[each], stops[each + 1]), 1.6) for each in steps], stops)

    def route_of(self, copies: Int64s) -> Route:
        """Of several nodes, given all their copies. A strand that more of them take is thicker."""
        if not self.diagram.slices.is_ordered:
            blocks = np.flatnonzero(np.bincount(self.diagram.blocks_of(copies)))
            return Route([], [self.box(each).center() for each in blocks.tolist()])
        sources, targets, sizes = self.diagram.ribbons_of(copies)
        strands = [
            (
                self._strand(self.box(sources[each]).center(), self.box(targets[each]).center()),
                0.5 + 1.6 * sizes[each] / sizes.max(),
            )
            for each in np.argsort(-sizes, stable=True)[:_MOST_STRANDS].tolist()
        ]
        is_cut = len(sizes) > _MOST_STRANDS
        return Route(strands, [], f"The widest {_MOST_STRANDS} of {len(sizes):,} strands are drawn" * is_cut)

    def paint_route(self, painter: QPainter, route: Route) -> None:
        ink = qcolour(self.theme.text)
        for path, width in route.strands:
            painter.strokePath(path, QPen(ink, width, c=Qt.PenCapStyle.FlatCap))
        radius = min(max(self.pitch / 5, 1.5), 3.6)
        painter.setPen(QPen(ink, radius / 2.4))
        painter.setBrush(qcolour(self.theme.canvas))
        for stop in route.stops:
            painter.drawEllipse(stop, radius, radius)

    def slice_at(self, x: float) -> int:
        return int(np.abs(self.middles - x).argmin())

    def part_at(self, point: QPointF) -> Part | None:
        """Of ribbons that cross, the thinnest, which lies on top."""
        x, y, diagram = point.x(), point.y(), self.diagram
        index = self.slice_at(x)
        if abs(x - self.middles[index]) <= self.block_width / 2:
            blocks = diagram.columns[index]
            found = _nearest(y, self.tops[blocks], self.heights[blocks])
            return None if found is None else Part(True, int(blocks[found]))
        index -= int(x < self.middles[index])
        ribbons = self.drawn[diagram.blocks.slices[diagram.ribbons.sources[self.drawn]] == index][::-1]
        if len(ribbons) == 0:
            return None
        left, right = self._span(index)
        share = (x - left) / (right - left)
        if diagram.slices.is_ordered:
            t = np.linspace(0, 1, 65)
            share = np.interp(share, 1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t))
        tops = self._starts[ribbons] * (1 - share) + self._ends[ribbons] * share
        found = _nearest(y, tops, self._widths[ribbons])
        return None if found is None else Part(False, int(ribbons[found]))

    def describe(self, part: Part) -> str:
        blocks, slices = self.diagram.blocks, self.diagram.slices
        if part.is_block:
            label, size = slices.labels[blocks.slices[part.number]], int(blocks.sizes[part.number])
            return f"{self._name(part.number)} in {one_line(label)}: {counted(size, 'node')}"
        source, target, size = (int(each[part.number]) for each in self.diagram.ribbons)
        one, other = (one_line(slices.labels[blocks.slices[each]]) for each in (source, target))
        nodes, first, second = counted(size, "node"), self._name(source), self._name(target)
        if blocks.communities[source] == blocks.communities[target] != OTHERS:
            return f"{nodes} in {first} in both {one} and {other}"
        if slices.is_ordered:
            return f"{nodes} from {first} in {one} to {second} in {other}"
        return f"{nodes} in {first} in {one}, and in {second} in {other}"

    def _name(self, block: int) -> str:
        if (community := int(self.diagram.blocks.communities[block])) == OTHERS:
            return f"{np.count_nonzero(self.diagram.homes == block):,} smaller communities"
        return one_line(self.styles.name(community))

    def _span(self, index: int) -> tuple[float, float]:
        return self.middles[index] + self.block_width / 2, self.middles[index + 1] - self.block_width / 2

    def _strand(self, start: QPointF, end: QPointF) -> QPainterPath:
        self._bend(path := QPainterPath(start), end.x(), end.y())
        return path

    def _bend(self, path: QPainterPath, x: float, y: float) -> None:
        if self.diagram.slices.is_ordered:
            here = path.currentPosition()
            path.cubicTo(middle := (here.x() + x) / 2, here.y(), middle, y, x, y)
        else:
            path.lineTo(x, y)


def remarks_on(diagram: Alluvial) -> list[str]:
    """What a reader could not guess."""
    remarks, count = [], len(diagram.ribbons.sizes)
    if not diagram.slices.is_ordered:
        remarks.append("layers have no order: a band compares two neighbours, and is grey where they differ")
    if len(diagram.slices.gaps):
        remarks.append("a dashed line marks where empty slices were skipped")
    if count > _MOST_RIBBONS:
        remarks.append(f"the widest {_MOST_RIBBONS:,} of {count:,} ribbons are drawn")
    return remarks


def _stacked(groups: Int64s, lengths: Float64s) -> Float64s:
    """Where each starts, if those of a group lie end to end in the order given."""
    order, starts = np.argsort(groups, stable=True), np.empty(len(groups))
    before = np.cumsum(lengths[order]) - lengths[order]
    starts[order] = before - before[np.searchsorted(groups[order], groups[order])]
    return starts


def _nearest(y: float, tops: Float64s, heights: Float64s) -> int | None:
    distances = np.maximum(np.maximum(tops - y, y - tops - heights), 0)
    return int(distances.argmin()) if distances.min() <= _REACH else None

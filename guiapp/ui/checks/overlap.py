"""Two partitions as columns of blocks, with a ribbon for the nodes that each two communities share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPainterPath

from guiapp.analysis.comparison import ComparedPartition
from guiapp.drawing.labels import paint_text
from guiapp.drawing.palette import Styles
from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted, one_line
from guiapp.session.comparison_choices import Compared
from guiapp.ui.plots import Plot, fitted
from guiapp.ui.text_size import scaled, scaled_font

MOST_BLOCKS = 14
_BLOCK_WIDTH, _GAP, _LABEL_SHARE, _LABEL_HEIGHT = 7, 3, 0.285, 11


class Blocks(NamedTuple):
    """One column. The smallest communities may share its last block."""

    names: list[str]
    colours: list[int | None]
    block_of_community: Int64s

    @classmethod
    def of(cls, side: ComparedPartition, styles: Styles, pulls: NDArray[np.number]) -> Blocks:
        """`pulls` holds, for each community, the sum over its nodes of how far down they should be."""
        order = _largest(side)
        order = order[np.argsort(pulls[order] / side.sizes[order], kind="stable")]
        numbers, rest = side.numbers[order].tolist(), len(side.sizes) - len(order)
        blocks = np.full(len(side.sizes), len(order))
        blocks[order] = np.arange(len(order))
        names = [one_line(styles.name(number)) for number in numbers]
        colours = [styles.colour(number) for number in numbers]
        if rest:
            return cls([*names, f"{rest:,} others"], [*colours, None], blocks)
        return cls(names, [*colours], blocks)


@dataclass(frozen=True, eq=False)
class Flows:
    compared: Compared
    left: Blocks
    right: Blocks
    sizes: Int64s
    """The nodes shared by each left block and each right block."""

    @classmethod
    def of(cls, compared: Compared) -> Flows:
        first, second = compared.comparison.first, compared.comparison.second
        firsts, seconds, shared = compared.comparison.overlaps
        # Each block goes opposite the middle of the blocks that it shares nodes with, so few ribbons cross.
        left = Blocks.of(first, compared.first.styles, np.zeros(len(first.sizes)))
        pulls = np.bincount(seconds, shared * left.block_of_community[firsts])
        right = Blocks.of(second, compared.second.styles, pulls)
        pulls = np.bincount(firsts, shared * right.block_of_community[seconds])
        left = Blocks.of(first, compared.first.styles, pulls)
        # A right block has the colour of its counterpart, so that a ribbon into another colour differs.
        for community in _largest(second).tolist():
            match = int(compared.comparison.counterparts[community])
            colour = left.colours[left.block_of_community[match]] if match < len(first.sizes) else None
            right.colours[right.block_of_community[community]] = colour
        sizes = np.zeros((len(left.names), len(right.names)), np.int64)
        np.add.at(sizes, (left.block_of_community[firsts], right.block_of_community[seconds]), shared)
        return cls(compared, left, right, sizes)

    def nodes(self, left: int, right: int) -> Int64s:
        comparison = self.compared.comparison
        return comparison.nodes.compress(
            (self.left.block_of_community[comparison.first.membership] == left)
            & (self.right.block_of_community[comparison.second.membership] == right)
        )


def _largest(side: ComparedPartition) -> Int64s:
    count = len(side.sizes) if len(side.sizes) <= MOST_BLOCKS else MOST_BLOCKS - 1
    return np.argsort(-side.sizes, kind="stable")[:count]


class OverlapPlot(Plot):
    title = "The nodes that the communities of two partitions share"
    file_stem = "overlap"
    picked = Signal(object)
    content: Flows
    _hovered: tuple[int, int] | None = None

    def draw(self) -> None:
        self._hovered = None
        self.hideAxis("left")
        self.hideAxis("bottom")

    def ribbons(self) -> dict[tuple[int, int], QPainterPath]:
        """By left and right block, the widest first."""
        sizes, (lefts, rights) = self.content.sizes, self._blocks()
        starts, ends = sizes.cumsum(axis=1) - sizes, sizes.cumsum(axis=0) - sizes
        unit, ribbons = lefts[0].height() / sizes[0].sum(), {}
        for i, j in sorted(np.argwhere(sizes).tolist(), key=lambda pair: -sizes[*pair]):
            start = lefts[i].topRight() + QPointF(1, unit * starts[i, j])
            end = rights[j].topLeft() + QPointF(-1, unit * ends[i, j])
            bend, depth = QPointF((end.x() - start.x()) / 2, 0), QPointF(0, max(unit * sizes[i, j], 0.3))
            path = ribbons[i, j] = QPainterPath(start)
            path.cubicTo(start + bend, end - bend, end)
            path.lineTo(end + depth)
            path.cubicTo(end - bend + depth, start + bend + depth, start + depth)
            path.closeSubpath()
        return ribbons

    def annotate(self, painter: QPainter) -> None:
        flows, theme, room = self.content, self.theme, _LABEL_SHARE * self.width() - 5
        for pair, path in self.ribbons().items():
            opacity = 0.85 if pair == self._hovered else 0.4
            painter.fillPath(path, qcolour(self._colour(flows.left, pair[0]), opacity))
        for align, (blocks, boxes) in enumerate(zip((flows.left, flows.right), self._blocks(), strict=True)):
            last_label = -1000.0
            for index, box in enumerate(boxes):
                painter.fillRect(box, qcolour(self._colour(blocks, index)))
                if box.center().y() - last_label >= scaled(_LABEL_HEIGHT):
                    last_label = box.center().y()
                    place = QRectF(box.right() + 5 if align else 0, box.top(), room, box.height())
                    paint_text(
                        painter,
                        fitted(blocks.names[index], room),
                        place,
                        scaled_font(11),
                        theme.text,
                        1 - align,
                    )
            name = (flows.compared.first, flows.compared.second)[align].name
            self.write_above(painter, fitted(one_line(name), 0.47 * self.width()), theme.muted, align)
        if self._hovered is not None:
            left, right = self._hovered
            nodes = counted(int(flows.sizes[left, right]), "node")
            self.write_below(painter, f"{nodes} in {flows.left.names[left]} and {flows.right.names[right]}")

    def hover(self, point: QPointF | None) -> None:
        self._hovered = None if point is None else self._ribbon_at(point)
        shape = Qt.CursorShape.ArrowCursor if self._hovered is None else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        self.viewport().update()

    def pick(self, point: QPointF) -> None:
        if pair := self._ribbon_at(point):
            self.picked.emit(self.content.nodes(*pair))

    def _ribbon_at(self, point: QPointF) -> tuple[int, int] | None:
        """Of those that cross there, the narrowest, which is otherwise the hardest to hit."""
        near = QRectF(point.x() - 0.5, point.y() - 1, 1, 2)
        return next((pair for pair, path in reversed(self.ribbons().items()) if path.intersects(near)), None)

    def _colour(self, blocks: Blocks, index: int) -> int:
        colour = blocks.colours[index]
        return self.theme.edge if colour is None else colour

    def _blocks(self) -> list[list[QRectF]]:
        sizes, top, height = self.content.sizes, scaled(21), self.height() - scaled(40)
        unit = (height - _GAP * (max(sizes.shape) - 1)) / sizes.sum()
        inset = _LABEL_SHARE * self.width()
        columns = []
        for left, totals in ((inset, sizes.sum(1)), (self.width() - inset - _BLOCK_WIDTH, sizes.sum(0))):
            gap = (height - unit * sizes.sum()) / max(len(totals) - 1, 1)
            tops = top + unit * (totals.cumsum() - totals) + gap * np.arange(len(totals))
            columns.append(
                [QRectF(left, y, _BLOCK_WIDTH, unit * n) for y, n in zip(tops, totals, strict=True)]
            )
        return columns

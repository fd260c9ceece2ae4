"""The walker on a small map of the graph, and the latest words of its code."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from guiapp.drawing.labels import paint_text
from guiapp.drawing.palette import Styles
from guiapp.drawing.theme import qcolour
from guiapp.graph.partition import Partition
from guiapp.lessons.walker import Meaning, Walk, Word
from guiapp.runtime.arrays import Float64s, Integers
from guiapp.ui.look import Look
from guiapp.ui.text_size import keep_scaled, scaled_font

_LEAST_MAP_HEIGHT, _MARGIN, _TAPE_HEIGHT = 112, 9, 24
_MOST_NODES, _MOST_EDGES, _TRAIL = 600, 700, 7


class WalkMap(QWidget):
    """The nodes lie as on the canvas. Of a large graph it draws a sample, without edges."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._graph: tuple[Partition, Float64s, Styles] | None = None
        self._backdrop: QPixmap | None = None
        self._centre, self._scale = np.zeros(2), 1.0
        self._trail: list[tuple[int, int]] = []
        self._flight = 1.0
        keep_scaled(self, minimumHeight=_LEAST_MAP_HEIGHT)
        self.setAccessibleName("The walker on a map of the graph")
        look.changed.connect(self._repaint_graph)

    def clear(self) -> None:
        self._graph, self._trail = None, []
        self._repaint_graph()

    def show_graph(self, partition: Partition, positions: Float64s, styles: Styles) -> None:
        graph = partition, positions, styles
        if self._graph is None or any(new is not old for new, old in zip(graph, self._graph, strict=True)):
            self._graph = graph
            self._repaint_graph()

    def show_walker(self, walk: Walk | None, steps: int, flight: float) -> None:
        """`flight` goes from 0 to 1 during the last of the steps."""
        recent = slice(max(steps - _TRAIL, 0), steps)
        self._trail = [] if walk is None else list(zip(walk.tails[recent], walk.heads[recent], strict=True))
        self._flight = flight
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._graph is None:
            return
        if self._backdrop is None or self._backdrop.size() != self.size() * self.devicePixelRatioF():
            self._backdrop = self._draw_graph(*self._graph)
        ink, positions = self._look.theme.text, self._graph[1]
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for age, ends in enumerate(reversed(self._trail)):
                tail, head = self._points(positions, np.array(ends))
                if age == 0:
                    head = tail + (head - tail) * self._flight
                    painter.setPen(QPen(qcolour(ink), 2))
                    painter.drawEllipse(head, 5.5, 5.5)
                painter.setPen(QPen(qcolour(ink, 1 - age / _TRAIL), 1.8, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(tail, head)

    def _repaint_graph(self) -> None:
        self._backdrop = None
        self.update()

    def _points(self, positions: Float64s, nodes: Integers) -> list[QPointF]:
        half = np.array([self.width(), self.height()]) / 2
        places = ((positions[nodes] - self._centre) * self._scale).clip(3 - half, half - 3) + half
        return [QPointF(x, y) for x, y in places.tolist()]

    def _draw_graph(self, partition: Partition, positions: Float64s, styles: Styles) -> QPixmap:
        nodes = np.arange(0, len(positions), -(-len(positions) // _MOST_NODES))
        low, high = positions[nodes].min(axis=0), positions[nodes].max(axis=0)
        room = np.array([self.width(), self.height()]) - 2 * _MARGIN
        self._centre, self._scale = (low + high) / 2, 1 / (float(((high - low) / room).max()) or 1)
        theme, edges = self._look.theme, partition.network.edges
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(qcolour(theme.canvas))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if len(edges) <= _MOST_EDGES and len(nodes) == len(positions):
                painter.setPen(QPen(qcolour(theme.edge, 0.5), 0.7))
                ends = (self._points(positions, each) for each in edges.T)
                painter.drawLines([QLineF(*pair) for pair in zip(*ends, strict=True)])
            painter.setPen(Qt.PenStyle.NoPen)
            radius, homes = 3.2 if len(nodes) < 80 else 1.8, partition.membership[nodes].tolist()
            for point, community in zip(self._points(positions, nodes), homes, strict=True):
                painter.setBrush(qcolour(styles.colour(community)))
                painter.drawEllipse(point, radius, radius)
        return pixmap


class CodeTape(QWidget):
    """The newest word is on the right. Each is tinted by its codebook, and a word for leaving is outlined."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._words: Sequence[Word] = ()
        self._styles = Styles()
        keep_scaled(self, minimumHeight=_TAPE_HEIGHT, maximumHeight=_TAPE_HEIGHT)
        self.setObjectName("code")
        self.setAccessibleName("The walk's code")

    def show_words(self, words: Sequence[Word], styles: Styles) -> None:
        self._words, self._styles = [word for word in words if word.digits], styles
        self.setAccessibleDescription(" ".join(word.digits for word in self._words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, right = self._look.theme, self.width() - 1.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self._words:
                paint_text(
                    painter, "The code appears here", QRectF(self.rect()), scaled_font(12), theme.muted
                )
            for word in reversed(self._words):
                width = QFontMetricsF(scaled_font(12)).horizontalAdvance(word.digits) + 9
                box, right = QRectF(right - width, 1, width, self.height() - 3), right - width - 3
                if box.left() < 0:
                    break
                is_entry, is_exit = word.meaning is Meaning.ENTER, word.meaning is Meaning.LEAVE
                colour = theme.muted if is_entry else self._styles.colour(word.community)
                painter.setPen(QPen(qcolour(colour, 1 if is_exit else 0), 1.5))
                painter.setBrush(qcolour(colour, 1 if is_entry else 0 if is_exit else 0.35))
                painter.drawRoundedRect(box, 4, 4)
                paint_text(
                    painter, word.digits, box, scaled_font(12), theme.panel if is_entry else theme.text
                )

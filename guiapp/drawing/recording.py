"""A paint device that keeps what is painted as plain arrays, for another library to show."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainterPath,
    QPainterPathStroker,
    QPixmap,
    QPolygonF,
)

from guiapp.runtime.arrays import Float64s

type Rgba = tuple[float, float, float, float]
type Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

MOVE, LINE, CURVE = range(3)
"""A curve takes three points: two that control it, and its end."""
CLEAR: Rgba = (0, 0, 0, 0)
_CAPS = {
    Qt.PenCapStyle.FlatCap: "butt",
    Qt.PenCapStyle.SquareCap: "projecting",
    Qt.PenCapStyle.RoundCap: "round",
}
_JOINS = {Qt.PenJoinStyle.BevelJoin: "bevel", Qt.PenJoinStyle.RoundJoin: "round"}


class Shape(NamedTuple):
    points: Float64s
    steps: NDArray[np.uint8]
    """How each point is reached."""
    fill: Rgba
    stroke: Rgba = CLEAR
    stroke_width: float = 0.0
    cap: str = "round"
    join: str = "round"
    clip: Box | None = None


class Bitmap(NamedTuple):
    pixels: NDArray[np.uint8]
    """Rows of RGBA."""
    box: Box
    clip: Box | None


class Recorded(NamedTuple):
    marks: list[Shape | Bitmap]
    width: float
    height: float


class Recording(QPaintDevice):
    """`marks` are in the order of painting, with y downwards. Text arrives as the outlines of its letters."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self._engine = _Engine()
        self.marks = self._engine.marks
        # Fonts are measured as for any image.
        self._like, self._size = QImage(1, 1, QImage.Format.Format_RGB32), (width, height)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        metrics = QPaintDevice.PaintDeviceMetric
        sizes = dict(zip((metrics.PdmWidth, metrics.PdmHeight), self._size, strict=True))
        return sizes[metric] if metric in sizes else self._like.metric(metric)


class _Engine(QPaintEngine):
    """Qt turns every other shape into a path or a polygon."""

    def __init__(self) -> None:
        # Qt sends whatever needs another feature as an image. `AllFeatures` does not reach it on Windows.
        has = QPaintEngine.PaintEngineFeature
        shapes = has.PainterPaths | has.PrimitiveTransform | has.PixmapTransform | has.Antialiasing
        super().__init__(shapes | has.AlphaBlend | has.ConstantOpacity)
        self.marks: list[Shape | Bitmap] = []

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        """The painter is asked for its state at each shape."""

    def drawPath(self, path: QPainterPath, *, is_filled: bool = True) -> None:
        painter = self.painter()
        pen, brush, transform = painter.pen(), painter.brush(), painter.combinedTransform()
        is_filled = is_filled and brush.style() != Qt.BrushStyle.NoBrush
        fill = self._rgba(brush.color()) if is_filled else CLEAR
        if pen.style() == Qt.PenStyle.SolidLine:
            width = (pen.widthF() or 1) * (1 if pen.isCosmetic() else abs(transform.determinant()) ** 0.5)
            ends = _CAPS[pen.capStyle()], _JOINS.get(pen.joinStyle(), "miter")
            self._add(transform.map(path), fill, self._rgba(pen.color()), width, *ends)
            return
        if is_filled:
            self._add(transform.map(path), fill)
        if pen.style() != Qt.PenStyle.NoPen:
            self._add(transform.map(QPainterPathStroker(pen).createStroke(path)), self._rgba(pen.color()))

    def drawPolygon(self, points: list[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        path, is_closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF(points))
        if is_closed:
            path.closeSubpath()
        self.drawPath(path, is_filled=is_closed)

    def drawPixmap(self, target: QRectF | QRect, pixmap: QPixmap | QImage, source: QRectF | QRect) -> None:
        image = pixmap.toImage() if isinstance(pixmap, QPixmap) else pixmap
        self.drawImage(target, image, source)

    def drawImage(self, target: QRectF | QRect, image: QImage, source: QRectF | QRect, *_: object) -> None:
        part = image.copy(QRectF(source).toRect()).convertToFormat(QImage.Format.Format_RGBA8888)
        pixels = np.frombuffer(part.constBits(), np.uint8).reshape(part.height(), part.width(), 4).copy()
        pixels[..., 3] = np.rint(pixels[..., 3] * self.painter().opacity())
        self.marks.append(Bitmap(pixels, self._box(QRectF(target)), self._clip()))

    def _add(self, path: QPainterPath, *style: Any) -> None:
        elements = [path.elementAt(index) for index in range(path.elementCount())]
        if elements:
            points = np.array([(each.x, each.y) for each in elements])
            steps = np.array([min(each.type.value, CURVE) for each in elements], np.uint8)
            self.marks.append(Shape(points, steps, *style)._replace(clip=self._clip()))

    def _rgba(self, colour: QColor) -> Rgba:
        return colour.redF(), colour.greenF(), colour.blueF(), colour.alphaF() * self.painter().opacity()

    def _box(self, rect: QRectF) -> Box:
        box = self.painter().combinedTransform().mapRect(rect)
        return box.left(), box.top(), box.right(), box.bottom()

    def _clip(self) -> Box | None:
        return self._box(self.painter().clipBoundingRect()) if self.painter().hasClipping() else None

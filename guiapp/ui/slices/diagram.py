"""The alluvial diagram under the canvas. A worker paints it, and only what points at it is painted here."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from guiapp.analysis.alluvial import Alluvial
from guiapp.analysis.flows import Flows
from guiapp.drawing.alluvial_picture import AlluvialPicture, Part, Route, remarks_on
from guiapp.drawing.labels import paint_text
from guiapp.drawing.painter import Medium
from guiapp.drawing.slice_axis import SliceAxis
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.model.followed import Followed
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job
from guiapp.session.live_result import LiveResult
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.slices.player import SlicePlayer
from guiapp.ui.text_size import scaled, text_size
from guiapp.ui.widgets import plain_tooltip

_HEIGHT, _SHARE_OF_WINDOW, _REMARK = 186, 0.24, 15


@dataclass(frozen=True, eq=False)
class Painted:
    picture: AlluvialPicture
    axis: SliceAxis
    image: QImage
    size: QSizeF
    """In the picture's units, which grow with the text."""


class DiagramView(QWidget):
    def __init__(self, workspace: Workspace, look: Look, player: SlicePlayer) -> None:
        super().__init__()
        self.setAccessibleName("Alluvial diagram of the communities in each slice")
        self.setMouseTracking(True)
        self._document, self._look, self._player = workspace.document, look, player
        self._pointed: Part | None = None
        self._is_scrubbing = False
        self._route: tuple[Followed, Route] | None = None
        self.live: LiveResult[Painted | None] = LiveResult(workspace, self._job, across_slices=True)
        self.live.serve(self)
        self.live.changed.connect(self._take_picture)
        look.changed.connect(self._fit)
        for signal in (self._document.slice_changed, self._document.selection_changed):
            signal.connect(self.update)

    @property
    def route(self) -> Route | None:
        """Of the selected nodes, unless they are whole communities, which the ribbons follow already."""
        painted, followed = self.live.result, self._document.slice_selection.followed
        if painted is None or followed is None or len(followed.communities):
            return None
        if self._route is None or self._route[0] is not followed:
            copies = painted.picture.diagram.slices.copies_of(followed.nodes)
            follow = painted.picture.path_of if len(followed.nodes) == 1 else painted.picture.route_of
            self._route = followed, follow(copies)
        return self._route[1]

    def minimumSizeHint(self) -> QSize:
        return QSize(0, scaled(48))

    def sizeHint(self) -> QSize:
        return QSize(0, min(scaled(_HEIGHT), round(_SHARE_OF_WINDOW * self.window().height())))

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.updateGeometry()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.live.ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (painted := self.live.result) is None:
            return
        picture, theme, index = painted.picture, self._look.theme, self._document.slice_index
        whole = QRectF(QPointF(), painted.size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / whole.width(), self.height() / whole.height())
            half = min(picture.pitch / 2, 48)
            band = QRectF(picture.middles[index] - half, 1, 2 * half, picture.room.bottom() + 2) & whole
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(theme.accent, 0.13 if half > 12 else 0.35))
            painter.drawRoundedRect(band, min(half / 2, 5), min(half / 2, 5))
            painter.drawImage(whole, painted.image)
            painted.axis.paint(painter, picture.middles, theme, index)
            self._paint_selection(painter, picture)
            if self._pointed is not None:
                painter.strokePath(picture.outline(self._pointed), QPen(qcolour(theme.text, 0.8), 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (painted := self.live.result) is None:
            return
        picture, point = painted.picture, self._in_picture(event, painted)
        index = picture.slice_at(point.x())
        if self._is_scrubbing and event.buttons():
            self._player.go_to(index)
            return
        self._point_at(part := picture.part_at(point))
        text = (
            f"Go to {one_line(picture.diagram.slices.labels[index])}"
            if part is None
            else picture.describe(part)
        )
        self.setToolTip(plain_tooltip(text))
        if part is not None or QToolTip.isVisible():
            QToolTip.showText(event.globalPosition().toPoint(), self.toolTip(), self)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (painted := self.live.result) is None or event.button() != Qt.MouseButton.LeftButton:
            return
        picture, point = painted.picture, self._in_picture(event, painted)
        part, diagram = picture.part_at(point), picture.diagram
        self._is_scrubbing = part is None
        self._player.go_to(picture.slice_at(point.x()))
        if part is not None:
            copies = (diagram.copies_in_block if part.is_block else diagram.copies_in_ribbon)(part.number)
            self._document.select(copies.ravel())

    def _paint_selection(self, painter: QPainter, picture: AlluvialPicture) -> None:
        if (route := self.route) is not None:
            picture.paint_route(painter, route)
            if route.remark:
                width = QFontMetricsF(font(11)).horizontalAdvance(route.remark) + 8
                box = QRectF(picture.room.right() - width, picture.room.bottom() - _REMARK, width, _REMARK)
                painter.fillRect(box, qcolour(picture.theme.canvas))
                paint_text(painter, route.remark, box, font(11), picture.theme.text)
        elif (followed := self._document.slice_selection.followed) is not None:
            blocks = np.flatnonzero(np.isin(picture.diagram.blocks.communities, followed.communities))
            painter.setPen(QPen(qcolour(picture.theme.text), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects([picture.box(each) for each in blocks[: 3 * len(picture.middles)].tolist()])

    def _in_picture(self, event: QMouseEvent, painted: Painted) -> QPointF:
        point, size = event.position(), painted.size
        return QPointF(point.x() * size.width() / self.width(), point.y() * size.height() / self.height())

    def _point_at(self, part: Part | None) -> None:
        if part != self._pointed:
            self._pointed = part
            self.setCursor(Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def _fit(self) -> None:
        self.updateGeometry()
        self.live.ask()

    def _take_picture(self) -> None:
        self._pointed = self._route = None
        self.update()

    def _job(self) -> Job[Painted | None]:
        document, known, times = self._document, self.live.result, text_size.factor
        return _painted(
            document.state,
            document.cursor,
            document.partition.membership,
            None if known is None else known.picture,
            self._look.theme,
            QSizeF(self.size().expandedTo(self.minimumSizeHint()).expandedTo(QSize(100, 0))) / times,
            times * self.devicePixelRatioF(),
        )


def _painted(
    state: State,
    cursor: int,
    membership: Int32s,
    known: AlluvialPicture | None,
    theme: Theme,
    size: QSizeF,
    ratio: float,
) -> Job[Painted | None]:
    if (slices := state.graph.slices) is None or len(slices) == 0:
        return None
    styles = state.styles_at(cursor)
    if (
        known
        and known.diagram.flows.membership is membership
        and np.array_equal(known.styles.greys, styles.greys)
    ):
        diagram = known.diagram
    else:
        diagram = yield from Alluvial.of(Flows(slices, membership), styles.greys)
    whole = QRectF(QPointF(), size)
    axis = SliceAxis([one_line(each, 30) for each in slices.labels], whole.adjusted(2, 5, -2, 0), 12)
    room = whole.adjusted(axis.indent + 4, axis.height + 6, -axis.indent - 4, -4)
    if remark := "; ".join(remarks_on(diagram)):
        room.adjust(0, 0, 0, -min(_REMARK, room.height() / 2))
    picture = AlluvialPicture(diagram, styles, theme, room)
    image = QImage((size * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        yield from picture.paint(painter, Medium(ratio))
        line = QRectF(4, whole.bottom() - _REMARK, 0, _REMARK)
        paint_text(painter, remark[:1].upper() + remark[1:], line, font(11), theme.muted, align=0)
    return Painted(picture, axis, image, size)

"""The key under the canvas, while the nodes show something other than their community and degree."""

import math

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from guiapp.drawing.key import Key
from guiapp.drawing.legend import Legend
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import qcolour
from guiapp.ui.canvas.picture import Picture

_MARGIN, _PADDING, _LARGEST_RADIUS, _PAUSE_MILLISECONDS = 12, 6, 14, 40


class KeyStrip(QWidget):
    """It has a place of its own, so it covers no node."""

    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.setAccessibleName("Key")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._picture = picture
        self.key: Key | None = None
        self.legend: Legend | None = None
        self._shown: tuple[object, ...] = ()
        self._sized_for: tuple[object, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._refresh)
        picture.changed.connect(self._schedule)
        self.hide()

    def under(self, canvas: QWidget) -> QWidget:
        both = QWidget()
        column = QVBoxLayout(both)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(canvas, 1)
        column.addWidget(self)
        return both

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, corner = self._picture.look.theme, QPointF(_MARGIN, _PADDING)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(theme.canvas))
            painter.fillRect(0, 0, self.width(), 1, qcolour(theme.band))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(times := self._picture.camera.magnification, times)
            for part in (self.key, self.legend):
                if part is not None:
                    part.paint(painter, corner, theme)
                    corner += QPointF(0, part.height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._schedule()

    def _schedule(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _refresh(self) -> None:
        """For the image on show, whose regions are known already."""
        frame = self._picture.frames.latest
        if frame is None or not _needs_key(scene := frame.request.scene):
            self.key, self.legend, self._shown, self._sized_for = None, None, (), ()
            self.hide()
            return
        view = frame.request.viewport
        width = view.width - 2 * _MARGIN
        if len(scene.dragged) or self._shown == (shown := (scene, view.scale, width)):
            return
        self._shown, self.key = shown, Key(scene, width, view, _LARGEST_RADIUS)
        self.legend = Legend(scene, scene.partition.communities, width, rows=2) if scene.colouring else None
        self.setAccessibleDescription(self.key.description)
        height = 2 * _PADDING + self.key.height + (self.legend.height if self.legend else 0)
        height = math.ceil(height * self._picture.camera.magnification)
        # Its height sets the canvas's, which sets the sizes in the key. So only a new choice shrinks it.
        is_same = self._sized_for == (sized_for := (scene.appearance, width))
        self._sized_for = sized_for
        self.setFixedHeight(max(height, self.height() if is_same else 0))
        self.show()
        self.update()


def _needs_key(scene: Scene) -> bool:
    look = scene.appearance
    if scene.group_label is not None:
        return False
    return bool(scene.colouring or scene.shaping or look.size_by not in ("degree", "uniform"))

"""The figure as it will be exported, on a chequered ground that shows where it is transparent."""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from guiapp.drawing.theme import LIGHT, Theme, qcolour
from guiapp.ui.look import Look
from guiapp.ui.text_size import scaled_font

_MARGIN, _CHEQUER = 18, 8


class Preview(QWidget):
    resized = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the figure")
        self.setMinimumSize(420, 340)
        self._look, self._ground = look, LIGHT
        self.image: QImage | None = None
        self.message = "Drawing…"

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)

    def show_image(self, image: QImage, ground: Theme) -> None:
        self.image, self._ground, self.message = image, ground, ""
        self.update()

    def show_message(self, message: str) -> None:
        self.image, self.message = None, message
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._look.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(theme.band))
            if self.image is None:
                painter.setFont(scaled_font(13))
                painter.setPen(qcolour(theme.text))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(40, 0, -40, 0), flags, self.message)
                return
            area = QRectF()
            area.setSize(QSizeF(self.image.size()).scaled(self.room, Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(QRectF(self.rect()).center())
            page = area.toRect()
            painter.fillRect(page.adjusted(-1, -1, 1, 1), qcolour(theme.border))
            painter.fillRect(page, _chequers(self._ground))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(page, self.image)


def _chequers(theme: Theme) -> QBrush:
    tile = QImage(2 * _CHEQUER, 2 * _CHEQUER, QImage.Format.Format_RGB32)
    tile.fill(qcolour(theme.canvas))
    with QPainter(tile) as painter:
        for corner in (0, _CHEQUER):
            painter.fillRect(corner, corner, _CHEQUER, _CHEQUER, qcolour(theme.band))
    return QBrush(tile)

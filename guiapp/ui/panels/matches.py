"""The list that drops from the Find box."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from guiapp.ui.look import swatch
from guiapp.ui.tables.cells import LEFT, RIGHT, Index
from guiapp.ui.text_size import scaled

_WIDTH, _LINE, _SECOND_LINE, _FRAME = 390, 28, 15, 10


class MatchRow(NamedTuple):
    title: str
    reason: str = ""
    community: str = ""
    colour: int | None = None
    """None for an entry that is not a node."""

    @property
    def height(self) -> int:
        return scaled(_LINE + _SECOND_LINE if self.reason else _LINE)


class MatchList(QListWidget):
    """Part of the window and not a popup, so that it has the theme and the box keeps the keyboard."""

    def __init__(self, box: QWidget) -> None:
        super().__init__(box.window())
        self._box = box
        self.entries: list[MatchRow] = []
        self.setObjectName("matches")
        self.setAccessibleName("Matching nodes")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_EntryPainter(self))
        self.setMouseTracking(True)
        self.entered.connect(self.setCurrentIndex)

    def offer(self, entries: list[MatchRow]) -> None:
        self.clear()
        self.entries = entries
        self.addItems([", ".join(filter(None, each[:3])) for each in entries])
        self.setCurrentRow(0)
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        window = self._box.window()
        corner = self._box.mapTo(window, self._box.rect().bottomRight())
        height = min(sum(each.height for each in self.entries) + _FRAME, window.height() - corner.y() - 12)
        self.setGeometry(max(corner.x() - scaled(_WIDTH) + 1, 0), corner.y() + 5, scaled(_WIDTH), height)


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, matches: MatchList) -> None:
        super().__init__(matches)
        self._list = matches

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._list.entries[index.row()].height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours = self._list.entries[index.row()], option.palette
        has_nodes = self._list.entries[0].colour is not None
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if has_nodes and option.state & QStyle.StateFlag.State_Selected:
            tint = colours.highlightedText().color()
            tint.setAlphaF(0.16)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawRoundedRect(option.rect, 5, 5)
        line = QRect(option.rect.left() + 8, option.rect.top(), option.rect.width() - 16, scaled(_LINE))
        small = QFont(option.font)
        small.setPixelSize(scaled(12))
        painter.setFont(small)
        muted = colours.text().color()
        muted.setAlphaF(0.68)
        painter.setPen(muted)
        _write(painter, line.translated(0, scaled(_SECOND_LINE) + 1), entry.reason)
        if entry.colour is not None:
            swatch(entry.colour).paint(painter, line.right() - 13, line.center().y() - 6, 14, 14)
            taken = _write(painter, line.adjusted(line.width() // 2, 0, -19, 0), entry.community, RIGHT)
            line.setRight(line.right() - taken - 30)
            painter.setPen(colours.text().color())
        elif has_nodes:
            painter.setPen(colours.highlightedText().color())
        painter.setFont(option.font)
        _write(painter, line, entry.title)
        painter.restore()


def _write(painter: QPainter, area: QRect, text: str, alignment: Qt.AlignmentFlag = LEFT) -> int:
    """Returns the width taken."""
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, alignment, text)
    return painter.fontMetrics().horizontalAdvance(text)

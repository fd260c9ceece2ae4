"""The Communities tab: the list above, and the selection's details below."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.ui.panels.table import ROW_HEIGHT, CommunityTable
from guiapp.ui.text_size import scaled

_DETAILS_SHARE = 0.62
_HEADINGS_AND_GAP = 36


class CommunitiesTab(QWidget):
    """Only the number of rows and the height move the divide, so nothing shifts when a drag begins."""

    def __init__(self, heading: QWidget, communities: CommunityTable, details: QWidget) -> None:
        super().__init__()
        self._heading, self._communities, self._details = heading, communities, details
        self._upper = QWidget(self)
        details.setParent(self)
        column = QVBoxLayout(self._upper)
        column.setContentsMargins(14, 8, 14, 0)
        column.setSpacing(0)
        column.addWidget(heading)
        column.addWidget(communities, 1)
        communities.rows.modelReset.connect(self._divide)

    def minimumSizeHint(self) -> QSize:
        return QSize(250, 220)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._divide()

    def _divide(self) -> None:
        rows = scaled(ROW_HEIGHT) * self._communities.rows.rowCount()
        needed = 8 + self._heading.sizeHint().height() + scaled(_HEADINGS_AND_GAP) + rows
        divide = min(needed, round(self.height() * (1 - _DETAILS_SHARE)))
        self._upper.setGeometry(0, 0, self.width(), divide)
        self._details.setGeometry(0, divide, self.width(), self.height() - divide)

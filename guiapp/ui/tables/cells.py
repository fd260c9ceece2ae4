"""What every table in the window shares."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from guiapp.ui.text_size import keep_scaled

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def sorted_title(title: str, falling: bool) -> str:
    return f"{title} {'↓' if falling else '↑'}"


def fitted_to_cell(text: str, short_text: str, metrics: QFontMetrics, width: int) -> str:
    if metrics.horizontalAdvance(text) <= width:
        return text
    return metrics.elidedText(short_text, Qt.TextElideMode.ElideRight, width)


def set_up_rows(view: QTableView, height: int) -> None:
    """Rows of one height, with nothing that makes Qt visit them all."""
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.verticalHeader().hide()
    keep_scaled(view.verticalHeader(), defaultSectionSize=height)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header = view.horizontalHeader()
    header.setHighlightSections(False)
    # These would select a whole column.
    header.sectionPressed.disconnect()
    header.sectionEntered.disconnect()

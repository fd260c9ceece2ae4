"""The tables in a wide window of their own, beside the main one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from guiapp.document.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.tables.sheet import COMMUNITIES, NODES, Sheet


class TableWindow(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, look: Look) -> None:
        super().__init__(parent)
        self.setObjectName("tables")
        self.setWindowTitle("Tables")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
        self.sheets = {kind.plural.title(): Sheet(workspace, look, kind) for kind in (COMMUNITIES, NODES)}
        self._tabs = QTabWidget()
        for title, sheet in self.sheets.items():
            self._tabs.addTab(sheet, title)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self._tabs)
        # Undo, and the keys that act on the selection, work here too.
        self.addActions([each for each in parent.findChildren(QAction) if each.shortcuts()])
        self.resize(860, 480)

    def show_sheet(self, title: str) -> None:
        self._tabs.setCurrentWidget(self.sheets[title])
        self.show()
        self.raise_()
        self.activateWindow()
        self.sheets[title].grid.setFocus()

"""Switching between the named partitions, and renaming and deleting them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton, QSizePolicy

from guiapp.document import keeping
from guiapp.document.history import History
from guiapp.document.workspace import Workspace
from guiapp.drawing.labels import one_line
from guiapp.runtime.text import counted, format_q
from guiapp.ui.widgets import configured, menu_text


class PartitionChooser(QPushButton):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, objectName="partitions", accessibleName="The partition on show")
        self.setToolTip("Every run is kept here. Switch to another, or rename or delete this one.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._document = workspace.document
        self._document.state_changed.connect(self._refresh)
        self._refresh()

    def fill(self, menu: QMenu) -> None:
        document, state = self._document, self._document.state
        for index, history in enumerate(state.partitions):
            value = history.terms_at(history.end, state.network).modularity(document.resolution)
            score = "" if document.modularity is None else f"\tQ {format_q(value)}"
            action = menu.addAction(_title(history) + score)
            action.setCheckable(True)
            action.setChecked(index == state.shown)
            action.triggered.connect(lambda _=False, index=index: keeping.show_partition(document, index))

    def rename(self) -> None:
        state = self._document.state
        dialog = configured(QInputDialog(self.window()), windowTitle="Rename the partition")
        dialog.setLabelText("Name")
        dialog.setTextValue(state.history.name)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(partial(keeping.rename_partition, self._document, state.shown))
        dialog.open()

    def _refresh(self) -> None:
        self.setText(_title(self._document.state.history))


def _title(history: History) -> str:
    edits = f" + {counted(history.edit_count, 'edit')}" if history.edit_count else ""
    return menu_text(one_line(history.name, 36) + edits)

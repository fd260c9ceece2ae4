"""Commands that edit the graph: delete, rename and merge what is selected."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from guiapp.graph import edits
from guiapp.runtime.errors import CoterieError
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys
from guiapp.ui.notices import Notices
from guiapp.ui.widgets import configured
lazy from guiapp.graph.editing.lookup import names_of
lazy from guiapp.model.cell_edits import NameTaken, renaming
lazy from guiapp.ui.merge_dialog import MergeDialog

_TOPIC = "edit"


class GraphEdits:
    def __init__(self, window: QWidget, workspace: Workspace, notices: Notices, communities: QWidget) -> None:
        """While the list of `communities` has the keyboard, F2 is its own."""
        self._window, self._notices, self._list = window, notices, communities
        self._document, self._edits, self._edges = workspace.document, workspace.edits, workspace.edges
        self._edits.noted.connect(self._tell)
        for signal in (self._document.opened, self._document.graph_edited):
            signal.connect(lambda: notices.dismiss(_TOPIC))

    def commands(self) -> list[Command]:
        def selected() -> int:
            return len(self._document.selection) if self._edits.is_allowed else 0

        return [
            Command(
                "rename-node",
                "Rena&me Node…",
                self.rename,
                ("F2",),
                enabled=lambda: selected() == 1,
                has_keys=lambda: selected() == 1 and not self._list.hasFocus(),
            ),
            Command("merge-nodes", "Merge N&odes…", self.merge, enabled=lambda: selected() > 1),
            Command(
                "delete",
                "&Delete",
                self.delete,
                (Keys.Delete,),
                enabled=lambda: selected() > 0 or (self._edits.is_allowed and len(self._edges.selection) > 0),
            ),
        ]

    def delete(self) -> None:
        if (edges := self._edges.chosen) is not None:
            self._edges.clear()
            self._edits.make(edges.removal())
            return
        document = self._document
        names = names_of(document.graph, document.selection)
        # A second press, before a large graph has caught up, must find nothing to delete.
        document.select(document.selection[:0])
        self._edits.make(edits.RemoveNodes(names))

    def rename(self) -> None:
        graph, node = self._document.graph, int(self._document.selection[0])
        name, label = str(graph.names[node]), graph.label(node)
        dialog = configured(QInputDialog(self._window), windowTitle="Rename the node")
        dialog.setLabelText("Name:" if label == name else "Label:")
        dialog.setTextValue(label)
        dialog.setOkButtonText("Rename")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(lambda text: self._rename(name, label, text.strip()))
        dialog.open()

    def merge(self) -> None:
        dialog = MergeDialog(self._window, self._document.graph, self._document.selection)
        dialog.accepted.connect(lambda: self._edits.make(dialog.edit))
        dialog.open()

    def _rename(self, name: str, label: str, wanted: str) -> None:
        try:
            if wanted != label:
                self._edits.make(renaming(self._document.state.whole, name, label, wanted))
        except NameTaken as error:
            merge = partial(self._edits.make, edits.MergeNodes((name,), (wanted,)))
            self._notices.show_error(error, {"Merge the two": merge})
        except CoterieError as error:
            self._notices.show_error(error)

    def _tell(self, notes: tuple[str, ...]) -> None:
        if notes:
            self._notices.tell("\n".join(notes), topic=_TOPIC)

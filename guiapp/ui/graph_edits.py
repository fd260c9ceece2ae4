"""Commands that edit the graph: delete, rename and merge the selected nodes."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from guiapp.graph import edits
from guiapp.graph.remapping import ABSENT
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys
from guiapp.ui.notices import Notices
from guiapp.ui.widgets import configured
lazy from guiapp.graph.editing.lookup import find_nodes, names_of
lazy from guiapp.ui.merge_dialog import MergeDialog

_TOPIC = "edit"


class GraphEdits:
    def __init__(self, window: QWidget, workspace: Workspace, notices: Notices, communities: QWidget) -> None:
        """While the list of `communities` has the keyboard, F2 is its own."""
        self._window, self._notices, self._list = window, notices, communities
        self._document, self._edits = workspace.document, workspace.edits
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
            Command("delete", "&Delete", self.delete, (Keys.Delete,), enabled=lambda: selected() > 0),
        ]

    def delete(self) -> None:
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
        """It changes what is on show, which is the label where the node has one."""
        whole = self._document.state.whole
        if wanted == label:
            return
        if label != name and whole.label_attribute is not None:
            self._edits.make(edits.SetNodeValues(whole.label_attribute, (name,), (wanted,)))
        elif find_nodes(whole, [wanted])[0] != ABSENT:
            self._notices.show_error(
                CoterieError(f"There is a node called '{one_line(wanted, 40)}' already."),
                {"Merge the two": partial(self._edits.make, edits.MergeNodes((name,), (wanted,)))},
            )
        else:
            self._edits.make(edits.RenameNodes((name,), (wanted,)))

    def _tell(self, notes: tuple[str, ...]) -> None:
        if notes:
            self._notices.tell("\n".join(notes), topic=_TOPIC)

"""Asking which of some nodes remains when they are merged."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from guiapp.graph.editing.lookup import names_of
from guiapp.graph.edits import MergeNodes
from guiapp.graph.graph import Graph
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted, one_line
from guiapp.ui.widgets import plain_label

_MOST_CHOICES = 50


class MergeDialog(QDialog):
    def __init__(self, parent: QWidget, graph: Graph, nodes: Int64s) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Merge {counted(len(nodes), 'node')}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        nodes = nodes[np.argsort(-graph.degrees[nodes], stable=True)]
        self._names = names_of(graph, nodes)
        self.remaining = QComboBox()
        for node, name in zip(nodes[:_MOST_CHOICES].tolist(), self._names, strict=False):
            title = name if graph.label(node) == name else f"{graph.label(node)} [{name}]"
            self.remaining.addItem(f"{one_line(title, 60)}, with {counted(graph.degrees[node], 'neighbour')}")
        between = (
            int(np.isin(graph.adjacency.neighbours[graph.adjacency.slots_of(nodes)[0]], nodes).sum()) // 2
        )
        self.keeps_loops = QCheckBox(
            f"Keep the {'edge' if between == 1 else 'edges'} between them as a &self-loop"
        )
        about = plain_label(
            "It gets the others’ edges, which add up, and any attribute values that it lacks."
        )
        about.setWordWrap(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Merge", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("&Keep the node", self.remaining)
        form.addRow(about)
        form.addRow(self.keeps_loops)
        form.setRowVisible(self.keeps_loops, between > 0)
        form.addRow(buttons)

    @property
    def edit(self) -> MergeNodes:
        kept = self._names[self.remaining.currentIndex()]
        others = tuple(name for name in self._names if name != kept)
        return MergeNodes(others, (kept,) * len(others), self.keeps_loops.isChecked())

"""Finding a node by its name or label."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from guiapp.document.document import Document
from guiapp.document.jobs import Jobs
from guiapp.drawing.labels import one_line
from guiapp.formats.values import as_text, flags, named, text_names
from guiapp.graph.graph import LABEL_ATTRIBUTE, Graph
from guiapp.runtime.work import Job, Progress
from guiapp.ui.widgets import configured

_MOST_MATCHES = 12
_NODES_WORTH_A_WORKER = 20_000


class Finder(QLineEdit):
    found = Signal(int)
    left = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        configured(self, placeholderText="Find a node", accessibleName="Find a node")
        self.setFixedWidth(140)
        self._document, self._jobs = document, Jobs(self)
        self._matches: list[int] = []
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(_MOST_MATCHES)
        self._completer.activated[QModelIndex].connect(lambda index: self._choose(index.row()))  # type: ignore[index]
        self.textEdited.connect(self._search)
        document.nodes_changed.connect(self._reset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            popup = self._completer.popup()
            self._choose(max(popup.currentIndex().row(), 0) if popup else 0)
        elif event.key() == Qt.Key.Key_Escape:
            self._reset()
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        graph = self._document.graph
        if text.strip():
            self._jobs.start(
                "search",
                _search(graph, text.strip()),
                self._offer,
                inline=graph.node_count < _NODES_WORTH_A_WORKER,
            )
        else:
            self._reset()

    def _offer(self, nodes: list[int]) -> None:
        self._matches = nodes
        self._names.setStringList(
            [one_line(self._document.graph.label(node), 60) for node in nodes] or ["No match"]
        )
        self._completer.complete()

    def _choose(self, row: int) -> None:
        if row < len(self._matches):
            node = self._matches[row]
            self._reset()
            self.found.emit(node)
            self.left.emit()

    def _reset(self) -> None:
        self._jobs.cancel_all()
        self._matches = []
        self.clear()
        if popup := self._completer.popup():
            popup.hide()


def _search(graph: Graph, text: str) -> Job[list[int]]:
    """Exact matches come first, and then the best connected."""
    yield Progress("Searching")
    label = named(graph.node_attributes, LABEL_ATTRIBUTE)
    columns: list[pa.Array] = [
        text_names(graph.names),
        *([as_text(graph.node_attributes[label])] if label else []),
    ]
    exact = np.any([flags(pc.equal(pc.utf8_lower(column), text.lower())) for column in columns], axis=0)
    partly = np.any([flags(pc.match_substring(column, text, ignore_case=True)) for column in columns], axis=0)
    nodes = np.flatnonzero(partly | exact)
    return [int(node) for node in nodes[np.lexsort((-graph.degrees[nodes], ~exact[nodes]))[:_MOST_MATCHES]]]

"""The box that finds nodes as the user types."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMoveEvent
from PySide6.QtWidgets import QLineEdit

from guiapp.model.phrases import count_nodes
from guiapp.model.tables.search import Matches, search
from guiapp.runtime.text import one_line
from guiapp.session.document import Document
from guiapp.session.job_runner import JobRunner
from guiapp.session.worker_policy import Cost, policy
from guiapp.ui.panels.matches import MatchList, MatchRow
from guiapp.ui.widgets import configured
lazy from guiapp.model.tables.slice_search import search_slices

_MOST_MATCHES = 10


class Finder(QLineEdit):
    found = Signal(int)
    left = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        configured(self, placeholderText="Find a node", accessibleName="Find a node")
        self.setToolTip(
            "Search labels and attributes. Enter goes to a node; Shift+Enter selects every match."
        )
        self._document, self._jobs = document, JobRunner(self)
        self._matches: Matches | None = None
        self._when_ready: Callable[[], None] | None = None
        self.textEdited.connect(self._search)
        self._jobs.failed.connect(lambda error: self._show([MatchRow(f"Could not search: {error}")]))
        document.nodes_changed.connect(self._reset)

    @cached_property
    def offered(self) -> MatchList:
        matches = MatchList(self)
        matches.clicked.connect(lambda index: self._choose(index.row()))
        return matches

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            wants_all = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            act = self._select_all if wants_all else lambda: self._choose(self.offered.currentRow())
            # A quick typist's Enter is meant for the matches that are still on their way.
            if self._jobs.running:
                self._when_ready = act
            else:
                act()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self._matches is not None:
            step = 1 if key == Qt.Key.Key_Down else -1
            self.offered.setCurrentRow((self.offered.currentRow() + step) % self.offered.count())
        elif key == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._search(self.text())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._close()

    def moveEvent(self, event: QMoveEvent) -> None:
        if self._matches is not None:
            self.offered.place()

    def _search(self, text: str) -> None:
        graph, self._when_ready = self._document.graph, None
        if text.strip():
            job = (
                search(graph, text, _MOST_MATCHES)
                if graph.slices is None
                else search_slices(graph, text, _MOST_MATCHES, self._document.slice_index)
            )
            self._jobs.start("search", job, self._offer, inline=policy.is_quick(graph.node_count, Cost.TEXT))
        else:
            self._close()

    def _offer(self, matches: Matches) -> None:
        document, entries = self._document, []
        for node, reason in matches.best:
            community = int(document.partition.membership[node])
            texts = (document.graph.label(node), reason, document.styles.name(community))
            title, reason, name = (one_line(each, 80) for each in texts)
            entries.append(MatchRow(title, reason, name, document.styles.colour(community)))
        if (count := count_nodes(document.graph, matches.nodes)) > 1:
            entries.append(MatchRow(f"Select all {count:,} matches"))
        filtered = " among the nodes that the filters keep" if document.state.filter_state else ""
        self._show(entries or [MatchRow(f"No match{filtered}")], matches)
        act, self._when_ready = self._when_ready, None
        if act is not None:
            act()

    def _show(self, entries: list[MatchRow], matches: Matches | None = None) -> None:
        self._matches = matches
        self.offered.offer(entries)

    def _choose(self, row: int) -> None:
        if self._matches is not None and row < len(self._matches.best):
            node = self._matches.best[row].node
            self._leave()
            self.found.emit(node)
        else:
            self._select_all()

    def _select_all(self) -> None:
        if self._matches is not None and len(nodes := self._matches.nodes):
            self._leave()
            self._document.select(nodes)

    def _close(self) -> None:
        self._jobs.cancel_all()
        self._matches = self._when_ready = None
        if "offered" in vars(self):
            self.offered.hide()

    def _reset(self) -> None:
        self._close()
        self.clear()

    def _leave(self) -> None:
        self._reset()
        self.left.emit()

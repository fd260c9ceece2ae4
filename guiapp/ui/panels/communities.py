"""The list of communities, which is a tree when they are nested."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit

from guiapp.drawing.long_tail import head_and_tail
from guiapp.drawing.score_text import brief_amount, brief_score
from guiapp.formats.measured import community_names
from guiapp.model.tables.cells import Cells
from guiapp.runtime.arrays import Int64s, stable_order
from guiapp.runtime.text import UNDEFINED, counted
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.panels.community_tree import CommunityTree
from guiapp.ui.panels.table import LONG_TAIL_ROW, CommunityColumn, CommunityTable
from guiapp.ui.tables.cells import sorted_title
from guiapp.ui.text_size import scaled, scaled_font

_SWATCH_WIDTH, _CELL_MARGINS = 24, 14
_MOST_ROWS_FOLLOWED = 100
_MOST_NAMES_SORTED = 1500
_WIDEST_SHARE = 100_000
_FAINTEST_SHARE = 1e-4
_NAME, _SIZE, _SHARE = 0, 1, 2
_NAMES_FITTED = 6
_ARROWS = Qt.Key.Key_Left, Qt.Key.Key_Right


class CommunityList(CommunityTable):
    """Choosing rows selects their nodes. A double click renames, or on the swatch recolours."""

    menu_requested = Signal(QPoint)
    recolour_requested = Signal()
    wanted = Signal()
    """The list has to be on screen for what comes next."""

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace.document, "Communities", editable=True)
        self._document, self._drag = workspace.document, workspace.drag
        self._sorted_by: int | None = None
        self._falling = self._is_unfolded = self._is_syncing = False
        self._fold_row: int | None = None
        self._opened: dict[int, bool] = {}
        self._width_for_shares = 0
        self._tree = self._make_tree()
        self.rows.fold_colour = lambda: look.theme.accent
        self._document.nodes_changed.connect(self._fold)
        self._document.on_show.partition_changed.connect(self._arrange)
        for signal in (self._drag.changed, look.changed):
            signal.connect(self._follow_drag)
        self._document.selection_changed.connect(self._follow_selection)
        self.selectionModel().selectionChanged.connect(self._select_members)
        self.rows.modelAboutToBeReset.connect(self._stop_renaming)
        self.clicked.connect(self._toggle_fold)
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.horizontalHeader().setToolTip("Click a heading to sort by it")
        self._arrange()

    def rename(self, community: int) -> None:
        self.wanted.emit()
        part = community
        while (parent := self._tree.hierarchy.parent_of(part)) is not None:
            self._opened[parent], part = True, parent
        self._arrange()
        if community not in self.rows.communities:
            self._is_unfolded = True
            self._arrange()
        for row in np.flatnonzero(self.rows.communities == community).tolist():
            self.scrollTo(index := self.rows.index(row, 0))
            self.edit(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room_for_names()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.currentIndex().row() == self._fold_row
        ):
            self._toggle_fold(self.currentIndex())
        elif event.key() in _ARROWS and (self._is_parent(self.currentIndex())):
            self._set_open(self.currentIndex(), event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """On a parent's row the arrows open and close it, and do not step through the timeline."""
        is_arrow = isinstance(event, QKeyEvent) and event.key() in _ARROWS and not event.modifiers()
        if is_arrow and event.type() == QEvent.Type.ShortcutOverride and self._is_parent(self.currentIndex()):
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if self._is_parent(index) and event.position().x() < self.indent_of(index):
            self._set_open(index, not self._tree.is_open(int(self.rows.communities[index.row()])))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if not index.isValid() or index.row() == self._fold_row:
            return
        if event.position().x() < self.indent_of(index):
            self.mousePressEvent(event)
        elif event.position().x() < self.indent_of(index) + scaled(_SWATCH_WIDTH):
            self.recolour_requested.emit()
        else:
            self.edit(index.siblingAtColumn(0))

    def _stop_renaming(self) -> None:
        """After a reset, Qt would leave a column's delegate watching an editor that has no row."""
        for editor in self.viewport().findChildren(QLineEdit):
            if not editor.isHidden():
                self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def _is_parent(self, index: QModelIndex) -> bool:
        return index.isValid() and self._tree.has_parts(int(self.rows.communities[index.row()]))

    def _set_open(self, index: QModelIndex, is_open: bool) -> None:
        row, scrolled = index.row(), self.verticalScrollBar().value()
        self._opened[int(self.rows.communities[row])] = is_open
        self._arrange()
        self.selectionModel().setCurrentIndex(
            self.rows.index(row, 0), QItemSelectionModel.SelectionFlag.NoUpdate
        )
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _make_tree(self) -> CommunityTree:
        document = self._document
        found = document.state.history.start_hierarchy
        return CommunityTree(self._drag.partition_on_show, document.styles.hierarchy, found, self._opened)

    def _arrange(self) -> None:
        tree = self._tree = self._make_tree()
        chosen = np.array(self._document.styles.chosen, np.int32)
        head, tail = head_and_tail(tree.top_sizes, tree.hierarchy.at_level(chosen, 0).tolist())
        parts = [tree.rows(head, self._ordered)]
        self._fold_row = len(parts[0]) if len(tail) else None
        self.rows.tree = tree if tree.is_nested else None
        if len(tail):
            parts += [
                np.array([LONG_TAIL_ROW]),
                tree.rows(tail, self._ordered) if self._is_unfolded else tail[:0],
            ]
            nodes = counted(int(tree.sizes[tail].sum()), "node")
            self.rows.fold_text = (
                f"{'−' if self._is_unfolded else '+'}  {len(tail):,} tiny communities ({nodes})"
            )
        self.clearSpans()
        self._show(np.concatenate(parts))
        if self._fold_row is not None:
            self.setSpan(self._fold_row, 0, 1, self.rows.columnCount())
        self._follow_selection()

    def _follow_drag(self) -> None:
        """Rows hold still under a drag, even if it would empty one."""
        self._show(self.rows.communities)

    def _show(self, communities: Int64s) -> None:
        document, partition = self._document, self._drag.partition
        objective = document.state.objective
        sizes, slices = (
            document.styles.hierarchy.totals(self._drag.partition_on_show.sizes),
            document.graph.slices,
        )
        cells = {
            "Name": lambda community: self.rows.styles.name(community),
            "Nodes" if slices is None else f"In this {slices.slicing.noun}": lambda community: (
                f"{sizes[community : community + 1].sum():,}"
            ),
        }
        if self.rows.tree is None and slices is None and (shares := objective.shares(partition)) is not None:
            largest = np.abs(shares).max(initial=0)
            is_brief = largest >= _WIDEST_SHARE or 0 < largest < _FAINTEST_SHARE

            def share(community: int) -> str:
                if objective.why_undefined:
                    return UNDEFINED
                value = shares[community : community + 1].sum()
                return brief_amount(value) if is_brief else brief_score(objective, value)

            cells[f"Share of {objective.symbol}"] = share
        columns = [
            CommunityColumn(sorted_title(title, self._falling) if section == self._sorted_by else title, text)
            for section, (title, text) in enumerate(cells.items())
        ]
        widest = (f"{document.graph.node_count:,}", "−0.0000")
        # The style sheet's fonts, which the widgets take only once they are in a window.
        headings, figures = QFontMetrics(scaled_font(11)), QFontMetrics(scaled_font(13))
        widths = [
            max(headings.horizontalAdvance(column.title), figures.horizontalAdvance(text)) + _CELL_MARGINS
            for column, text in zip(columns[1:], widest, strict=False)
        ]
        self.show_rows(communities, columns, widths, self._drag.target)
        # Names change all through a run, and the column must not come and go with them.
        if document.cursor == document.state.history.end:
            leading = [each for each in communities[:_NAMES_FITTED].tolist() if each != LONG_TAIL_ROW]
            longest = max(
                map(figures.horizontalAdvance, map(self.rows.styles.short_name, leading)), default=0
            )
            self._width_for_shares = longest + scaled(_SWATCH_WIDTH) + _CELL_MARGINS // 2 + sum(widths)
        self._make_room_for_names()

    def _make_room_for_names(self) -> None:
        """The shares give way where they would cut the leading names. The full table always has them."""
        is_tight = self.viewport().width() < self._width_for_shares
        self.setColumnHidden(_SHARE, is_tight and self._sorted_by != _SHARE)

    def _ordered(self, communities: Int64s) -> Int64s:
        document, sorted_by = self._document, self._sorted_by
        if sorted_by is None or (sorted_by == _NAME and len(communities) > _MOST_NAMES_SORTED):
            return communities
        if sorted_by == _NAME:
            names = Cells(lambda: community_names(document.shown_styles.name, communities))
            return communities[names.order(falling=self._falling)]
        if sorted_by == _SIZE:
            sizes = self._tree.sizes[communities]
            return communities[stable_order(sizes.max(initial=0) - sizes if self._falling else sizes)]
        objective = document.state.objective
        shares = None if objective.why_undefined else objective.shares(document.partition)
        if shares is None or self._tree.is_nested:
            return communities
        return communities[np.argsort(-shares[communities] if self._falling else shares[communities])]

    def _sort(self, section: int) -> None:
        self._falling = not self._falling if section == self._sorted_by else section != _NAME
        self._sorted_by = section
        self._arrange()

    def _fold(self) -> None:
        self._is_unfolded, self._opened = False, {}

    def _toggle_fold(self, index: QModelIndex) -> None:
        if (row := index.row()) == self._fold_row:
            self._is_unfolded = not self._is_unfolded
            self._arrange()
            self.setCurrentIndex(self.rows.index(row, 0))
            self.scrollTo(self.rows.index(row, 0), self.ScrollHint.PositionAtCenter)

    def _select_members(self) -> None:
        if not self._is_syncing and self.currentIndex().row() != self._fold_row:
            partition, spans = self._document.on_show.partition, self.selectionModel().selection()
            chosen = np.zeros(len(self._tree.sizes) + 1, bool)  # the spare one is the fold's
            for span in map(spans.at, range(spans.count())):
                chosen[self.rows.communities[span.top() : span.bottom() + 1]] = True
            self._is_syncing = True
            self._document.on_show.select(np.flatnonzero(self._tree.with_parts(chosen)[partition.membership]))
            self._is_syncing = False

    def _follow_selection(self) -> None:
        """The rows of communities that are selected whole."""
        if self._is_syncing:
            return
        document, spans, shown = self._document, QItemSelection(), self._document.on_show
        # During a run that would be work for every frame.
        if len(shown.selection) and document.cursor == document.state.history.end:
            wholes = self._tree.topmost_whole(shown.partition.membership[shown.selection])
            is_whole = np.append(wholes, False)[np.minimum(self.rows.communities, len(wholes))]
            edges = np.flatnonzero(np.diff(is_whole, prepend=False, append=False)).reshape(-1, 2)
            for first, beyond in edges[:_MOST_ROWS_FOLLOWED].tolist():
                spans.select(
                    self.rows.index(first, 0), self.rows.index(beyond - 1, self.rows.columnCount() - 1)
                )
        self._is_syncing = True
        self.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._is_syncing = False

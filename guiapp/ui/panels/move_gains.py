"""What the selected nodes, or those that a run has just visited, would gain by joining each community."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QToolButton, QVBoxLayout

from guiapp.drawing.score_text import brief_amount
from guiapp.graph.partition import Partition
from guiapp.model.move_gains import MoveGains
from guiapp.model.phrases import describe_nodes, describe_slices
from guiapp.model.visit import Visit
from guiapp.pictures.badges import change_colour, change_text
from guiapp.quality.arithmetic import givens
from guiapp.quality.objective import Objective, WorkingColumn
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import UNDEFINED, counted
from guiapp.runtime.work import Job, Progress
from guiapp.session import by_hand
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.panels.table import CommunityColumn, CommunityTable
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import ElidedLabel, configured, plain_label, row

_MOST_ROWS, _NAMES_FITTED, _SWATCH_AND_MARGINS = 30, 8, 56
_EMPTY = "Select a node to see where it could go."


class _Ranked(NamedTuple):
    move_gains: MoveGains
    best: list[int]


class MoveGainsPanel(QFrame):
    profile_requested = Signal()

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._document, self._drag, self._look = workspace.document, workspace.drag, look
        self._visits, self._playback = workspace.visits, workspace.playback
        self._follows_run = True
        self._ranked: _Ranked | None = None
        self._dragged: MoveGains | None = None
        self._latest: LatestJob[_Ranked] = LatestJob(self, self._receive, workspace.jobs.failed.emit)
        self._title, self._detail = ElidedLabel("heading"), plain_label(role="small")
        self._empty = plain_label(_EMPTY, "small")
        self._empty.setWordWrap(True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setContentsMargins(4, 4, 4, 0)
        self.table = CommunityTable(
            self._document, "Communities that the selection could join", editable=False
        )
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.setToolTip("Double-click a row to make that move")
        self.table.doubleClicked.connect(self._join)

        self.to_profile = configured(
            QToolButton(), text="Profile", role="link", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.to_profile.clicked.connect(self.profile_requested)

        heading = row(self._title, self._detail, None, self.to_profile)
        heading.setContentsMargins(4, 0, 0, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 0)
        layout.setSpacing(0)
        layout.addLayout(heading)
        layout.addWidget(self._empty, 1)
        layout.addWidget(self.table, 1)
        self._visits.changed.connect(lambda: self._follow(run=True))
        self._document.selection_changed.connect(lambda: self._follow(run=len(self._document.selection) == 0))
        self._drag.changed.connect(self._follow_drag)
        look.changed.connect(self._refresh)
        self._document.nodes_changed.connect(self._latest.cancel)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _visit(self) -> Visit | None:
        """Of the selection and the run's visit, the table shows whichever changed last."""
        visit = None if self._drag.is_on else self._visits.current
        is_asked = (
            visit and visit.is_question and np.array_equal(visit.move_gains.nodes, self._document.selection)
        )
        return visit if self._follows_run or is_asked else None

    def _follow(self, *, run: bool) -> None:
        self._follows_run = run
        self._refresh()

    def _follow_drag(self) -> None:
        before, self._dragged = self._dragged, self._drag.move_gains
        if before is not None and before is self._dragged:
            self.table.rows.light(self._drag.target)
        else:
            self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or (self._playback.is_scrubbing and not self._drag.is_on):
            return
        document, visit = self._document, self._visit
        nodes = document.movers if visit is None else visit.move_gains.nodes
        has_options = len(nodes) > 0 and document.state.objective.why_undefined is None
        self._title.setText(
            describe_nodes(document.graph, nodes, capital=True) + describe_slices(document.graph, nodes)
            if len(nodes)
            else "No selection"
        )
        pins = document.state.pins
        details = [] if visit is None else ["its turn" if visit.is_question else "just visited"]
        if 0 < len(nodes) <= len(pins) and np.isin(nodes, pins).all():
            details.append("pinned")
        if len(nodes) == 1:
            details.append(counted(int(document.graph.degrees[nodes[0]]), "edge"))
        self._detail.setText(" · ".join(details))
        if visit is None and has_options:
            self._rank(nodes)
            return
        self._latest.cancel()
        if visit is not None and has_options:
            self._show(visit.move_gains, visit.options[:_MOST_ROWS], visit.target, asks=visit.is_question)
        else:
            self._say("" if document.state.objective.why_undefined or document.is_guided else _EMPTY)

    def _rank(self, nodes: Int64s) -> None:
        document, ranked = self._document, self._ranked
        partition, objective = document.partition, document.state.objective
        if ranked is None or ranked.move_gains.nodes is not nodes:
            is_known = is_current = False
        else:
            is_known = True
            is_current = (
                ranked.move_gains.move.origin is partition and ranked.move_gains.objective == objective
            )
        if ranked is not None and is_current:
            self._latest.cancel()
            self._show(ranked.move_gains, ranked.best, self._drag.target)
            return
        few = nodes[: policy.budget]
        size = len(nodes) + int(document.graph.degrees[few].sum()) + len(partition.sizes)
        if not is_known and not policy.is_quick(size, Cost.SORT):
            self._say("Working out where they could go…")
        self._latest.ask(_ranked(partition, objective, nodes), inline=policy.is_quick(size, Cost.SORT))

    def _receive(self, ranked: _Ranked) -> None:
        if ranked.move_gains.nodes is self._document.movers:
            self._ranked = ranked
            self._show(ranked.move_gains, ranked.best, self._drag.target)

    def _say(self, text: str) -> None:
        self.table.hide()
        self._empty.setText(text)
        self._empty.show()

    def _show(self, move_gains: MoveGains, best: list[int], lit: int | None, *, asks: bool = False) -> None:
        objective = move_gains.objective

        def amounts(column: WorkingColumn) -> CommunityColumn:
            return CommunityColumn(column.title, lambda each: brief_amount(column.values[each]))

        def name(community: int) -> str:
            is_alone = community == move_gains.home and move_gains.move.others_in(community) == 0
            return "Alone" if is_alone and self._visit else self.table.rows.styles.name(community)

        def change(community: int) -> str:
            return (
                UNDEFINED
                if community == move_gains.home
                else "?"
                if asks
                else change_text(move_gains, community)
            )

        working = givens(objective, move_gains.move) if asks else objective.working(move_gains.move)
        columns = (
            CommunityColumn(
                "If it joins" if len(move_gains.nodes) == 1 else "If they join",
                name,
            ),
            *map(amounts, working),
            CommunityColumn(
                f"Δ{objective.symbol}",
                change,
                lambda each: change_colour(self._look.theme, 0 if asks else move_gains.gains[each]),
            ),
        )
        widest = max(self.fontMetrics().horizontalAdvance(columns[-1].text(each)) for each in best)
        widths = scaled(50), *[scaled(58)] * (len(working) - 1), max(widest + 12, scaled(64))
        self.table.show_rows(np.array(best), columns, widths, lit)
        self._make_room_for_names(best, widths)
        self._empty.hide()
        self.table.show()

    def _make_room_for_names(self, best: list[int], widths: Sequence[int]) -> None:
        """The last column of working gives way where it would cut a member's name, unless a run needs it."""
        names = (
            self.table.rows.styles.short_name(each).removesuffix("group") for each in best[:_NAMES_FITTED]
        )
        longest = max(map(self.fontMetrics().horizontalAdvance, names))
        is_tight = self._visit is None and longest + sum(widths) + scaled(_SWATCH_AND_MARGINS) > self.width()
        for column in range(1, len(widths) + 1):
            self.table.setColumnHidden(column, is_tight and 1 < column == len(widths) - 1)

    def _join(self, index: QModelIndex) -> None:
        nodes = self._document.movers if self._visit is None else self._visit.move_gains.nodes
        by_hand.assign(self._document, nodes, int(self.table.rows.communities[index.row()]))


def _ranked(partition: Partition, objective: Objective, nodes: Int64s) -> Job[_Ranked]:
    yield Progress("Scoring the moves")
    move_gains = MoveGains(partition, objective, nodes, spare=len(partition.sizes))
    return _Ranked(move_gains, move_gains.best(_MOST_ROWS))

"""A score pair by pair: the matrix, and the term of the cell under the pointer."""

import html
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSizePolicy, QToolTip, QWidget

from guiapp.analysis.sorted_matrix import POOLED, SortedMatrix
from guiapp.graph.partition import Partition
from guiapp.model.phrases import describe_nodes
from guiapp.quality.objective import Objective
from guiapp.quality.pairwise import PairwiseObjective
from guiapp.runtime.text import counted, format_change, one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.job_runner import JobRunner
from guiapp.session.pair_highlight import LitPair
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.explain import formulas
from guiapp.ui.explain.heat_map import HeatMap
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.explain.pair_notation import GENERAL_MATRIX_TITLE, pair_notation
from guiapp.ui.explain.typeset import Formula, beside
from guiapp.ui.look import Look
from guiapp.ui.widgets import ElidedLabel, configured, paragraph, row

_JOB = "matrix"
_LEAST_MAP_HEIGHT, _LINES_FOR_KEY = 210, 27
_KINDS = GENERAL_MATRIX_TITLE, "Adjacency matrix"


class PairsPage(ExplainPage[PairwiseObjective]):
    title = "By pair"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.jobs = JobRunner(self)
        self.jobs.failed.connect(workspace.jobs.failed)
        self.matrix: SortedMatrix | None = None
        self.map = HeatMap()
        self.kind = configured(
            QComboBox(), accessibleName="Matrix to show", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kind.addItems(list(_KINDS))
        self._formula, self._term = Formula(look, "by-pair"), Formula(look, "of-cell")
        self._pair, self._verdict = ElidedLabel("figure"), ElidedLabel("small")
        self._pair.setObjectName("pair")
        self._verdict.setObjectName("pair-verdict")
        self._key = paragraph("matrix-key")
        self._with_map: tuple[QWidget, ...] = (self.map, self._pair, self._term, self._verdict)
        self.map.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._key.setAlignment(Qt.AlignmentFlag.AlignTop)
        picture = self._picture = row(spacing=10)
        picture.addWidget(self.map, 3)
        picture.addWidget(self._key, 1)
        self._column.addWidget(self._formula)
        self._column.addLayout(picture, 1)
        self._column.addLayout(working := row(self._pair, self.kind))
        working.setStretch(0, 1)
        self._column.addWidget(self._term)
        self._column.addWidget(self._verdict)
        self.kind.currentIndexChanged.connect(self._paint)
        self.map.pointed.connect(self._describe)
        self.map.pointed.connect(self._tip)
        self.map.pointed.connect(self._light)
        self._document.opened.connect(self._forget)

    @staticmethod
    def explains(objective: Objective) -> bool:
        return isinstance(objective, PairwiseObjective)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow page the key goes under the matrix."""
        ways, is_narrow = QBoxLayout.Direction, self.width() < _LINES_FOR_KEY * self.fontMetrics().height()
        self._picture.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)
        self.map.setMinimumHeight(max(_LEAST_MAP_HEIGHT, is_narrow * self.width() * 3 // 5))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.jobs.cancel_all()

    def _show(self, partition: Partition, objective: PairwiseObjective) -> None:
        self._formula.show_lines(beside(*formulas.by_pair(partition, objective)))
        self.kind.setItemText(0, pair_notation(objective).matrix_title)
        if self.matrix is not None and not _is_alike(self.matrix.objective, objective):
            self._forget()
        if self._is_current():
            self._paint()
        # A job is left to finish, or a playing timeline would never see a picture.
        elif not self.jobs.running:
            graph = self._document.graph
            is_small = policy.is_quick(graph.node_count + graph.edge_count, Cost.SORT)
            job = _sort(partition, objective)
            self.jobs.start(_JOB, job, self._take, inline=is_small)

    def _is_current(self) -> bool:
        matrix = self.matrix
        return (
            matrix is not None
            and matrix.partition is self._drag.partition_on_show
            and matrix.objective == self._document.state.objective
        )

    def _take(self, matrix: SortedMatrix) -> None:
        if _is_alike(matrix.objective, self._document.state.objective):
            self.matrix = matrix
            self._paint()
        if not self._is_current():
            self._follow()

    def _forget(self) -> None:
        self.jobs.cancel_all()
        self.matrix = None
        self._paint()

    def _paint(self) -> None:
        matrix = self.matrix
        for widget in self._with_map:
            widget.setVisible(matrix is not None)
        if matrix is None:
            self._key.setText("Sorting the matrix…")
            return
        values = matrix.observed if self.kind.currentIndex() else matrix.terms
        graph = self._document.graph
        is_named = not matrix.is_binned and len(matrix.bin_of_node) == graph.node_count
        nodes = matrix.bin_of_node.argsort().tolist() if is_named else []
        names = [one_line(graph.label(node), 40) for node in nodes]
        self.map.show_matrix(matrix, values, names, self._document.styles, self._look.theme)
        self._key.setText(f"{_colours(matrix.objective, self.kind.currentIndex())} {_key(matrix)}")
        self._describe()
        self._light()

    def _light(self) -> None:
        matrix, cell = self.matrix, self.map.cell
        if matrix is None or cell is None or len(matrix.bin_of_node) != self._document.graph.node_count:
            self._pair_highlight.clear()
        elif self.isVisible():
            self._pair_highlight.light(LitPair(matrix.nodes_in(cell[0]), matrix.nodes_in(cell[1])))

    def _describe(self) -> None:
        matrix = self.matrix
        if matrix is None or matrix.partition.network.node_count != self._document.graph.node_count:
            return
        row, column = self.map.cell or (0, min(1, len(matrix.sizes) - 1))
        link = "to" if matrix.partition.network.directed else "and"
        pair = f"{self._name(matrix, row, capital=True)} {link} {self._name(matrix, column, capital=False)}"
        self._pair.setText(pair if self.map.cell else f"Point at a cell. For example: {pair}")
        self._term.show_lines(formulas.of_cell(matrix, row, column))
        first, second = matrix.communities[[row, column]]
        symbol = matrix.objective.symbol
        adds = f"adds {format_change(matrix.counted[row, column])} to {symbol}."
        if first == POOLED and row == column:
            self._verdict.setText(f"The part inside communities {adds}")
        elif first == second != POOLED:
            self._verdict.setText(f"Same community, so it {adds}")
        else:
            self._verdict.setText(f"Different communities, so it adds nothing to {symbol}.")

    def _tip(self) -> None:
        """In a short window the term is scrolled out of sight, so it goes to the pointer instead."""
        if self.map.cell is not None and self._verdict.visibleRegion().isEmpty():
            lines = self._pair.text(), self._term.accessibleDescription(), self._verdict.text()
            place = self.map.mapToGlobal(self.map.point_of(*self.map.cell))
            QToolTip.showText(
                place, "<br>".join(f"<nobr>{html.escape(line)}</nobr>" for line in lines), self.map
            )
        else:
            QToolTip.hideText()

    def _name(self, matrix: SortedMatrix, bin_: int, *, capital: bool) -> str:
        if not matrix.is_binned:
            return describe_nodes(self._document.graph, matrix.nodes_in(bin_), capital=capital)
        community = int(matrix.communities[bin_])
        home = "small communities" if community == POOLED else self._document.styles.name(community)
        return f"{matrix.sizes[bin_]:,} of {home}"


def _is_alike(one: Objective, other: Objective) -> bool:
    """Whether one's matrix may stay on show while the other's is sorted."""
    return one.network is other.network and replace(one, resolution=other.resolution) == other


def _sort(partition: Partition, objective: PairwiseObjective) -> Job[SortedMatrix]:
    yield Progress("Sorting the matrix")
    return SortedMatrix.of(partition, objective)


def _colours(objective: PairwiseObjective, kind: int) -> str:
    if kind:
        links = "friends and red enemies" if objective.network.signed else "the links"
        return f"Blue marks {links}. Those in the outlined blocks are inside communities."
    return (
        f"Blue pairs are linked more than {pair_notation(objective).standard}, and red ones less. "
        f"The outlined blocks add up to {objective.symbol}."
    )


def _key(matrix: SortedMatrix) -> str:
    network = matrix.partition.network
    link = "the arc from i to j" if network.directed else "the edge between i and j"
    entry = f"the weight of {link}" if network.weighted else f"{'±' if network.signed else ''}1 for {link}"
    loops = ", doubled for a loop" if network.loops.any() and not network.directed else ""
    text = f"A holds {entry}{loops}, and {pair_notation(matrix.objective).legend}."
    text += " δ is 1 in one community and 0 across two."
    if matrix.is_binned:
        text += f" Each row and column adds up about {counted(round(matrix.sizes.mean()), 'node')}."
    if POOLED in matrix.communities:
        text += " Communities smaller than that share the grey rows."
    return text

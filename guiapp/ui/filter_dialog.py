"""The filters, in a small window that stays open while the picture follows."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QPushButton,
    QSpinBox,
    QWidget,
)

from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.subset import attribute_texts
from guiapp.model.phrases import node_count_of
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.job_runner import JobRunner
from guiapp.session.workspace import Workspace
from guiapp.ui.filter_edges import EdgeFilterControls
from guiapp.ui.filter_values import Counted, ValueList, commonest
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import DecimalBox, configured, plain_label, row

_TYPING_MILLISECONDS = 350


class FilterDialog(QDialog):
    """The controls stand in the order in which they apply."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Filter the graph")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._document = workspace, workspace.document
        self._jobs = JobRunner(self)
        self._jobs.failed.connect(workspace.jobs.failed)
        self.attribute = configured(QComboBox(), accessibleName="Attribute")
        self.values = ValueList("Values to keep")
        self.edges = EdgeFilterControls(self._document, self._jobs)
        self.no_loops, self.largest = QCheckBox("No self-loops"), QCheckBox("Largest component only")
        self.least_weight = DecimalBox(1e15)
        self.least_degree, self.core = (QSpinBox(maximum=10**7) for _ in range(2))
        self.core.setToolTip("Keep removing nodes that have fewer than k neighbours, until none has.")
        self.summary = plain_label(role="small")
        self.summary.setWordWrap(True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setMinimumHeight(3 * self.summary.fontMetrics().lineSpacing())
        self.clear, close = QPushButton("Remove all"), QPushButton("Close")
        self.clear.setAutoDefault(False)

        form = QFormLayout(self, verticalSpacing=9, horizontalSpacing=14)
        form.setContentsMargins(18, 16, 18, 14)
        form.addRow(plain_label("By node attribute"), self.attribute)
        form.addRow(self.values)
        form.addRow(plain_label("By edge attribute"), self.edges.attribute)
        form.addRow(self.edges.values)
        form.addRow(self.edges)
        form.addRow(self.no_loops)
        for title, box in (
            ("Least edge weight", self.least_weight),
            ("Least degree", self.least_degree),
            ("k-core, with k", self.core),
        ):
            configured(box, accessibleName=title)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.valueChanged.connect(self._apply_soon)
            form.addRow(plain_label(title), box)
        form.addRow(self.largest)
        form.addRow(self.summary)
        form.addRow(row(self.clear, None, close))
        keep_scaled(self, minimumWidth=330)

        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._timer.timeout.connect(self._apply)
        self.attribute.activated.connect(self._list_values)
        self.values.itemChanged.connect(self._apply_soon)
        self.edges.changed.connect(self._apply_soon)
        for check in (self.no_loops, self.largest):
            check.clicked.connect(self._apply)
        self.clear.clicked.connect(self._remove_all)
        close.clicked.connect(self.accept)
        self.finished.connect(self._apply_if_typed)
        self._document.state_changed.connect(self._show_state)
        self._show_state()
        self.move(window.mapToGlobal(QPoint(16, 110)))

    @property
    def filters(self) -> Filters:
        values = self.values.ticked
        return Filters(
            self.attribute.currentData() if values else None,
            values,
            self.no_loops.isChecked(),
            self.least_weight.value(),
            self.least_degree.value(),
            self.core.value(),
            self.largest.isChecked(),
            edges=self.edges.chosen,
        )

    def _apply_soon(self) -> None:
        self._timer.start()

    def _apply_if_typed(self) -> None:
        if self._timer.isActive():
            self._apply()

    def _apply(self) -> None:
        self._timer.stop()
        self._workspace.set_filters(self.filters)

    def _remove_all(self) -> None:
        self._show(Filters())
        self._apply()

    def _show_state(self) -> None:
        state = self._document.state
        graph, whole = state.graph, state.whole
        self.summary.setText(
            f"The score refers to {node_count_of(graph):,} of {node_count_of(whole):,} nodes and "
            f"{graph.edge_count:,} of {whole.edge_count:,} edges. Run a method again to find communities in "
            "what is left."
            if state.filters
            else "Filters apply from the top down, and change the graph that is scored."
        )
        names = [self.attribute.itemData(at) for at in range(1, self.attribute.count())]
        if not self._timer.isActive() and (
            state.filters != self.filters
            or names != list(whole.node_attributes)
            or self.edges.is_stale
            or not self.attribute.count()
        ):
            self._show(state.filters)

    def _show(self, filters: Filters) -> None:
        self.attribute.clear()
        self.attribute.addItem("None", None)
        for name in self._document.state.whole.node_attributes:
            self.attribute.addItem(one_line(name), name)
        self.attribute.setCurrentIndex(max(self.attribute.findData(filters.attribute), 0))
        self.attribute.setEnabled(self.attribute.count() > 1)
        self.values.offer(filters.values)
        self.edges.show_filter(filters.edges)
        if filters.attribute is not None:
            self._list_values()
        self.no_loops.setChecked(filters.no_loops)
        self.least_weight.setValue(filters.least_weight)
        self.least_degree.setValue(filters.least_degree)
        self.core.setValue(filters.core)
        self.largest.setChecked(filters.largest_component)
        self._timer.stop()

    def _list_values(self) -> None:
        name, state = self.attribute.currentData(), self._document.state
        kept = state.filters.values if name == state.filters.attribute else ()
        self._jobs.cancel("values")
        self.values.offer(kept)
        if name is not None:
            self._jobs.start(
                "values", _counted(state.whole.without_slices, name), partial(self.values.offer, kept)
            )
        self._apply_soon()


def _counted(graph: Graph, name: str) -> Job[Counted]:
    yield Progress("Counting values")
    return commonest(attribute_texts(graph, name))

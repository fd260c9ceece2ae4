"""Choosing how to slice the graph. It is not modal, so an offer of it can be ignored."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing
from guiapp.graph.slicing.intervals import SLICES_SUGGESTED
from guiapp.graph.slicing.suggestion import suggested_slicing
from guiapp.model.slicing_preview import SlicingPreview, preview_slicing
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.notices import Notice
from guiapp.ui.slices.histogram import EdgeHistogram
from guiapp.ui.widgets import SegmentedControl, configured, paragraph, plain_label, row

_TIME, _LAYERS = "Times, in order", "Layers, in no order"
_WIDTH_TIP = "Such as 15min, 1h, 1d, 1w, 1mo or 1y, or a number in the column’s own units"


class SlicingDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace, look: Look) -> None:
        super().__init__(window)
        self.setWindowTitle("Slice the graph")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._workspace, whole = window, workspace, workspace.document.state.whole
        self._graph, self._accepts_when_ready = whole.without_slices, False
        self.preview: SlicingPreview | None = None
        """None while it is being worked out."""
        self._latest: LatestJob[SlicingPreview] = LatestJob(self, self._show, workspace.jobs.failed.emit)
        self.column = configured(QComboBox(), accessibleName="Column", minimumContentsLength=12)
        self.column.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for name in self._graph.rows.attributes:
            self.column.addItem(one_line(name, 60), name)
        self.kind = SegmentedControl((_TIME, _LAYERS))
        self.every = configured(QLineEdit(), accessibleName="Width", toolTip=_WIDTH_TIP)
        self.every.setPlaceholderText("a slice for each value")
        self.suggestion = configured(QToolButton(), role="link", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.histogram, self.outcome = EdgeHistogram(look), paragraph("slicing-outcome", "")
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.outcome.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        roles, buttons = QDialogButtonBox.ButtonRole, QDialogButtonBox(self)
        self.slice: QPushButton = buttons.addButton("Slice", roles.AcceptRole)
        buttons.addButton("Cancel" if whole.slices else "Not Now", roles.RejectRole)
        self.take_off: QPushButton = buttons.addButton("Take Off", roles.ResetRole)
        self.take_off.setToolTip("Take the slices off, and add their edges up")
        self.take_off.setVisible(whole.slices is not None)
        self.slice.setDefault(True)

        form = QFormLayout(self, verticalSpacing=8, horizontalSpacing=12)
        form.setContentsMargins(14, 12, 14, 10)
        form.addRow(configured(paragraph(), text="Follow the communities from slice to slice."))
        form.addRow(plain_label("Column"), self.column)
        form.addRow(plain_label("Holds"), self.kind)
        form.addRow(plain_label("Width"), row(self.every, self.suggestion))
        for widget in (self.histogram, self.outcome, buttons):
            form.addRow(widget)

        self.column.activated.connect(lambda: self._ask(_suggested(self._graph, self.column.currentData())))
        for signal in (self.kind.chosen, self.every.textEdited):
            signal.connect(lambda: self._ask(preview_slicing(self._graph, self._slicing)))
        self.suggestion.clicked.connect(self._take_suggestion)
        self.take_off.clicked.connect(lambda: self._apply(None))
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._latest.cancel)
        workspace.document.state_changed.connect(self._follow_graph)
        self._ask(
            _suggested(self._graph, None)
            if whole.slicing is None
            else preview_slicing(self._graph, whole.slicing)
        )

    def show_beside(self, *, as_offer: bool) -> None:
        """Over the side panel, below the score, or beside a notice there.

        An offer leaves the keyboard with the window.
        """
        window = self._window
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, as_offer)
        self.adjustSize()
        line, right = self.fontMetrics().height(), window.width()
        for notice in window.findChildren(Notice):
            corner = notice.mapTo(window, QPoint())
            # The title bar, which comes later, takes two more lines.
            if notice.isVisible() and corner.y() < 11 * line + self.height():
                right = min(right, corner.x() - 8)
        self.move(window.mapToGlobal(QPoint(max(right - self.width() - 8, 0), 9 * line)))
        self.show()

    @property
    def _slicing(self) -> Slicing:
        if self.kind.buttons[_LAYERS].isChecked():
            return Slicing(self.column.currentData(), layers=True)
        return Slicing(self.column.currentData(), self.every.text().strip() or None)

    def _ask(self, job: Job[SlicingPreview]) -> None:
        self.preview, self._accepts_when_ready = None, False
        self._latest.cancel()
        self.outcome.setText("Counting…")
        self._latest.ask(job, inline=policy.is_quick(len(self._graph.rows.ends), Cost.TEXT))

    def _show(self, preview: SlicingPreview) -> None:
        self.preview, slicing, width = preview, preview.slicing, preview.suggested_width
        if slicing != self._slicing:
            self.column.setCurrentIndex(self.column.findData(slicing.column))
            self.kind.buttons[_LAYERS if slicing.layers else _TIME].setChecked(True)
            self.every.setText(slicing.every or "")
        self.every.setEnabled(not slicing.layers and (width is not None or slicing.every is not None))
        self.suggestion.setText(f"Use {width}")
        self.suggestion.setVisible(
            width not in (None, slicing.every) and not 1 < preview.slice_count <= SLICES_SUGGESTED
        )
        self.histogram.show_histogram(preview.histogram)
        self.outcome.setText(preview.words)
        self.slice.setEnabled(preview.slice_count > 0)
        if self._accepts_when_ready:
            self._accept()

    def _take_suggestion(self) -> None:
        if self.preview is not None:
            self.every.setText(self.preview.suggested_width or "")
            self._ask(preview_slicing(self._graph, self._slicing))

    def _accept(self) -> None:
        """A quick typist's Enter is meant for the preview that is still on its way."""
        self._accepts_when_ready = self.preview is None
        if self.preview is not None and self.preview.slice_count:
            self._apply(self.preview.slicing)

    def _apply(self, slicing: Slicing | None) -> None:
        self.accept()
        self._window.activateWindow()
        self._workspace.set_slicing(slicing)

    def _follow_graph(self) -> None:
        """Joining a table of nodes leaves the edges, and so the offer, as they are."""
        if self._workspace.document.state.whole.without_slices.rows is not self._graph.rows:
            self.reject()


def _suggested(graph: Graph, column: str | None) -> Job[SlicingPreview]:
    """A column that holds no times is taken as layers."""
    yield Progress("Reading the times")
    first = column or next(iter(graph.rows.attributes))
    try:
        slicing = suggested_slicing(graph, column) or suggested_slicing(graph, first)
    except CoterieError:
        slicing = None
    preview = yield from preview_slicing(graph, slicing or Slicing(first))
    if preview.slice_count or preview.suggested_width is not None:
        return preview
    layered = yield from preview_slicing(graph, Slicing(preview.slicing.column, layers=True))
    return layered if layered.slice_count else preview

"""The controls of the filter by an edge attribute: categories are ticked, and numbers get a range."""

import pyarrow.compute as pc
from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from guiapp.graph.columns import is_numeric
from guiapp.graph.filters import EdgeFilter
from guiapp.graph.graph import Graph
from guiapp.graph.subset import as_matchable, edge_columns
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session.document import Document
from guiapp.session.job_runner import JobRunner
from guiapp.ui.filter_values import Counted, ValueList, commonest
from guiapp.ui.widgets import configured, plain_label, row

_MOST_NUMBERS_TO_TICK = 12
_NUMBER = r"-?[0-9]{1,30}([.,][0-9]*)?(e[-+]?[0-9]{1,2})?"


class EdgeFilterControls(QWidget):
    """The widget itself is the range. The dialog places `attribute` and `values`."""

    changed = Signal()

    def __init__(self, document: Document, jobs: JobRunner) -> None:
        super().__init__()
        self._document, self._jobs = document, jobs
        self.attribute = configured(QComboBox(), accessibleName="Edge attribute")
        self.values = ValueList("Values of edges to keep")
        self.least, self.most = (configured(QLineEdit(), accessibleName=name) for name in ("From", "To"))
        for box in (self.least, self.most):
            box.setValidator(QRegularExpressionValidator(QRegularExpression(_NUMBER), box))
            box.textEdited.connect(self.changed)
        self.setLayout(row(plain_label("From"), self.least, plain_label("to"), self.most))
        self.values.itemChanged.connect(self.changed)
        self.attribute.activated.connect(self._choose)

    @property
    def chosen(self) -> EdgeFilter | None:
        least, most = (
            float(box.text().replace(",", ".")) if box.hasAcceptableInput() else None
            for box in (self.least, self.most)
        )
        name, values = self.attribute.currentData(), self.values.ticked
        return EdgeFilter(name, values, least, most) if values or (least, most) != (None, None) else None

    @property
    def is_stale(self) -> bool:
        names = [self.attribute.itemData(at) for at in range(1, self.attribute.count())]
        return names != list(edge_columns(self._document.state.whole))

    def show_filter(self, chosen: EdgeFilter | None) -> None:
        self.attribute.clear()
        self.attribute.addItem("None", None)
        for name in edge_columns(self._document.state.whole):
            self.attribute.addItem(one_line(name), name)
        self.attribute.setEnabled(self.attribute.count() > 1)
        self.attribute.setCurrentIndex(max(self.attribute.findData(chosen and chosen.attribute), 0))
        self._list(chosen if self.attribute.currentIndex() else None)

    def _choose(self) -> None:
        name, present = self.attribute.currentData(), self._document.state.filters.edges
        is_present = present is not None and present.attribute == name
        self._list(present if is_present else None if name is None else EdgeFilter(name))
        self.changed.emit()

    def _list(self, chosen: EdgeFilter | None) -> None:
        whole, shown = self._document.state.whole, chosen or EdgeFilter("")
        self._jobs.cancel("edge values")
        self.values.offer(shown.values)
        for box, bound in ((self.least, shown.least), (self.most, shown.most)):
            box.setText("" if bound is None else repr(bound).removesuffix(".0"))
        self.setVisible(chosen is not None and is_numeric(edge_columns(whole)[shown.attribute]))

        def offer(found: tuple[Counted, list[float | None]]) -> None:
            self.values.offer(shown.values, found[0])
            for box, bound in zip((self.least, self.most), found[1], strict=False):
                box.setPlaceholderText("" if bound is None else f"{bound:.10g}")

        if chosen is not None:
            self._jobs.start("edge values", _surveyed(whole, shown.attribute), offer)


def _surveyed(graph: Graph, name: str) -> Job[tuple[Counted, list[float | None]]]:
    """The values to tick, and the least and greatest number."""
    yield Progress("Counting values")
    column = edge_columns(graph)[name]
    if not is_numeric(column):
        return commonest(as_matchable(column, name)), []
    are_codes = len(column.unique()) <= _MOST_NUMBERS_TO_TICK
    extremes = list(pc.min_max(column).as_py().values())
    return commonest(as_matchable(column, name)) if are_codes else [], extremes

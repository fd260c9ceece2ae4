"""The attributes, ranked by how well they go with the partition, and the chosen one by community."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QMenu, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from guiapp.analysis.association import p_text
from guiapp.graph.scoring import AttributeKind
from guiapp.model.attribute_report import AttributeReport
from guiapp.runtime.text import format_q, one_line
from guiapp.session.live_result import LiveResult
from guiapp.session.workspace import Workspace
from guiapp.ui.attributes.plot import CrossPlot
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column, say
from guiapp.ui.tables.cells import LEFT, RIGHT, set_up_rows
from guiapp.ui.widgets import (
    SegmentedControl,
    configured,
    menu_text,
    paragraph,
    plain_tooltip,
    row,
    scrolling,
)

NO_ATTRIBUTES = (
    "The nodes have no attributes to set against the communities, other than names and ids. Join a node "
    "table: a file with a row for each node, a column of ids, and a column for each attribute."
)
_HEADINGS = {
    "Attribute": "Choose one to see it by community",
    "Effect": "From 0 to 1. For a category, adjusted mutual information. For a number, Kruskal and Wallis's "
    "H/(n − 1): the share of the variation in rank that lies between communities.",
    "p": "How often values dealt out to the nodes at random would go as well with the communities",
}
_CAVEAT = "p treats nodes as exchangeable. Neighbours tend to be alike anyway, so go by the effect first."
_MOST_ROWS_IN_VIEW = 5


class AttributesTab(QWidget):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace, look: Look, live: LiveResult[AttributeReport | None]) -> None:
        super().__init__()
        self._workspace, self._live, self._name = workspace, live, ""
        self.message, self.join = paragraph(role="muted"), button("Join a node table…")
        self.ranking = _ranking_table(round(1.45 * self.fontMetrics().height()))
        self.finding, self.statistics, caveat = paragraph(role=""), paragraph(), paragraph()
        caveat.setText(_CAVEAT)
        self.plot = CrossPlot(workspace, look)
        self.kind = SegmentedControl(kind.title() for kind in AttributeKind)
        self.kind.setToolTip("Whether its values are amounts, or only codes")
        self.colour = button(
            "Colour by", "Colour the nodes by this attribute. Regions still show communities."
        )
        self.use = button("Use as partition", "Make a community of each value")
        self.expand = button("Table", "Open the full cross-table, to copy or export")
        self._result = column(self.ranking, self.finding, self.plot, self.statistics, self.kind, caveat)
        self.left_out = button("Add a column that was left out", "Rank one that looked like names or ids")
        self.left_out.setMenu(menu := QMenu(self.left_out))
        menu.aboutToShow.connect(self._list_left_out)
        page = column(self.message, row(self.join, None), self._result, row(self.left_out, None))
        body = QWidget()
        inner = QVBoxLayout(body)
        inner.setContentsMargins(14, 6, 4, 6)
        inner.addWidget(page)
        inner.addStretch()
        self._buttons = column(buttons := row(self.colour, self.use, self.expand, None))
        buttons.setContentsMargins(14, 0, 4, 8)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(scrolling(body), 1)
        layout.addWidget(self._buttons)

        self.ranking.currentCellChanged.connect(self._choose)
        self.kind.chosen.connect(self._switch)
        self.colour.clicked.connect(self._toggle_colours)
        workspace.document.on_show.state_changed.connect(self._name_colour_button)
        self.use.clicked.connect(lambda: workspace.use_partition(self._name))
        self.plot.picked.connect(workspace.document.on_show.select)
        live.changed.connect(self._show)
        live.serve(self)
        self._show()

    def _choose(self, index: int) -> None:
        if report := self._live.result:
            self.chosen.emit(report.ranking.associations[index].attribute.name)

    def _switch(self, title: str) -> None:
        kind = AttributeKind(title.lower())
        if kind is not self._workspace.document.on_show.state.attributes.kind(self._name):
            self.chosen.emit(self._name)  # its rank may change
            self._workspace.set_attribute_kind(self._name, kind)

    def _list_left_out(self) -> None:
        menu, state = self.left_out.menu(), self._workspace.document.on_show.state
        menu.clear()
        for name in state.whole.node_attributes:
            if state.attributes.kind(name) is None:
                action = menu.addAction(menu_text(one_line(name)))
                action.triggered.connect(lambda _=False, name=name: self._bring_in(name))

    def _bring_in(self, name: str) -> None:
        is_numeric = self._workspace.document.on_show.state.attributes.is_numeric(name)
        self.chosen.emit(name)
        self._workspace.set_attribute_kind(
            name, AttributeKind.NUMBER if is_numeric else AttributeKind.CATEGORY
        )

    @property
    def _colours_nodes(self) -> bool:
        appearance = self._workspace.document.on_show.state.appearance
        return (appearance.colour_by, appearance.colour_column) == ("attribute", self._name)

    def _toggle_colours(self) -> None:
        document = self._workspace.document.on_show
        if self._colours_nodes:
            document.set_appearance(replace(document.state.appearance, colour_by="community"))
        else:
            document.colour_by_attribute(self._name)

    def _name_colour_button(self) -> None:
        self.colour.setText("Stop colouring" if self._colours_nodes else "Colour by")

    def _show(self) -> None:
        report, has_answered = self._live.result, self._live.has_answered
        say(self.message, "" if report else NO_ATTRIBUTES if has_answered else "Testing the attributes…")
        self.join.setVisible(has_answered and report is None)
        state = self._workspace.document.on_show.state
        self.left_out.setVisible(
            has_answered and len(state.whole.node_attributes) > len(state.attributes.names())
        )
        for part in (self._result, self._buttons):
            part.setVisible(report is not None)
        if report is None:
            self.plot.present(None)
            return
        attribute = report.chosen.attribute
        self._name = attribute.name
        self._list(report)
        self._name_colour_button()
        say(self.finding, "\n".join(report.findings))
        self.statistics.setText(report.statistics)
        self.plot.setFixedHeight(self.plot.height_for(report))
        self.plot.present(report, f"{one_line(attribute.name)} · {report.statistics}")
        is_numeric = attribute.name in state.whole.node_attributes and state.attributes.is_numeric(self._name)
        self.kind.setVisible(is_numeric)
        self.kind.buttons[attribute.kind.title()].setChecked(True)
        self.use.setEnabled(attribute.kind is AttributeKind.CATEGORY)

    def _list(self, report: AttributeReport) -> None:
        table, associations = self.ranking, report.ranking.associations
        table.blockSignals(True)
        table.setRowCount(len(associations))
        for index, each in enumerate(associations):
            name = each.attribute.name
            for place, text in enumerate((one_line(name), format_q(each.effect, 2), p_text(each.p_value))):
                item = QTableWidgetItem(text)
                item.setTextAlignment(RIGHT if place else LEFT)
                item.setToolTip(plain_tooltip(f"{name}: a {each.attribute.kind}"))
                table.setItem(index, place, item)
        table.setCurrentCell(associations.index(report.chosen), 0)
        table.blockSignals(False)
        rows = min(len(associations), _MOST_ROWS_IN_VIEW + 0.5)  # half a row shows that there are more
        table.setFixedHeight(
            round(table.horizontalHeader().sizeHint().height() + rows * table.rowHeight(0)) + 2
        )


def _ranking_table(row_height: int) -> QTableWidget:
    table = configured(QTableWidget(0, len(_HEADINGS)), accessibleName="Attributes, the most telling first")
    set_up_rows(table, row_height)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for place, (title, tip) in enumerate(_HEADINGS.items()):
        item = QTableWidgetItem(title)
        item.setTextAlignment(RIGHT if place else LEFT)
        item.setToolTip(plain_tooltip(tip))
        table.setHorizontalHeaderItem(place, item)
        table.setColumnWidth(place, table.fontMetrics().horizontalAdvance("< 0.000100"))
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table

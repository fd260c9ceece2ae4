"""How the graph is drawn, in a small window that stays open while the picture follows."""

from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QSpinBox, QWidget

from guiapp.drawing.appearance import LARGEST_SCALE, MOST_LABELS, Appearance
from guiapp.drawing.palette import PALETTES, palette
from guiapp.drawing.theme import qcolour
from guiapp.graph.columns import is_numeric
from guiapp.runtime.text import one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import FactorSlider, Form, ValueComboBox
from guiapp.ui.widgets import configured, row

_STRIP = QSize(96, 12)


class AppearanceDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Appearance")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = workspace.document
        self.size_by, self.label_column = ValueComboBox(), ValueComboBox()
        self.colours = ValueComboBox((name.capitalize(), name) for name in PALETTES)
        self.colours.setIconSize(_STRIP)
        for index, name in enumerate(PALETTES):
            self.colours.setItemIcon(index, _strip(name))
        self.node_scale = FactorSlider("Node scale", LARGEST_SCALE)
        self.edge_scale = FactorSlider("Edge width", LARGEST_SCALE)
        self.label_count = QSpinBox(maximum=MOST_LABELS)
        configured(self.label_count, specialValueText="Automatic", keyboardTracking=False)
        self.label_count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.label_count.setToolTip(
            "Type a number, or 0 for as many as suit the picture. Labels never overlap."
        )
        self.switches = {
            "regions": QCheckBox("Shade each community’s region"),
            "widths_by_weight": QCheckBox("Width by weight"),
            "arrows": QCheckBox("Arrows"),
            "curved": QCheckBox("Curved"),
            "labels": QCheckBox("Show labels"),
        }
        self.switches["arrows"].setToolTip(
            "For a graph with direction. In a dense picture, zoom in to see them."
        )
        self.reset, close = QPushButton("Reset"), QPushButton("Close")
        self._arrange(close)

        self.size_by.activated.connect(self._choose_size)
        self.colours.activated.connect(lambda: self._change(palette=self.colours.value))
        self.label_column.activated.connect(
            lambda: self._document.label_by(cast(str | None, self.label_column.value))
        )
        self.label_count.valueChanged.connect(lambda count: self._change(label_count=count or None))
        self.node_scale.moved.connect(lambda factor: self._change(node_scale=factor))
        self.edge_scale.moved.connect(lambda factor: self._change(edge_scale=factor))
        for field, box in self.switches.items():
            box.clicked.connect(lambda is_on, field=field: self._change(**{field: is_on}))
        self.reset.clicked.connect(lambda: self._document.set_appearance(Appearance()))
        close.clicked.connect(self.accept)
        self._document.state_changed.connect(self._show_state)
        self._show_state()

    def _arrange(self, close: QPushButton) -> None:
        form, switches = Form(), self.switches
        form.setContentsMargins(18, 16, 18, 14)
        form.add_heading("Nodes")
        form.add("Size by", self.size_by)
        form.add("Scale", self.node_scale)
        form.add("Palette", self.colours)
        form.add("", switches["regions"])
        form.add_heading("Edges")
        form.add("Width", self.edge_scale)
        form.add("", switches["widths_by_weight"])
        form.add("", switches["arrows"], switches["curved"])
        form.add_heading("Labels")
        form.add("", switches["labels"])
        form.add("Text", self.label_column)
        form.add("At most", self.label_count)
        buttons = row(self.reset, None, close)
        buttons.setContentsMargins(0, 8, 0, 0)
        form.addRow(buttons)
        # Enter ends the typing of a number, and must not also close the window.
        for button in (self.reset, close):
            button.setAutoDefault(False)
        self.setLayout(form)
        self.setMinimumWidth(340)

    def _change(self, **fields: Any) -> None:
        self._document.set_appearance(replace(self._document.state.appearance, **fields))

    def _choose_size(self) -> None:
        assert isinstance(self.size_by.value, tuple)
        measure, column = self.size_by.value
        self._change(size_by=measure, size_column=column)

    def _show_state(self) -> None:
        state = self._document.state
        appearance, columns = state.appearance, state.graph.node_attributes
        measures = (("Degree", "degree"), ("Strength", "strength"), ("Nothing: all alike", "uniform"))
        self.size_by.offer(
            [(title, (measure, "")) for title, measure in measures]
            + [(one_line(name), ("attribute", name)) for name in columns if is_numeric(columns[name])]
        )
        self.size_by.choose(
            (appearance.size_by, appearance.size_column if appearance.size_by == "attribute" else "")
        )
        self.label_column.offer(
            [("Label, or else id", None), ("Id", ""), *((one_line(name), name) for name in columns if name)]
        )
        self.label_column.choose(state.graph.label_column)
        self.colours.choose(appearance.palette)
        self.node_scale.show_factor(appearance.node_scale)
        self.edge_scale.show_factor(appearance.edge_scale)
        self.label_count.blockSignals(True)
        self.label_count.setValue(appearance.label_count or 0)
        self.label_count.blockSignals(False)
        for field, box in self.switches.items():
            box.setChecked(bool(getattr(appearance, field)))
        self.switches["arrows"].setChecked(appearance.has_arrows(state.graph, state.network))
        self.switches["arrows"].setEnabled(state.graph.has_direction)
        self.switches["widths_by_weight"].setEnabled(state.network.weighted)
        self.label_count.setEnabled(appearance.labels)
        self.reset.setEnabled(appearance != Appearance())


def _strip(name: str) -> QIcon:
    side = 2 * _STRIP.height()
    pixmap = QPixmap(_STRIP * 2)
    with QPainter(pixmap) as painter:
        for index, colour in enumerate(palette(name)[: pixmap.width() // side].tolist()):
            painter.fillRect(index * side, 0, side, side, qcolour(colour))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon

"""How the graph is drawn, in a small window that stays open while the picture follows."""

from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QSpinBox, QWidget

from guiapp.drawing.appearance import LARGEST_SCALE, MOST_EDGE_OPACITY, MOST_LABELS, Appearance
from guiapp.drawing.label_choices import SMALLEST_LABEL_SCALE
from guiapp.drawing.palette import PALETTES, SAFE_COLOURS, USUAL_PALETTE, palette
from guiapp.drawing.shapes import NodeShapes
from guiapp.drawing.theme import qcolour
from guiapp.runtime.text import one_line
from guiapp.session import by_hand
from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import ColourListEdit, FactorSlider, Form, ValueComboBox
from guiapp.ui.appearance.sources import Source, colour_sources, shape_sources, size_sources
from guiapp.ui.widgets import configured, row

_STRIP = QSize(96, 12)


class AppearanceDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Appearance")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = workspace.document
        self._sources = {
            cue: configured(ValueComboBox(), maxVisibleItems=24) for cue in ("colour", "shape", "size")
        }
        self.colour_by, self.shape_by, self.size_by = self._sources.values()
        self.label_column = ValueComboBox()
        self.label_column.setToolTip("Names the nodes everywhere: on the map, in lists and in exports.")
        self.node_colours = ColourListEdit("Nodes’ colours", "Automatic, or such as blue, red")
        self.own_colours = ColourListEdit("Communities’ colours", "")
        self.colours = ValueComboBox([*((name.capitalize(), name) for name in PALETTES), ("Your own", "")])
        self.colours.setIconSize(_STRIP)
        for index, name in enumerate(PALETTES):
            self.colours.setItemIcon(index, _strip(name))
        self.node_scale = FactorSlider("Node scale", LARGEST_SCALE)
        self.edge_scale = FactorSlider("Edge width", LARGEST_SCALE)
        self.edge_opacity = FactorSlider("Edge opacity", MOST_EDGE_OPACITY)
        self.label_scale = FactorSlider("Label size", 1 / SMALLEST_LABEL_SCALE)
        self.label_count = QSpinBox(maximum=MOST_LABELS)
        configured(self.label_count, specialValueText="Automatic", keyboardTracking=False)
        self.label_count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.label_count.setToolTip(
            "Type a number, or 0 for as many as suit the picture. Labels never overlap."
        )
        self.switches = {
            "regions": QCheckBox("Regions"),
            "names": QCheckBox("Names on the map"),
            "widths_by_weight": QCheckBox("By weight"),
            "arrows": QCheckBox("Arrows"),
            "curved": QCheckBox("Curved"),
            "labels": QCheckBox("Show labels"),
        }
        self.switches["arrows"].setToolTip(
            "For a graph with direction. In a dense picture, zoom in to see them."
        )
        self.reset, close = QPushButton("Reset"), QPushButton("Close")
        self._arrange(close)

        for cue, choice in self._sources.items():
            choice.activated.connect(lambda _, cue=cue: self._choose_source(cue))
        self.colours.activated.connect(self._choose_palette)
        self.own_colours.chosen.connect(lambda colours: self._change(palette=colours or USUAL_PALETTE))
        self.node_colours.chosen.connect(lambda colours: self._change(node_palette=colours))
        self.edge_opacity.moved.connect(lambda factor: self._change(edge_opacity=factor))
        self.label_scale.moved.connect(lambda factor: self._change(label_scale=factor))
        self.label_column.activated.connect(
            lambda: by_hand.label_by(self._document, cast(str | None, self.label_column.value))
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
        form.setContentsMargins(12, 12, 12, 12)
        form.setHorizontalSpacing(10)
        self._form = form
        form.add_heading("Nodes")
        form.add("Name by", self.label_column)
        form.add("Colour by", self.colour_by)
        form.addRow("Colours", self.node_colours)
        form.add("Shape by", self.shape_by)
        form.add("Size by", self.size_by)
        form.add("Scale", self.node_scale)
        form.add_heading("Communities")
        form.add("Palette", self.colours)
        form.addRow("Colours", self.own_colours)
        form.add("", switches["regions"], switches["names"])
        form.add_heading("Edges")
        form.add("Width", self.edge_scale)
        form.add("Opacity", self.edge_opacity)
        form.add("", switches["widths_by_weight"], switches["arrows"], switches["curved"])
        form.add_heading("Labels")
        form.add("At most", self.label_count, switches["labels"])
        form.add("Size", self.label_scale)
        buttons = row(self.reset, None, close)
        buttons.setContentsMargins(0, 8, 0, 0)
        form.addRow(buttons)
        # Enter ends the typing of a number, and must not also close the window.
        for button in (self.reset, close):
            button.setAutoDefault(False)
        self.setLayout(form)
        form.setSizeConstraint(form.SizeConstraint.SetFixedSize)

    def _change(self, **fields: Any) -> None:
        self._document.set_appearance(replace(self._document.state.appearance, **fields))

    def _choose_source(self, cue: str) -> None:
        source, column = cast(Source, self._sources[cue].value)
        self._change(**{f"{cue}_by": source, f"{cue}_column": column})

    def _choose_palette(self) -> None:
        """One's own list starts as the first colours of the palette in use."""
        now = self._document.state.appearance.palette
        own = ",".join(f"#{each:06x}" for each in palette(now)[:SAFE_COLOURS]) if now in PALETTES else now
        self._change(palette=self.colours.value or own)

    def _show_state(self) -> None:
        state = self._document.state
        appearance, columns = state.appearance, state.graph.node_attributes
        self.colour_by.offer(colour_sources(state))
        self.size_by.offer(size_sources(state))
        has_sides = NodeShapes.of(state.graph, state.scoring) is not None
        self.shape_by.offer([("Side: two modes", ("uniform", ""))] if has_sides else shape_sources(state))
        self.shape_by.setEnabled(self.shape_by.count() > 1)
        for cue, choice in self._sources.items():
            source = getattr(appearance, f"{cue}_by")
            choice.choose((source, getattr(appearance, f"{cue}_column") if source == "attribute" else ""))
        is_own = appearance.palette not in PALETTES
        self.own_colours.show_list(appearance.palette if is_own else "")
        self.node_colours.show_list(appearance.node_palette)
        self._form.setRowVisible(self.own_colours, is_own)
        self._form.setRowVisible(self.node_colours, self.colour_by.currentIndex() > 0)
        self.edge_opacity.show_factor(appearance.edge_opacity)
        self.label_scale.show_factor(appearance.label_scale)
        self.label_column.offer(
            [("Label, or else id", None), ("Id", ""), *((one_line(name), name) for name in columns if name)]
        )
        self.label_column.choose(state.graph.label_column)
        self.colours.choose("" if is_own else appearance.palette)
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

"""The controls for a figure's size."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSpinBox

from guiapp.drawing.paper import DEFAULT_DPI, UNITS_PER_INCH, Paper
from guiapp.ui.appearance.controls import Form, ValueComboBox
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import DecimalBox, configured, plain_label

_PRESETS = {
    "Two columns, 183 mm": (183.0, 0.0, "mm"),
    "One column, 89 mm": (89.0, 0.0, "mm"),
    "Slide, 1920 × 1080": (1920.0, 1080.0, "px"),
}
_DECIMALS = {"mm": 1, "in": 3, "px": 0}


class _Length(DecimalBox):
    def __init__(self) -> None:
        super().__init__(1e6)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"


class SizeControls(QObject):
    changed = Signal()

    def __init__(self, form: Form, parent: QObject) -> None:
        super().__init__(parent)
        self.preset = ValueComboBox([("Custom", None), *_PRESETS.items()])
        self.width, self.height = _Length(), configured(_Length(), specialValueText="To fit")
        self.height.setToolTip("Type a height, or 0 to let the graph’s shape decide.")
        self.unit = ValueComboBox([("mm", "mm"), ("inches", "in"), ("pixels", "px")])
        keep_scaled(configured(self.unit, accessibleName="Unit"), minimumWidth=84)
        self.dpi = configured(QSpinBox(minimum=10, maximum=10_000), value=round(DEFAULT_DPI))
        self.dpi.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._unit = "mm"
        self._show(*next(iter(_PRESETS.values())))
        form.add("Size", self.preset)
        form.add("Width", self.width, self.unit)
        form.add("Height", self.height)
        form.add("Detail", self.dpi, keep_scaled(plain_label("dots per inch", "muted"), minimumWidth=84))
        self._announce()
        self.preset.activated.connect(self._use_preset)
        self.unit.activated.connect(self._convert)
        for box in (self.width, self.height, self.dpi):
            box.valueChanged.connect(self._announce)

    @property
    def paper(self) -> Paper:
        width, height = (f"{round(box.value(), 3):.10g}{self._unit}" for box in (self.width, self.height))
        return Paper.of(width, self.dpi.value(), height if self.height.value() else None)

    def _show(self, width: float, height: float, unit: str) -> None:
        self._unit = unit
        self.unit.choose(unit)
        self.width.setValue(round(width, _DECIMALS[unit]))
        self.height.setValue(round(height, _DECIMALS[unit]))

    def _use_preset(self) -> None:
        if isinstance(self.preset.value, tuple):
            self._show(*self.preset.value)
            self._announce()

    def _convert(self) -> None:
        """The figure keeps its size in the new unit."""
        unit, dpi = str(self.unit.value), self.dpi.value()
        factor = UNITS_PER_INCH.get(unit, dpi) / UNITS_PER_INCH.get(self._unit, dpi)
        self._show(self.width.value() * factor, self.height.value() * factor, unit)
        self._announce()

    def _announce(self) -> None:
        self.preset.choose((self.width.value(), self.height.value(), self._unit))
        self.changed.emit()

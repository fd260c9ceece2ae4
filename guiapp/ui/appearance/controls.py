"""Controls that the dialogs for appearance, layout and export share."""

import math
from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSlider, QVBoxLayout, QWidget

from guiapp.drawing.colour_lists import colour_list
from guiapp.runtime.errors import CoterieError
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import configured, paragraph, plain_label, row

_STEPS_PER_DOUBLING = 8


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setVerticalSpacing(8)
        self.setHorizontalSpacing(14)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, title: str, control: QWidget, *beside: QWidget) -> None:
        if title:
            control.setAccessibleName(control.accessibleName() or title)
        self.addRow(plain_label(title), row(control, *beside))

    def add_heading(self, title: str) -> None:
        heading = plain_label(title, "heading")
        heading.setContentsMargins(0, 6 if self.rowCount() else 0, 0, 0)
        self.addRow(heading)


class ValueComboBox(QComboBox):
    """Each entry stands for a Python value, which Qt's own item data might convert."""

    def __init__(self, entries: Iterable[tuple[str, object]] = ()) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._entries: list[tuple[str, object]] = []
        self._values: list[object] = []
        self.offer(entries)

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()]

    def offer(self, entries: Iterable[tuple[str, object]]) -> None:
        """An entry with neither title nor value is a dividing line."""
        if (entries := list(entries)) != self._entries:
            self._entries, self._values = entries, [value for _, value in entries]
            self.clear()
            for title, value in entries:
                if title or value is not None:
                    self.addItem(title)
                else:
                    self.insertSeparator(self.count())

    def choose(self, value: object) -> None:
        """A value that is not on offer gives the first entry."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class FactorSlider(QWidget):
    """A slider whose middle is ×1."""

    moved = Signal(float)

    def __init__(self, name: str, greatest: float, *, while_held: bool = True) -> None:
        super().__init__()
        steps = round(_STEPS_PER_DOUBLING * math.log2(greatest))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        configured(self.slider, accessibleName=name, minimum=-steps, maximum=steps, tracking=while_held)
        self.slider.setPageStep(_STEPS_PER_DOUBLING // 2)
        self._reading = keep_scaled(plain_label("×1", "small"), minimumWidth=36)
        self.setLayout(row(self.slider, self._reading))
        self.slider.sliderMoved.connect(lambda step: self._reading.setText(f"×{_factor(step):g}"))
        self.slider.valueChanged.connect(lambda step: self.moved.emit(_factor(step)))

    def show_factor(self, factor: float) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(round(_STEPS_PER_DOUBLING * math.log2(max(factor, 1e-3))))
        self.slider.blockSignals(False)
        self._reading.setText(f"×{factor:g}")


class ColourListEdit(QWidget):
    """Text that is not a list of colours stays for correcting, with the reason under it."""

    chosen = Signal(str)

    def __init__(self, name: str, example: str) -> None:
        super().__init__()
        self.edit = configured(QLineEdit(), accessibleName=name, placeholderText=example)
        self.edit.setToolTip("Colours in turn, with commas between them: #0072b2, tomato, gold")
        self.problem = configured(paragraph(), visible=False)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.edit)
        column.addWidget(self.problem)
        self.setFocusProxy(self.edit)
        self._shown = ""
        self.edit.editingFinished.connect(self._read)

    def show_list(self, colours: str) -> None:
        if colours != self._shown:
            self._shown = colours
            self.edit.setText(colours.replace(",", ", "))
            self.problem.hide()

    def _read(self) -> None:
        try:
            colours = self.edit.text().strip() and colour_list(self.edit.text())
        except CoterieError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.problem.hide()
            if colours != self._shown:
                self.chosen.emit(colours)


def _factor(step: int) -> float:
    return float(round(2 ** (step / _STEPS_PER_DOUBLING), 2))

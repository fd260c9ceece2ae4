"""The box for γ, which is near 1 under modularity and can be a few millionths under CPM, and for ω."""

import math
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator

from guiapp.ui.text_size import scaled, text_size
from guiapp.ui.widgets import DecimalBox

_HIGHEST, _DECIMALS, _STEP = 1e15, 40, 0.1
_ROUND_STEPS = 1, 1.5, 2, 3, 5, 7
_PART_OF_A_NUMBER = re.compile(r"[0-9]*\.?[0-9]*(e-?[0-9]{0,2})?")


class ResolutionBox(DecimalBox):
    def __init__(self) -> None:
        self._density: float | None = None
        self._digits = 6
        super().__init__(_HIGHEST)
        self.setDecimals(_DECIMALS)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        text_size.changed.connect(self._fit)

    def show_resolution(self, resolution: float, density: float | None, digits: int = 6) -> None:
        """`density` is the graph's own, if γ is a density."""
        self.blockSignals(True)
        self._digits = digits
        if resolution != self.value() or density != self._density:
            self._density = density
            self.setValue(resolution)
        self.blockSignals(False)
        self._fit()

    def _fit(self) -> None:
        self.setFixedWidth(scaled(58 if self._density is None else 80))

    def stepBy(self, steps: int) -> None:
        """A density goes through round numbers of every size, and stops at the graph's own on the way."""
        if self._density is None:
            self.setValue(round(self.value() + steps * _STEP, 9))
            return
        for _ in range(abs(steps)):
            now = self.value()
            power = math.floor(math.log10(now or self._density / 100 or _STEP))
            stops = [float(f"{step}e{each}") for each in range(power - 1, power + 2) for step in _ROUND_STEPS]
            stops.append(self._density)
            if steps > 0:
                self.setValue(min(each for each in stops if each > now))
            else:
                self.setValue(max((each for each in stops if each < now), default=0))

    def textFromValue(self, value: float) -> str:
        if value == round(value, 2):
            return f"{value:.2f}"
        return f"{value:.3g}" if value == self._density else f"{value:.{self._digits}g}"

    def valueFromText(self, text: str) -> float:
        """Leaving the box must not round γ to the digits on show."""
        return self.value() if text == self.textFromValue(self.value()) else float(text.replace(",", "."))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        text, states = text.replace(",", ".").lower(), QValidator.State
        if not _PART_OF_A_NUMBER.fullmatch(text):
            return states.Invalid, text, position
        try:
            return states.Acceptable if float(text) <= _HIGHEST else states.Invalid, text, position
        except ValueError:
            return states.Intermediate, text, position

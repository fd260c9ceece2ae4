"""The size of text in the window, against the usual. Figures and films take no notice of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QFont

from guiapp.drawing.theme import font

PERCENTAGES = (90, 100, 115, 130, 150, 175, 200)
USUAL = 100


class _TextSize(QObject):
    changed = Signal()
    percentage = USUAL

    def choose(self, percentage: int) -> None:
        if percentage != self.percentage:
            self.percentage = percentage
            self.changed.emit()

    def step(self, direction: int) -> None:
        place = PERCENTAGES.index(self.percentage) + direction
        self.choose(PERCENTAGES[min(max(place, 0), len(PERCENTAGES) - 1)])

    @property
    def factor(self) -> float:
        return self.percentage / USUAL

    @contextmanager
    def as_usual(self) -> Iterator[None]:
        """For a widget that is made only to be exported."""
        chosen, self.percentage = self.percentage, USUAL
        try:
            yield
        finally:
            self.percentage = chosen


text_size = _TextSize()


def scaled(pixels: float) -> int:
    """A length that goes with text, from what it is at the usual size."""
    return round(pixels * text_size.factor)


def scaled_font(pixels: int, *, bold: bool = False) -> QFont:
    return font(scaled(pixels), bold=bold)


def keep_scaled[Owner: QObject](owner: Owner, **lengths: int | QSize) -> Owner:
    """Set Qt properties, such as `minimumHeight`, and again whenever the size of text changes."""
    _ScaledProperties(owner, lengths)
    return owner


class _ScaledProperties(QObject):
    def __init__(self, owner: QObject, lengths: dict[str, int | QSize]) -> None:
        super().__init__(owner)
        self._lengths = lengths
        text_size.changed.connect(self._apply)
        self._apply()

    def _apply(self) -> None:
        if (owner := self.parent()) is not None:
            for name, usual in self._lengths.items():
                owner.setProperty(name, scaled(usual) if isinstance(usual, int) else usual * text_size.factor)

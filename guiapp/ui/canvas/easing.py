"""Changes on the canvas ease in, rather than jump."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

EASE_MILLISECONDS = 200


class Easing(QVariantAnimation):
    """A share that runs from 0 to 1 when restarted, and rests at 1."""

    def __init__(self, parent: QObject, on_step: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(EASE_MILLISECONDS)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.valueChanged.connect(lambda _: on_step())

    @property
    def is_running(self) -> bool:
        return self.state() == QVariantAnimation.State.Running

    @property
    def share(self) -> float:
        return float(self.currentValue()) if self.is_running else 1.0

    def restart(self) -> None:
        self.stop()
        self.start()

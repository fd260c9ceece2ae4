"""What the animated experiments share: a clock with its buttons, and a plot of running tallies."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QAbstractAnimation, Qt, QVariantAnimation
from PySide6.QtGui import QHideEvent, QWheelEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from guiapp.drawing.theme import Theme, qcolour
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.look import Look
from guiapp.ui.text_size import keep_scaled, scaled, scaled_font, text_size
from guiapp.ui.widgets import configured

_RUNNING, _PAUSED = QAbstractAnimation.State.Running, QAbstractAnimation.State.Paused


class ExperimentPage[Explained: Objective](ExplainPage[Explained]):
    def __init__(self, workspace: Workspace, look: Look, verb: str, seconds: float) -> None:
        super().__init__(workspace, look)
        self._verb, self._attempt = verb, 0
        self.clock = QVariantAnimation(self)
        self.clock.setStartValue(0.0)
        self.clock.setEndValue(seconds)
        self.clock.setDuration(round(1000 * seconds))
        self.play, self.skip = (
            configured(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus)
            for text in (verb, "Skip to the end")
        )
        self.play.clicked.connect(self._play_or_pause)
        self.skip.clicked.connect(lambda: self.clock.setCurrentTime(self.clock.duration()))
        self.clock.valueChanged.connect(self._tick)
        self.clock.stateChanged.connect(self._tick)
        self._document.opened.connect(self._start_afresh)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.clock.state() == _RUNNING:
            self.clock.pause()

    @property
    def _seconds(self) -> float:
        return self.clock.currentTime() / 1000

    @property
    def _is_over(self) -> bool:
        return self.clock.currentTime() == self.clock.duration()

    def _tick(self) -> None:
        waiting = f"{self._verb} again" if self._is_over else "Go on" if self._seconds else self._verb
        self.play.setText("Pause" if self.clock.state() == _RUNNING and not self._is_over else waiting)
        self.skip.setEnabled(not self._is_over)
        self._follow()

    def _play_or_pause(self) -> None:
        if self._is_over:
            self._attempt += 1
            self.clock.stop()
            self.clock.start()
        elif self.clock.state() == _RUNNING:
            self.clock.pause()
        elif self.clock.state() == _PAUSED:
            self.clock.resume()
        else:
            self.clock.start()

    def _start_afresh(self) -> None:
        self._attempt = 0
        self.clock.stop()
        self.clock.setCurrentTime(0)


class TallyPlot(pg.PlotWidget):  # type: ignore[misc]
    """Running means against the number of trials, with dashed lines at two exact values."""

    def __init__(self, names: tuple[str, str], trials: int) -> None:
        super().__init__(enableMenu=False)
        self._style: tuple[Theme, int] | None = None
        self._plotted = np.unique(np.geomspace(1, trials, 240).round().astype(np.int64))
        self.setAccessibleName("The tallies as the experiment goes on")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        keep_scaled(self, minimumHeight=120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.setXRange(0, math.log10(trials) + 0.1, padding=0)
        plot.getAxis("bottom").setTicks([[(power, f"{10**power:,}") for power in range(1, 5)]])
        self._curves = [pg.PlotCurveItem(antialias=True) for _ in names]
        self._levels = [pg.InfiniteLine(angle=0, label=name, labelOpts={"position": 0.99}) for name in names]
        for item in (*self._levels, *self._curves):
            plot.addItem(item, ignoreBounds=True)

    def set_scale(self, low: float, high: float, ticks: Sequence[float]) -> None:
        self.getPlotItem().setYRange(low, high, padding=0)
        self.getPlotItem().getAxis("left").setTicks([[(each, f"{each:g}") for each in ticks]])

    def show_tallies(self, tallies: tuple[Float64s, Float64s], exact: Sequence[float], theme: Theme) -> None:
        is_first_higher = exact[0] >= exact[1]
        for curve, level, values, term, is_above in zip(
            self._curves, self._levels, tallies, exact, (is_first_higher, not is_first_higher), strict=True
        ):
            counts = self._plotted[: np.searchsorted(self._plotted, len(values), "right")]
            curve.setData(np.log10(counts), values[counts - 1])
            level.setPos(term)
            level.label.anchors = [(1, int(is_above))] * 2
            level.label.updatePosition()
        if (theme, text_size.percentage) != self._style:
            self._restyle(theme)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page scrolls instead

    def _restyle(self, theme: Theme) -> None:
        self._style = theme, text_size.percentage
        self.getPlotItem().getAxis("left").setWidth(scaled(26))
        self.setBackground(qcolour(theme.panel))
        for curve, level, colour in zip(self._curves, self._levels, (theme.accent, theme.muted), strict=True):
            curve.setPen(qcolour(colour), width=2)
            level.setPen(qcolour(colour), style=Qt.PenStyle.DashLine)
            level.label.setColor(qcolour(colour))
            level.label.setFont(scaled_font(11))
        for axis in map(self.getPlotItem().getAxis, ("left", "bottom")):
            axis.setStyle(tickFont=scaled_font(11), tickLength=3)
            axis.setPen(qcolour(theme.border))
            axis.setTextPen(qcolour(theme.muted))

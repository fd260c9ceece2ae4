"""One curve of the score through a partition's runs and edits. Pressing on it scrubs."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QWheelEvent

from guiapp.drawing.labels import paint_text
from guiapp.drawing.score_text import axis_label, brief_score
from guiapp.drawing.theme import qcolour
from guiapp.model.beats import Phase
from guiapp.model.curve import score_curve
from guiapp.pictures.pass_marks import PassMark, paint_pass_marks, pass_marks
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.text_size import keep_scaled, scaled, scaled_font

_SAMPLES = 700
_NARROWEST_AXIS = 46
_PREVIEW_WIDTH = 0.025


class _ScoreAxis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """pyqtgraph would give large scores too few digits to tell them apart."""
        return [axis_label(each, 10 * spacing) for each in values]


class ScoreCurve(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(enableMenu=False, axisItems={"left": _ScoreAxis("left")})
        self._workspace, self._document, self._look = workspace, workspace.document, look
        self._history = self._document.state.history
        self._times = self._values = np.zeros(0)
        self._message = ""
        self._here = 0.0, 0.0
        self._known_until: int | None = None
        self._passes: tuple[object, list[PassMark]] = None, []
        self.setAccessibleName("Curve of the score; drag along it to scrub")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        keep_scaled(self, minimumHeight=70)
        self.setAntialiasing(True)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the bands change with the history
        plot = self.getPlotItem()
        plot.hideAxis("bottom")
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.setContentsMargins(0, 2, 2, 2)
        self._axis = plot.getAxis("left")
        self._axis.setStyle(tickLength=0, tickTextOffset=8, maxTickLevel=0)
        self._axis.enableAutoSIPrefix(False)
        self._axis.setWidth(_NARROWEST_AXIS)
        self.line, self._played, self._preview = (pg.PlotCurveItem(antialias=True) for _ in range(3))
        self._cursor, self.dot = pg.InfiniteLine(), pg.ScatterPlotItem(size=10)
        self.target = pg.InfiniteLine(
            angle=0, label="", labelOpts={"position": 0.97, "anchors": [(1, 0), (1, 0)]}
        )
        for item in (self.target, self.line, self._played, self._preview, self._cursor, self.dot):
            plot.addItem(item, ignoreBounds=True)

        for signal in (
            self._document.state_changed,
            self._document.emphasis_changed,
            workspace.runs.curve_changed,
            workspace.curve_scores.rescored,
        ):
            signal.connect(self._plot)
        self._document.partition_changed.connect(self._mark)
        workspace.playback.beat_changed.connect(self._mark)
        workspace.drag.changed.connect(self._mark_drag)
        look.changed.connect(self._restyle)
        self._restyle()
        self._plot()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and not self._is_streaming:
            time = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self._workspace.playback.seek(round(self._history.time_axis.position_at(time)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self._workspace.playback.step(-1 if event.angleDelta().y() > 0 else 1)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        """A band and a title for each level and for the edits, and a mark for each pass."""
        theme, view = self._look.theme, self.getViewBox()
        painter.fillRect(rect, qcolour(theme.panel))
        area = view.sceneBoundingRect()
        if self._message:
            painter.fillRect(area, qcolour(theme.band))
            paint_text(painter, self._message, area, scaled_font(12), theme.muted)
            return
        if self._is_searching or (self.target.isVisible() and len(self._history.sections) == 1):
            painter.fillRect(area, qcolour(theme.band))
            return
        taken = []
        for index, section in enumerate(self._history.sections):
            left, right = self._x_of(section.start), self._x_of(section.end)
            if self._known_until is not None and section.end >= self._known_until:
                if section.start >= self._known_until:
                    break
                right = area.right()
            band = QRectF(left, area.top(), right - left, area.height())
            if not band.intersects(rect):
                continue
            painter.fillRect(band, qcolour(theme.band, 0.35 if index % 2 else 1.0))
            metrics = QFontMetricsF(scaled_font(11))
            titles = section.title, *section.short_titles, ""
            title = next(
                each for each in titles if not each or metrics.horizontalAdvance(each) + 8 < band.width()
            )
            # Where the curve is not: it starts at its worst.
            is_low = (index == 0) == self._document.state.objective.kind.lower_is_better
            box = QRectF(
                left + 5, area.bottom() - scaled(19) if is_low else area.top() + 2, band.width(), scaled(17)
            )
            paint_text(painter, title, box, scaled_font(11), theme.muted, align=0)
            taken.append(QRectF(box.left(), box.top(), metrics.horizontalAdvance(title) + 4, box.height()))
        paint_pass_marks(painter, area, self.pass_marks, theme, self._document.state.objective, taken)

    @property
    def pass_marks(self) -> list[PassMark]:
        """A large run has hundreds, and the curve is painted in every frame of a drag or a scrub."""
        key = self._history, self._known_until, self._x_of(0), self._x_of(self._history.end)
        if key != self._passes[0]:
            self._passes = key, pass_marks(self._history, self._x_of, self._known_until)
        return self._passes[1]

    def _x_of(self, position: int) -> float:
        time = float(self._history.time_axis.time_of(position))
        return float(self.getViewBox().mapViewToScene(pg.Point(time, 0)).x())

    def _restyle(self) -> None:
        theme = self._look.theme
        self._axis.setPen(qcolour(theme.muted))
        self._axis.setTextPen(qcolour(theme.muted))
        self._axis.setGrid(36)
        self._axis.setStyle(tickFont=scaled_font(11))
        self.target.label.setFont(scaled_font(11))
        self.line.setPen(qcolour(theme.accent, 0.35), width=2)
        self._played.setPen(qcolour(theme.accent), width=2)
        self._preview.setPen(qcolour(theme.accent), width=2, style=Qt.PenStyle.DotLine)
        self.target.setPen(qcolour(theme.gain), width=1.5, style=Qt.PenStyle.DashLine)
        self.target.label.setColor(qcolour(theme.gain))
        self._cursor.setPen(qcolour(theme.text), width=1.5)
        self.dot.setBrush(qcolour(theme.accent))
        self.dot.setPen(qcolour(theme.panel), width=1.5)
        self.viewport().update()

    @property
    def _is_searching(self) -> bool:
        return self._workspace.runs.has_best_so_far

    @property
    def _is_streaming(self) -> bool:
        return self._is_searching or self._workspace.runs.streaming is not None

    def _plot(self) -> None:
        state, runs, rules = self._document.state, self._workspace.runs, self._document.rules
        history = self._history = runs.streaming or state.history
        if runs.attempt is not None and self._is_searching:
            seconds, best, bounds = zip(*runs.attempt.reports, strict=True)
            self._message = ""
            objective, times = runs.attempt.state.objective, np.array(seconds) / max(seconds[-1], 5)
            title = "Lower bound" if objective.kind.lower_is_better else "Upper bound"
            self._draw(objective, times, np.array(best), bounds[-1], title)
            return
        positions = history.sampled(_SAMPLES)
        objective = state.objective
        values = score_curve(history, objective, positions)
        self._message = objective.why_undefined or ("Redrawing the curve…" if values is None else "")
        if history.end == 0 and rules is None:
            self._message = (
                self._message or f"The curve of {objective.symbol} appears here as you edit or run Louvain."
            )
        target = None if rules is None else rules.target
        self._draw(objective, history.time_axis.time_of(positions), values, target, "Target")

    def _draw(
        self, objective: Objective, times: Float64s, values: Float64s | None, level: float | None, title: str
    ) -> None:
        """`level` is a line to reach."""
        for item in (self.line, self._played, self._preview, self._cursor, self.dot):
            item.setVisible(not self._message)
        self.target.setVisible(level is not None and not self._message)
        self._axis.setStyle(showValues=not self._message)
        self._axis.setGrid(False if self._message else 36)
        self.viewport().update()
        if values is None or self._message:
            return
        self._times, self._values = times, values
        self.line.setData(times, values)
        if level is not None:
            values = np.append(values, level)
            self.target.setPos(level)
            self.target.label.anchors = [(1, int(level < (values.min() + values.max()) / 2))] * 2
            self.target.label.setFormat(f"{title} {brief_score(objective, level)}")
        low, high = float(values.min()), float(values.max())
        margin = max(0.14 * (high - low), 1e-6 if high > low else 0.01)
        labels = (axis_label(each, high - low + 2 * margin) for each in (low - margin, high + margin))
        widest = max(map(QFontMetricsF(scaled_font(11)).horizontalAdvance, labels))
        self._axis.setWidth(max(round(widest) + 12, scaled(_NARROWEST_AXIS)))
        span = max(times[-1], 1.0 if self._is_searching else 0.3) + _PREVIEW_WIDTH
        self.getViewBox().setRange(
            xRange=(-0.006 * span, span), yRange=(low - margin, high + margin), padding=0
        )
        self._mark()

    def _mark(self) -> None:
        document = self._document
        value = document.score
        if value is None or self._message:
            return
        if self._is_streaming:
            time, value = self._times[-1], self._values[-1]
        else:
            time = float(self._history.time_axis.time_of(document.cursor))
        playback = self._workspace.playback
        is_hidden = playback.hides_future and not self._is_streaming
        known_until = document.cursor + (playback.beat.phase is Phase.QUESTION) if is_hidden else None
        self.line.setVisible(not is_hidden)
        if known_until != self._known_until:
            self._known_until = known_until
            self.viewport().update()
        played = self._times < time
        self._played.setData(np.append(self._times[played], time), np.append(self._values[played], value))
        self._cursor.setPos(time)
        self.dot.setData([time], [value])
        self._here = time, value
        self._mark_drag()

    def _mark_drag(self) -> None:
        (time, value), drag = self._here, self._workspace.drag
        ahead = (
            []
            if drag.target is None or self._is_searching
            else [value, self._document.state.objective.score_if_defined(drag.partition) or 0.0]
        )
        self._preview.setData(np.array([time, time + _PREVIEW_WIDTH][: len(ahead)]), np.array(ahead))

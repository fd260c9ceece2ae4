"""The score and the narration under the graph, as large as they will go."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QToolButton, QVBoxLayout

from guiapp.drawing.theme import font, qcolour
from guiapp.model.beats import STEP_UNITS
from guiapp.model.narration import Narration
from guiapp.runtime.text import MINUS, UNDEFINED
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions
from guiapp.ui.look import Look
from guiapp.ui.present.clicker import Clicker
from guiapp.ui.timeline.caption import current_narration
from guiapp.ui.widgets import configured, row, tool_button

_SCORE_SHARE = 0.235
"""Of the board's width."""
_SCORE, _WHEN, _SENTENCE, _WORKING, _NOTE, _MARGIN = 0.27, 0.125, 0.16, 0.2, 0.12, 0.09
"""Against the board's height."""
_WRAPPED = Qt.AlignmentFlag.AlignLeft.value | Qt.AlignmentFlag.AlignTop.value | Qt.TextFlag.TextWordWrap.value

type _Line = tuple[str, float, bool, int]
"""Text, its size against the board's height, whether it is bold, and its colour."""


class Board(QFrame):
    def __init__(self, workspace: Workspace, look: Look, actions: Actions, clicker: Clicker) -> None:
        super().__init__()
        self.setObjectName("board")
        self.setAccessibleName("The score and the narration")
        self._workspace, self._look, self._clicker = workspace, look, clicker
        units = configured(QFrame(), objectName="segments", toolTip="Step by")
        units.setLayout(row(*(tool_button(actions[f"step-by-{unit}"]) for unit in STEP_UNITS), spacing=0))
        self.leave = configured(QToolButton(), text="Leave", role="link", toolTip="Leave (Esc)")
        self.leave.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.leave.clicked.connect(actions["present"].trigger)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 0, 0, 10)
        column.addStretch()
        column.addLayout(row(units, self.leave, None))
        self._units, self._notices_width = units, 0
        document = workspace.document
        for signal in (
            workspace.visits.changed,
            workspace.runs.curve_changed,
            workspace.drag.changed,
            workspace.playback.changed,
            document.partition_changed,
        ):
            signal.connect(self.refresh)

    @property
    def score(self) -> str:
        objective = self._workspace.document.state.objective
        value = objective.score_if_defined(self._workspace.drag.partition)
        figure = UNDEFINED if value is None else f"{value:z,.{objective.decimals}f}".replace("-", MINUS)
        return f"{objective.symbol}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{figure}"

    @property
    def narration(self) -> Narration:
        workspace = self._workspace
        if reason := workspace.document.state.objective.why_undefined:
            return Narration(reason)
        told = current_narration(workspace)
        return told if told.note or workspace.drag.is_on else told._replace(note=self._clicker.prompt)

    def make_way(self, notices: QSize) -> None:
        self._notices_width = notices.width()
        self.update()

    def refresh(self) -> None:
        if self.isVisible():
            self.setAccessibleDescription(" ".join(filter(None, (self.score, *self.narration))))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, told, margin = self._look.theme, self.narration, _MARGIN * self.height()
        split = max(_SCORE_SHARE * self.width(), self.leave.geometry().right()) + margin
        top, words = margin / 2, self.width() - split - margin - self._notices_width
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(theme.panel))
            painter.fillRect(0, 0, self.width(), 2, qcolour(theme.border))
            self._write(
                painter,
                QRectF(margin, top, split - 2 * margin, self._units.y() - top),
                [(self.score, _SCORE, True, theme.text), (told.when, _WHEN, False, theme.muted)],
            )
            self._write(
                painter,
                QRectF(split + margin / 2, top, words, self.height() - margin),
                [
                    (told.sentence, _SENTENCE, False, theme.text),
                    (told.working, _WORKING, True, theme.accent),
                    (told.note, _NOTE, False, theme.text if told.working else theme.accent),
                ],
            )

    def _write(self, painter: QPainter, area: QRectF, lines: list[_Line]) -> None:
        """All shrink together until they fit. A bold line is a sum, and shrinks to stay on one line."""
        lines, unit = [each for each in lines if each[0]], float(self.height())
        while True:
            faces = [_face(text, share * unit, area.width(), bold=bold) for text, share, bold, _ in lines]
            heights = [
                QFontMetricsF(face).boundingRect(area, _WRAPPED, line[0]).height()
                for face, line in zip(faces, lines, strict=True)
            ]
            if sum(heights) <= area.height() or unit < self.height() / 4:
                break
            unit *= 0.95
        top = area.top()
        for (text, _, _, colour), face, height in zip(lines, faces, heights, strict=True):
            painter.setFont(face)
            painter.setPen(qcolour(colour))
            painter.drawText(QRectF(area.left(), top, area.width(), height), _WRAPPED, text)
            top += height


def _face(text: str, size: float, width: float, *, bold: bool) -> QFont:
    if bold:
        size = min(size, 98 * width / QFontMetricsF(font(100, bold=True)).horizontalAdvance(text))
    return font(max(int(size), 1), bold=bold)

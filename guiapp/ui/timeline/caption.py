"""What is being said now: a sentence, and under it the working."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFontInfo, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from guiapp.model.beats import Phase
from guiapp.model.narration import Narration
from guiapp.model.phrases import explain_move
from guiapp.session.workspace import Workspace
from guiapp.ui.widgets import plain_label, plain_tooltip, row

_WORKING_SCALE = 1.25


def current_narration(workspace: Workspace) -> Narration:
    """Of a drag, a search under way, or else the beat at the cursor."""
    document, drag, attempt = workspace.document, workspace.drag, workspace.runs.attempt
    if document.score is None:
        return Narration("")
    if drag.move_gains is not None and drag.target is not None:
        return Narration(explain_move(document.graph, document.shown_styles, drag.move_gains, drag.target))
    if attempt is not None and attempt.reports:
        # The objective may have changed since the search began.
        objective, (_, best, bound) = attempt.state.objective, attempt.reports[-1]
        decimals = min(objective.decimals + 2, 6)
        text = f"The search has reached {objective.equation(best, decimals)} so far."
        if bound is not None:
            rounded_outwards = bound + objective.gain(0.5 * 10.0**-decimals)
            text += f" No partition beats {objective.format_score(rounded_outwards, decimals)}."
        return Narration(text)
    return workspace.playback.narration(workspace.visits.current)


class Caption(QWidget):
    """No text changes its size. Its owner gives it two lines, or three for room under a long sentence."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._is_brief = workspace, False
        self.narration = Narration("")
        self.sentence, self.working = plain_label(name="caption"), plain_label(name="working")
        self.note = plain_label(role="muted", name="working-note")
        for label in (self.sentence, self.note):
            label.setWordWrap(True)
            label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        lower = row(self.working, spacing=14)
        lower.addWidget(self.note, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.sentence)
        layout.addLayout(lower)
        for signal in (
            workspace.visits.changed,
            workspace.document.emphasis_changed,
            workspace.runs.curve_changed,
            workspace.drag.changed,
            workspace.playback.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def set_brief(self, is_brief: bool) -> None:
        """Then it leaves out the working, and why a run ended."""
        if is_brief != self._is_brief:
            self._is_brief = is_brief
            self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._emphasise_working()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._emphasise_working()
        self._show_what_fits()

    def _emphasise_working(self) -> None:
        size = round(QFontInfo(self.sentence.font()).pixelSize() * _WORKING_SCALE)
        if (style := f"font-size: {size}px; font-weight: 600") != self.working.styleSheet():
            self.working.setStyleSheet(style)

    def _refresh(self) -> None:
        narration = self.narration = current_narration(self._workspace)
        headline = narration.headline
        if self._is_brief and self._is_at_result:
            headline = "".join(headline.partition(". ")[:2]).rstrip()
        self.sentence.setText(headline + self._hint)
        self.working.setText(narration.working)
        self._show_what_fits()
        self.changed.emit()

    def _show_what_fits(self) -> None:
        """The sentence comes first, and the tooltip has whatever is left out."""
        told, spare = self.narration, self.height() - self.sentence.heightForWidth(self.width() - 2)
        has_room = not self._is_brief and spare >= 0.9 * self.fontMetrics().height()
        self.working.setVisible(has_room and bool(told.working))
        beside = self.width() - 16 - bool(told.working) * self.working.sizeHint().width()
        self.note.setText(told.note)
        if has_room and self.note.heightForWidth(max(beside, 1)) > spare + 0.2 * self.fontMetrics().height():
            self.note.setText(
                self.note.fontMetrics().elidedText(told.note, Qt.TextElideMode.ElideRight, beside)
            )
        self.note.setVisible(has_room and bool(told.working or told.note))
        whole = " ".join(filter(None, (self.sentence.text(), told.working, told.note)))
        self.setToolTip("" if has_room and self.note.text() == told.note else plain_tooltip(whole))

    @property
    def _is_at_result(self) -> bool:
        workspace = self._workspace
        is_busy = workspace.drag.is_on or workspace.runs.attempt is not None
        return not is_busy and workspace.playback.beat == (workspace.document.state.history.end, Phase.RESULT)

    @property
    def _hint(self) -> str:
        """What the user can do next."""
        workspace, document = self._workspace, self._workspace.document
        history = document.state.history
        if document.score is None or workspace.drag.is_on or workspace.runs.attempt is not None:
            return ""
        if self._is_at_result:
            return " Press Space to replay." if document.graph.slices is None else ""
        if history.locate(document.cursor)[0] is None and history.basis is None:
            return " Drag nodes to edit the communities" + (
                "." if document.rules else ", or let Louvain find its own."
            )
        return ""

"""Switching between the named partitions, and renaming and deleting them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QInputDialog,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
)

from guiapp.drawing.score_text import brief_score
from guiapp.model.curve import score_at
from guiapp.model.history import History
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress
from guiapp.session import partition_commands
from guiapp.session.job_runner import JobRunner
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.tables.cells import LEFT
from guiapp.ui.widgets import configured, menu_text


class PartitionChooser(QPushButton):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, objectName="partitions", accessibleName="The partition on show")
        self.setToolTip("Every run is kept here. Switch to another, or rename or delete this one.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._document, self._jobs = workspace.document, JobRunner(self)
        self._jobs.failed.connect(workspace.jobs.failed)
        self._document.state_changed.connect(self._refresh)
        self._refresh()

    def fill(self, menu: QMenu) -> None:
        document, state = self._document, self._document.state
        actions, has_score = [], document.score is not None
        titles = [_title(history) for history in state.histories]
        for index, title in enumerate(titles):
            action = menu.addAction(f"{title}\t{state.objective.symbol} …" if has_score else title)
            actions.append(action)
            action.setCheckable(True)
            action.setChecked(index == state.shown)
            action.triggered.connect(
                lambda _=False, index=index: partition_commands.show_partition(document, index)
            )
        self._jobs.cancel_all()
        if has_score:
            job = _scores(state.histories, state.objective)
            size = (state.graph.node_count + state.graph.edge_count) * len(actions)
            label = partial(_label, actions, titles, state.objective)
            self._jobs.start("scores", job, label, inline=policy.is_quick(size, Cost.SCAN))

    def rename(self) -> None:
        state = self._document.state
        dialog = configured(QInputDialog(self.window()), windowTitle="Rename the partition")
        dialog.setLabelText("Name")
        dialog.setTextValue(state.history.name)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(
            partial(partition_commands.rename_partition, self._document, state.shown)
        )
        self._document.opened.connect(dialog.reject)  # another graph has other partitions
        dialog.open()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would neither shorten a long title nor, on a button with a menu, keep it off the border."""
        option, area = QStyleOptionButton(), self.rect().adjusted(9, 0, -22, 0)
        self.initStyleOption(option)
        flags = LEFT | Qt.TextFlag.TextHideMnemonic
        title = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, area.width())
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)
            painter.drawText(area, flags, title)

    def _refresh(self) -> None:
        self.setText(_title(self._document.state.history))


def _scores(histories: tuple[History, ...], objective: Objective) -> Job[list[float]]:
    scores = []
    for history in histories:
        yield Progress("Scoring the partitions")
        scores.append(score_at(history, history.end, objective))
    return scores


def _label(actions: list[QAction], titles: list[str], objective: Objective, scores: list[float]) -> None:
    for action, title, score in zip(actions, titles, scores, strict=True):
        action.setText(f"{title}\t{objective.symbol} {brief_score(objective, score)}")


def _title(history: History) -> str:
    edits = f" + {counted(history.edit_count, 'edit')}" if history.edit_count else ""
    return menu_text(one_line(history.name, 36) + edits)

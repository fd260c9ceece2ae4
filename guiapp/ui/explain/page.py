"""What the pages of Explain share."""

from typing import cast

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.graph.partition import Partition
from guiapp.quality.objective import Objective
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look


class ExplainPage[Explained: Objective](QWidget):
    """Follows the partition, drags included, but only while it can be seen and explains the score."""

    title: str

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._document, self._drag, self._look = workspace.document.on_show, workspace.drag, look
        self._pair_highlight = workspace.pair_highlight
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(18, 4, 12, 10)
        self._column.setSpacing(6)
        for signal in (self._document.partition_changed, self._drag.changed, look.changed):
            signal.connect(self._follow)

    @staticmethod
    def explains(objective: Objective) -> bool:
        """Only an objective of the page's own type."""
        raise NotImplementedError

    def heightForWidth(self, width: int) -> int:
        """The page scrolls below this. Qt's own answer leaves out the plots and tables that stretch."""
        return self._column.minimumHeightForWidth(width)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pair_highlight.clear()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        objective = self._document.state.objective
        if self.explains(objective) and not objective.why_undefined:
            self._show(self._drag.partition_on_show, cast(Explained, objective))

    def _show(self, partition: Partition, objective: Explained) -> None:
        raise NotImplementedError

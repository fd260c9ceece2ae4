"""The place that the profile, the table of gains and the selected edges share."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QStackedWidget

from guiapp.session.workspace import Workspace
from guiapp.ui.panels.edge_details import EdgeDetails
from guiapp.ui.panels.move_gains import MoveGainsPanel
from guiapp.ui.profile.panel import ProfilePanel

_MOST_GIVEN_UP = 0.55


class Details(QStackedWidget):
    """The gains show during a drag, while a run is stepped through, and for as long as the user asks.

    A lesson starts with them too: it is about the score.
    """

    def __init__(self, workspace: Workspace, profile: ProfilePanel, gains: MoveGainsPanel) -> None:
        super().__init__()
        self.setObjectName("details")
        self._document, self._drag = workspace.document, workspace.drag
        self._profile, self._gains = profile, gains
        self._wants_gains = self._is_stepping = self._has_declined_steps = self._is_lesson = False
        self.addWidget(profile)
        self.addWidget(gains)
        self._selected_edges, self.edges = workspace.edges, EdgeDetails(workspace)
        self.addWidget(self.edges)
        workspace.edges.selection_changed.connect(self._follow_selection)
        profile.gains_requested.connect(lambda: self._choose(gains=True))
        gains.profile_requested.connect(lambda: self._choose(gains=False))
        self._drag.changed.connect(self._show)
        self._document.partition_changed.connect(self._follow_cursor)
        self._document.selection_changed.connect(self._follow_selection)
        self._document.emphasis_changed.connect(self._follow_lesson)
        self._follow_cursor()

    def make_way(self, notices: QSize) -> None:
        """Its rows then scroll above them, and keep some room however long the notices are."""
        self.setContentsMargins(0, 0, 0, min(notices.height(), round(_MOST_GIVEN_UP * self.height())))

    def _follow_lesson(self) -> None:
        if self._is_lesson != (self._document.rules is not None):
            self._wants_gains = self._is_lesson = not self._is_lesson
            self._show()

    def _choose(self, *, gains: bool) -> None:
        self._wants_gains, self._has_declined_steps = gains, self._is_stepping and not gains
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._follow_cursor()
        if had_focus:
            (self._gains.to_profile if gains else self._profile.to_gains).setFocus()

    def _follow_cursor(self) -> None:
        is_midway = self._document.cursor < self._document.state.history.end
        self._has_declined_steps &= is_midway
        self._is_stepping = is_midway and not self._has_declined_steps
        self._show()

    def _follow_selection(self) -> None:
        self._is_stepping &= len(self._document.selection) + len(self._selected_edges.selection) == 0
        self._show()

    def _show(self) -> None:
        shows_gains = self._drag.is_on or self._wants_gains or self._is_stepping
        has_edges = len(self._selected_edges.selection) > 0 and not self._is_stepping
        self.setCurrentWidget(self.edges if has_edges else self._gains if shows_gains else self._profile)

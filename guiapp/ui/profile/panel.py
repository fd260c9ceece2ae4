"""The profile: a heading, the rows, and what can be done next."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QToolButton, QVBoxLayout

from guiapp.model.profiles.group import GroupProfile
from guiapp.model.profiles.sheet import Row
from guiapp.pictures.encoded import community_shape
from guiapp.runtime.text import one_line
from guiapp.session.profile_controller import ProfileController
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.profile.rows import ProfileRows
from guiapp.ui.widgets import configured, paragraph, plain_tooltip, row

_GAINS = "Show what the selection would gain in each community"
_HINT = "Point at a node, or click a community in the list."


class ProfilePanel(QFrame):
    gains_requested = Signal()
    measures_requested = Signal()

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setObjectName("profile")
        self._document = workspace.document.on_show
        self.profiles = ProfileController(workspace.document, workspace.jobs)
        self.rows = ProfileRows(look)
        self._title, self._summary = paragraph("profile-title", "heading"), paragraph("profile-summary")
        self.back, self.to_gains, self.to_whole_graph = (
            configured(QToolButton(), role="link", focusPolicy=Qt.FocusPolicy.TabFocus) for _ in range(3)
        )
        configured(self.to_gains, accessibleName=_GAINS, toolTip=_GAINS)
        configured(self.to_whole_graph, text="Whole graph", toolTip="Show its leading nodes and brokers")
        self.buttons = {
            title: configured(QPushButton(title), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tip)
            for title, tip in (
                ("Open", "Show the community alone, in a layout of its own"),
                ("Subdivide", "Look for communities within this one"),
                ("All measures", "Open the table of nodes, with every measure"),
            )
        }

        heading = QVBoxLayout()
        heading.setContentsMargins(4, 0, 10, 2)
        heading.setSpacing(1)
        first = row(self._title, self.back, self.to_gains, self.to_whole_graph, spacing=2)
        first.setStretch(0, 1)
        heading.addLayout(first)
        heading.addWidget(self._summary)
        footer = row(*self.buttons.values(), None)
        footer.setContentsMargins(4, 6, 0, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 4, 8)
        layout.setSpacing(0)
        layout.addLayout(heading)
        layout.addWidget(self.rows, 1)
        layout.addLayout(footer)

        self.rows.chosen.connect(self._choose)
        for signal in (self.rows.back_requested, self.back.clicked):
            signal.connect(self.profiles.go_back)
        self.to_gains.clicked.connect(self.gains_requested)
        self.to_whole_graph.clicked.connect(self.profiles.show_whole_graph)
        self.buttons["All measures"].clicked.connect(self.measures_requested)
        for signal in (self.profiles.changed, look.changed):
            signal.connect(self._show)

    def offer(self, *, open_community: QAction, subdivide: QAction) -> None:
        """The commands behind two of the buttons, which the menus make later than this panel."""
        commands = {"Open": open_community, "Subdivide": subdivide}
        for title, command in commands.items():
            self.buttons[title].clicked.connect(lambda _=False, command=command: self._run(command))
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self.profiles.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.profiles.set_active(False)

    def _show(self) -> None:
        if not self.isVisible():
            return
        profiles, document = self.profiles, self._document
        shown = profiles.shown
        sheet = None if shown is None else profiles.sheet(shown)
        is_idle = profiles.is_idle
        self._title.setText(
            one_line(sheet.title, 120) if sheet else "No selection" if is_idle else "Profiling…"
        )
        self._summary.setText(sheet.summary if sheet else _HINT if is_idle else "")
        self.to_whole_graph.setVisible(is_idle)
        for offered in (self.to_gains, self.buttons["All measures"]):
            offered.setVisible(not is_idle)
        self.rows.show_sheet(sheet, document.shown_styles, partial(community_shape, document.state))
        self.rows.can_go_back = bool(profiles.trail)
        self.back.setVisible(bool(profiles.trail) and not profiles.is_hovering)
        if profiles.trail:
            earlier = f"Back to {profiles.sheet(profiles.trail[-1]).title}"
            configured(self.back, text="← Back", accessibleName=earlier, toolTip=plain_tooltip(earlier))
        self.to_gains.setText(f"Δ{document.state.objective.symbol}")
        profile = None if shown is None else shown.profile
        is_group = isinstance(profile, GroupProfile) and profile.has_whole_communities
        self.buttons["Open"].setVisible(is_group and len(document.selection) + profiles.is_hovering > 0)
        self.buttons["Subdivide"].setVisible(shown is not None and shown.is_community)
        self.buttons["Subdivide"].setEnabled(document.score is not None)

    def _choose(self, chosen: Row) -> None:
        self.profiles.pick(chosen.pick)

    def _run(self, command: QAction) -> None:
        self.profiles.select_shown()
        command.trigger()

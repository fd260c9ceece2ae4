"""The toolbar: the commands used most, and the settings that the score depends on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions
from guiapp.ui.finder import Finder
from guiapp.ui.look import Look
from guiapp.ui.resolution_box import ResolutionBox
from guiapp.ui.widgets import configured, plain_label, switch, tool_button

_RESOLUTION_TIP = (
    "A larger γ gives smaller communities; 1 is classic modularity.\n"
    'Gephi\'s "resolution" is 1/γ.\nUse the arrow keys or the wheel to change it.'
)
_DENSITY_TIP = (
    "A community must be denser than γ, so a larger γ gives smaller ones.\n"
    "It starts as the graph’s own density, {:.3g}.\nUse the arrow keys or the wheel to change it."
)
_SIGNED_WEIGHTS_TIP = "Off: signs stay, so each linked pair counts +1 or −1."
_TWO_MODES_TIP = (
    "On: chance joins only nodes of different modes, as in Barber’s modularity.\n"
    "Off: the graph is scored as if any two nodes could be linked."
)
_WEIGHTS_TIP = "Off: each linked pair counts 1, however often it was listed."
_DIRECTION_TIP = "Off: opposite arcs are added together."


class ToolBar(QToolBar):
    def __init__(self, workspace: Workspace, look: Look, actions: Actions, finder: Finder) -> None:
        super().__init__("Toolbar", movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._document, self._look = workspace.document, look
        self._with_icons = {
            name: tool_button(actions.menus[name]) for name in ("samples", "layout", "export")
        }
        self._watch = self._with_icons["play"] = tool_button(actions.menus["samples"], "primary")
        self._watch.setMenu(actions.menus["runs"])
        self._watch.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self._watch.setText("Watch Louvain")
        self._watch.setAccessibleName("Watch Louvain")
        self._watch.setToolTip(actions["watch-louvain"].toolTip())
        self._watch.clicked.connect(actions["watch-louvain"].trigger)
        actions["watch-louvain"].enabledChanged.connect(self._watch.setEnabled)
        self.resolution = configured(ResolutionBox(), objectName="resolution", accessibleName="Resolution")
        self.resolution.valueChanged.connect(workspace.set_resolution)
        self._resolution_title = plain_label(role="muted")
        self._resolution_title.setContentsMargins(12, 0, 6, 0)
        self.weights = switch(actions["weights"], "Weights", _WEIGHTS_TIP)
        self.two_modes = switch(actions["two-modes"], "Two modes", _TWO_MODES_TIP)
        gap, stretch = QWidget(minimumWidth=6), QWidget()
        stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        open_button = tool_button(actions["open"])
        self._compact = [
            open_button,
            *(self._with_icons[name] for name in ("samples", "layout", "export")),
        ]
        self._places: dict[QWidget, QAction] = {}
        for widget in (
            open_button,
            self._with_icons["samples"],
            None,
            tool_button(actions["undo"], with_text=False),
            tool_button(actions["redo"], with_text=False),
            None,
            self._with_icons["layout"],
            tool_button(actions["filter"], with_text=False),
            tool_button(actions["community-graph"], with_text=False),
            None,
            self._watch,
            self._resolution_title,
            self.resolution,
            gap,
            self.weights,
            switch(actions["direction"], "Direction", _DIRECTION_TIP),
            self.two_modes,
            stretch,
            finder,
            self._with_icons["export"],
        ):
            if widget is None:
                self.addSeparator()
            else:
                self._places[widget] = self.addWidget(widget)
        self._document.state_changed.connect(self._show_settings)
        look.changed.connect(self._restyle)
        self._show_settings()
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """In a narrow window icons and then words give way, so that every control stays in reach."""
        styles = Qt.ToolButtonStyle
        for style in (styles.ToolButtonTextBesideIcon, styles.ToolButtonTextOnly, styles.ToolButtonIconOnly):
            for button in self._compact:
                button.setToolButtonStyle(style)
            if self.sizeHint().width() <= self.width():
                break

    def _show_settings(self) -> None:
        """A control appears when it applies."""
        graph, objective = self._document.graph, self._document.state.objective
        density = objective.usual_resolution if objective.kind.resolution_is_density else None
        width = self.sizeHint().width()
        self.resolution.show_resolution(objective.resolution, density)
        self._resolution_title.setText("Resolution γ" if density is None else "Density γ")
        for widget in (self._resolution_title, self.resolution):
            widget.setToolTip(_RESOLUTION_TIP if density is None else _DENSITY_TIP.format(density))
            self._places[widget].setVisible(objective.kind.has_resolution)
        self.weights.setToolTip(_SIGNED_WEIGHTS_TIP if graph.is_signed else _WEIGHTS_TIP)
        self._places[self.two_modes].setVisible(graph.sides is not None)
        if self.isVisible() and self.sizeHint().width() != width:
            self._fit()

    def _restyle(self) -> None:
        for name, button in self._with_icons.items():
            button.setIcon(self._look.icon(name, on_accent=button is self._watch))

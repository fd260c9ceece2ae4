"""The toolbar: the commands used most, and the settings that the score depends on."""

import enum

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions, Menu
from guiapp.ui.finder import Finder
from guiapp.ui.look import Look
from guiapp.ui.menus.file import quick_open_menu
from guiapp.ui.resolution_box import ResolutionBox
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import ICON_SIZE, configured, plain_label, switch, tool_button

_RESOLUTION_TIP = (
    "Resolution: a larger γ gives smaller communities; 1 is classic modularity.\n"
    'Gephi\'s "resolution" is 1/γ.\nUse the arrow keys or the wheel to change it.'
)
_DENSITY_TIP = (
    "Density: a community must be denser than γ, so a larger γ gives smaller ones.\n"
    "It starts as the graph’s own density, {:.3g}.\nUse the arrow keys or the wheel to change it."
)
_COUPLING_TIP = (
    "Coupling: the larger ω is, the more a node keeps its community from slice to slice.\n"
    "At 0 each slice is solved apart. It starts as the mean weight of an edge."
)
_SIGNED_WEIGHTS_TIP = "Off: signs stay, so each linked pair counts +1 or −1."
_TWO_MODES_TIP = (
    "On: chance joins only nodes of different modes, as in Barber’s modularity.\n"
    "Off: the graph is scored as if any two nodes could be linked."
)
_WEIGHTS_TIP = "Off: each linked pair counts 1, however often it was listed."
_DIRECTION_TIP = "Off: opposite arcs are added together."


class _Room(enum.IntEnum):
    """In a narrow window icons go, then words, and then the switches fold."""

    AMPLE, NO_ICONS, FEW_WORDS, FOLDED = range(4)


class ToolBar(QToolBar):
    def __init__(self, workspace: Workspace, look: Look, actions: Actions, finder: Finder) -> None:
        super().__init__("Toolbar", movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._document, self._look, self._finder = workspace.document, look, finder
        menus = actions.menus
        self._with_icons = {
            "open": tool_button(actions.add_menu(quick_open_menu())),
            "layout": tool_button(menus["layout"]),
            "filter": tool_button(actions["filter"]),
            "draw": tool_button(actions["draw"]),
            "export": tool_button(menus["export"]),
        }
        self.export = self._with_icons["export"]
        self.find_communities = configured(tool_button(menus["runs"], "primary"), text="Find communities")
        self.find_communities.setToolTip("Choose a method, and get its communities at once")
        self.watch = configured(
            QToolButton(), text="Watch", role="boxed", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        keep_scaled(self.watch, iconSize=ICON_SIZE)
        self.watch.setToolTip("Watch the method find its communities, move by move")
        runs = workspace.runs
        self.watch.clicked.connect(lambda: runs.run(runs.watchable, watch=True))
        actions["watch-louvain"].enabledChanged.connect(self.watch.setEnabled)
        self.objective = configured(tool_button(menus["objectives"], "chooser"), objectName="objective")
        self.objective.setToolTip("Choose what scores the communities")
        self.resolution = configured(ResolutionBox(), objectName="resolution", accessibleName="Resolution")
        self.resolution.valueChanged.connect(workspace.set_resolution)
        self._gamma = plain_label("γ", "muted")
        self._gamma.setContentsMargins(6, 0, 2, 0)
        self.coupling = configured(ResolutionBox(), objectName="coupling", accessibleName="Coupling")
        self.coupling.valueChanged.connect(workspace.set_coupling)
        self._omega = plain_label("ω", "muted")
        self._omega.setContentsMargins(6, 0, 2, 0)
        self.weights = switch(actions["weights"], "Weights", _WEIGHTS_TIP)
        self.direction = switch(actions["direction"], "Direction", _DIRECTION_TIP)
        self.two_modes = switch(actions["two-modes"], "Two modes", _TWO_MODES_TIP)
        self._folded = tool_button(
            actions.add_menu(Menu("use", "Use", ["weights", "direction", "two-modes"]))
        )
        stretch = QWidget()
        stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self._places: dict[QWidget, QAction] = {}
        for widget in (
            self._with_icons["open"],
            tool_button(actions["undo"], with_text=False),
            tool_button(actions["redo"], with_text=False),
            None,
            self._with_icons["layout"],
            self._with_icons["filter"],
            self._with_icons["draw"],
            None,
            self.find_communities,
            self.watch,
            self.objective,
            self._gamma,
            self.resolution,
            self._omega,
            self.coupling,
            self.weights,
            self.direction,
            self.two_modes,
            self._folded,
            stretch,
            finder,
            self.export,
        ):
            if widget is None:
                self.addSeparator()
            else:
                self._places[widget] = self.addWidget(widget)
        self._fitted_for: tuple[object, ...] = ()
        self._document.on_show.state_changed.connect(self._show_settings)
        look.changed.connect(self._restyle)
        look.changed.connect(self._fit)
        self._show_settings()
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show_settings(self) -> None:
        graph, objective = self._document.graph, self._document.on_show.state.objective
        density = objective.usual_resolution if objective.kind.resolution_is_density else None
        self.resolution.show_resolution(objective.resolution, density)
        for widget in (self._gamma, self.resolution):
            widget.setToolTip(_RESOLUTION_TIP if density is None else _DENSITY_TIP.format(density))
            self._places[widget].setVisible(objective.kind.has_resolution)
        if (coupling := self._document.state.objective.coupling) is not None:
            self.coupling.show_resolution(coupling, None, digits=3)
        for widget in (self._omega, self.coupling):
            widget.setToolTip(_COUPLING_TIP)
            self._places[widget].setVisible(coupling is not None)
        self.weights.setToolTip(_SIGNED_WEIGHTS_TIP if graph.is_signed else _WEIGHTS_TIP)
        if self._fitted_for != (contents := (objective.title, coupling is None, self._switches())):
            self._fitted_for = contents
            self._fit()

    def _switches(self) -> dict[QWidget, bool]:
        """Whether each applies to the graph."""
        document = self._document
        return {
            self.weights: document.has_weights,
            self.direction: document.graph.has_direction or document.state.whole.edge_count == 0,
            self.two_modes: document.graph.sides is not None,
        }

    def _fit(self) -> None:
        for room in _Room:
            self._arrange(room)
            if self.sizeHint().width() <= self.width():
                break

    def _arrange(self, room: _Room) -> None:
        styles, is_tight = Qt.ToolButtonStyle, room >= _Room.FEW_WORDS
        style = styles.ToolButtonTextBesideIcon if room == _Room.AMPLE else styles.ToolButtonTextOnly
        for button in self._with_icons.values():
            button.setToolButtonStyle(styles.ToolButtonIconOnly if is_tight else style)
        self.export.setToolButtonStyle(style)
        self.watch.setToolButtonStyle(
            styles.ToolButtonIconOnly if is_tight else styles.ToolButtonTextBesideIcon
        )
        self._omega.setText("ω" if is_tight else "Coupling ω")
        objective = self._document.on_show.state.objective
        self.objective.setText(objective.kind.label if is_tight else objective.title)
        self._finder.setFixedWidth(self.fontMetrics().height() * (6 if is_tight else 9))
        switches = self._switches()
        for widget, applies in switches.items():
            self._places[widget].setVisible(applies and room != _Room.FOLDED)
        self._places[self._folded].setVisible(any(switches.values()) and room == _Room.FOLDED)

    def _restyle(self) -> None:
        for name, button in (*self._with_icons.items(), ("play", self.watch)):
            button.setIcon(self._look.icon(name))

"""The bar under the canvas, which says which slice is on show and goes to the others."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QSlider, QVBoxLayout

from guiapp.model.phrases import describe_reach
from guiapp.runtime.text import counted, one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions
from guiapp.ui.look import Look
from guiapp.ui.slices.diagram import DiagramView
from guiapp.ui.slices.player import SlicePlayer
from guiapp.ui.widgets import ElidedLabel, SegmentedControl, configured, plain_label, row, tool_button

_MOST_WITHOUT_SLIDER = 12


class SliceBar(QFrame):
    def __init__(self, workspace: Workspace, look: Look, player: SlicePlayer, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("slices")
        self._document = document = workspace.document
        self.back, self.play, self.forward = (
            tool_button(actions[name], with_text=False)
            for name in ("previous-slice", "play-slices", "next-slice")
        )
        self.name, self.facts = ElidedLabel("heading"), ElidedLabel("muted")
        self.name.setContentsMargins(6, 0, 8, 0)
        self.slider = configured(QSlider(Qt.Orientation.Horizontal), accessibleName="Slice", pageStep=1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(player.go_to)
        self.reach = SegmentedControl(("here", "onwards"))
        self.reach.chosen.connect(lambda title: document.set_moves_onwards(title == "onwards"))
        self.reach.setToolTip("Where a node changes its community when you move it by hand (A)")
        moves = plain_label("Moves", "muted")
        moves.setContentsMargins(8, 0, 4, 0)
        self.events, self.export = (
            tool_button(actions[name], "link") for name in ("slice-events", "export-diagram")
        )
        self._spare = moves, self.export, self.events
        self.controls = row(
            self.back,
            self.play,
            self.forward,
            self.slider,
            self.name,
            self.facts,
            moves,
            self.reach,
            self.events,
            self.export,
            spacing=2,
        )
        self.facts.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # it gives way first
        self.controls.setStretchFactor(self.facts, 2)
        self.controls.setStretchFactor(self.slider, 1)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(8, 3, 10, 3)
        self.column.setSpacing(0)
        self.column.addLayout(self.controls)
        self.diagram = DiagramView(workspace, look, player)
        self.column.addWidget(self.diagram)
        for signal in (document.slice_changed, document.state_changed):
            signal.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        spare = sum(each.sizeHint().width() for each in self._spare if not each.isHidden())
        return super().minimumSizeHint() - QSize(spare, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Where room is short, what the menus also offer gives way."""
        room = self.width() - self.minimumSizeHint().width() - self.slider.sizeHint().width()
        room -= self.name.sizeHint().width() - self.name.minimumSizeHint().width()
        for each in reversed(self._spare):
            room -= each.sizeHint().width() + self.controls.spacing()
            each.setVisible(room >= 0)

    def _refresh(self) -> None:
        document, shown = self._document, self._document.on_show
        if (slices := shown.slices) is None:
            return
        self.name.setText(one_line(shown.label or "", 40))
        edges = shown.graph.counted_edges(directed=shown.state.network.directed)
        self.facts.setText(f"{counted(shown.graph.node_count, 'node')} · {edges}")
        self.slider.blockSignals(True)
        self.slider.setRange(0, len(slices) - 1)
        self.slider.setValue(shown.index)
        self.slider.blockSignals(False)
        self.slider.setVisible(len(slices) > _MOST_WITHOUT_SLIDER)
        here, onwards = self.reach.buttons.values()
        here.setText(describe_reach(slices, onwards=False))
        onwards.setText(describe_reach(slices, onwards=True))
        (onwards if document.moves_onwards else here).setChecked(True)
        self._fit()

"""Says when the canvas shows something other than all the nodes, and offers the way back."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from guiapp.runtime.text import counted
from guiapp.session.workspace import Workspace
from guiapp.ui.widgets import configured, plain_label, row


class ViewBanner(QFrame):
    def __init__(self, canvas: QWidget, workspace: Workspace) -> None:
        super().__init__(canvas)
        self.setObjectName("view-banner")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._views, self._document = workspace.views, workspace.document.on_show
        self.back = configured(QToolButton(), role="link", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.back.clicked.connect(self._views.go_back)
        self.label = plain_label(role="small")
        self.setLayout(layout := row(self.back, self.label))
        layout.setContentsMargins(4, 3, 10, 3)
        self.move(10, 10)
        for signal in (self._views.changed, self._document.nodes_changed):
            signal.connect(self._refresh)
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.adjustSize()
        return super().event(event)

    def _refresh(self) -> None:
        views, everyone = self._views, counted(self._document.graph.node_count, "node")
        self.back.setText("← Community graph" if views.goes_back_to_communities else "← Back")
        if views.part is None:
            self.label.setText("Drag one community onto another to merge; double-click to open")
        else:
            how = ", placed by community" if views.part.is_grouped else ""
            self.label.setText(
                f"Showing {len(views.part.nodes):,} of {everyone}{how}. The score still counts them all."
            )
        self.setVisible(views.can_go_back)
        self.adjustSize()

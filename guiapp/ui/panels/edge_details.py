"""What the right panel says of the selected edges."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout, QWidget

from guiapp.runtime.text import one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.widgets import configured, paragraph, row, scrolling
lazy from guiapp.model.chosen_edges import ChosenEdges
lazy from guiapp.session.edit_preview import can_preview, describe_effect


class EdgeDetails(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document, self._edges = workspace, workspace.document.on_show, workspace.edges
        self._title, self._summary = paragraph("edge-title", "heading"), paragraph("edge-summary")
        self._facts = paragraph("edge-facts", "")
        self._facts.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._footer = row()
        page = QWidget()
        lines = QVBoxLayout(page)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(1)
        lines.addWidget(self._title)
        lines.addWidget(self._summary)
        lines.addSpacing(self.fontMetrics().height() // 2)
        lines.addWidget(self._facts, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 12, 4, 8)
        layout.addWidget(scrolling(page), 1)
        layout.addLayout(self._footer)
        for signal in (self._edges.selection_changed, self._document.partition_changed):
            signal.connect(self._show)

    def offer(self, commands: dict[str, QAction]) -> None:
        for title, command in commands.items():
            button = configured(QPushButton(title), focusPolicy=Qt.FocusPolicy.TabFocus)
            button.setEnabled(command.isEnabled())
            button.clicked.connect(command.trigger)
            command.enabledChanged.connect(button.setEnabled)
            self._footer.addWidget(button)
        self._footer.addStretch()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible() or (chosen := self._edges.chosen) is None:
            return
        document, lines = self._workspace.document, [self._whereabouts(chosen), *chosen.attribute_lines()]
        # In a lesson this would give the answer away.
        if (
            self._workspace.edits.is_allowed
            and can_preview(document)
            and (effect := describe_effect(document, chosen.removal()))
        ):
            lines.append(f"Without {'it' if len(chosen.weights) == 1 else 'them'}, {effect}")
        self._title.setText(chosen.title if len(chosen.weights) > 1 else f"Edge {chosen.title}")
        self._summary.setText(chosen.weight_text)
        self._facts.setText("\n".join(lines))

    def _whereabouts(self, chosen: ChosenEdges) -> str:
        document = self._document
        homes = document.partition.membership[document.graph.rows.ends[chosen.rows[chosen.firsts]]]
        if len(homes) == 1:
            one, other = (one_line(document.styles.name(home), 40) for home in homes[0].tolist())
            return f"Inside “{one}”" if homes[0, 0] == homes[0, 1] else f"Between “{one}” and “{other}”"
        inside = int(np.count_nonzero(homes[:, 0] == homes[:, 1]))
        return f"{inside:,} inside communities, {len(homes) - inside:,} between them"

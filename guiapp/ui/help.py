"""Pages to read: the facts about the open graph and the version."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.facts import Facts
from guiapp.runtime.version import VERSION
from guiapp.runtime.work import Job, Progress
from guiapp.session.workspace import Workspace
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import configured, plain_label


def show_about(window: QWidget) -> None:
    show_page(
        window,
        "About Coterie",
        {"Coterie": "See and shape the communities in a network", "Version": VERSION},
    )


def show_graph_facts(window: QWidget, workspace: Workspace) -> None:
    def show(facts: Facts) -> None:
        notes = {"Notes": "\n".join(facts.notes)} if facts.notes else {}
        scope = {} if shown.slices is None else {"About": f"{label} alone, of {shown.slices.counted}"}
        show_page(window, graph.title or "This graph", scope | facts.rows() | notes)

    shown = workspace.document.on_show
    graph, label = shown.graph, shown.label
    workspace.jobs.start("facts", _count(graph, shown.state.scoring), show)


def _count(graph: Graph, scoring: Scoring) -> Job[Facts]:
    yield Progress("Counting components")
    return Facts.of(graph, scoring)


def show_page(window: QWidget, title: str, rows: Mapping[str, str]) -> None:
    dialog = configured(QDialog(window), windowTitle=title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    form = QFormLayout(horizontalSpacing=24, verticalSpacing=8)
    for heading, text in rows.items():
        label = plain_label(text[:3000])
        label.setWordWrap(len(text) > 70)
        label.setMinimumWidth(scaled(420) if label.wordWrap() else 0)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        form.addRow(plain_label(heading, "muted"), label)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, dialog)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(22, 20, 22, 16)
    layout.setSpacing(16)
    layout.addLayout(form)
    layout.addWidget(buttons)
    dialog.show()

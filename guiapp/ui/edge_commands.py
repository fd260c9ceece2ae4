"""Commands for drawing, and for adding and reweighting edges."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from guiapp.graph.edits import AddEdges
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys, Menu
from guiapp.ui.canvas.canvas import Canvas
lazy from guiapp.ui.add_edges_dialog import AddEdgesDialog

_MOST_CHARACTERS = 2_000_000


def edge_commands(window: QWidget, workspace: Workspace, canvas: Canvas) -> list[Command | Menu]:
    document, drawing, edits, edges = workspace.document, workspace.drawing, workspace.edits, workspace.edges

    def reveal(new: Int64s) -> None:
        if 2 * len(new) > document.graph.node_count:
            canvas.camera.fit()

    def add(edit: AddEdges) -> None:
        edits.make(edit, reveal)

    def ask(text: str = "") -> None:
        if len(text) > _MOST_CHARACTERS:
            workspace.jobs.failed.emit(
                CoterieError("That is too much to paste. Save it as a file, and open that.")
            )
            return
        dialog = AddEdgesDialog(window, workspace, text)
        dialog.chosen.connect(add)
        dialog.open()

    def has_edges() -> bool:
        return len(edges.selection) > 0

    draw = Command(
        "draw",
        "Draw &Nodes and Edges",
        lambda: drawing.switch(not drawing.is_on),
        ("D",),
        "draw",
        enabled=lambda: drawing.is_allowed,
        checked=lambda: drawing.is_on,
        short_text="Draw",
    )
    entries = [
        Command("add-edges", "Typ&e Edges…", ask, enabled=lambda: edits.is_allowed),
        Command(
            "paste-edges",
            "Paste an Edge L&ist…",
            lambda: ask(QGuiApplication.clipboard().text()),
            (Keys.Paste,),
            enabled=lambda: edits.is_allowed,
        ),
        Command(
            "reweight",
            "Set the Weig&ht…",
            canvas.edges.reweight,
            ("W",),
            enabled=lambda: has_edges() and edits.is_allowed,
        ),
        Command(
            "select-ends",
            "Sele&ct the Ends",
            lambda: document.on_show.select(edges.rows.ends[edges.selection].ravel()),
            enabled=has_edges,
        ),
    ]
    return [draw, Menu("edges", "&Edges", entries)]

"""What a right click offers on the canvas, the list and the tables."""

from guiapp.session.document import Document
from guiapp.ui.selection_commands import SelectionCommands


def context_entries(document: Document, selection: SelectionCommands) -> list[str | None]:
    """The commands for nodes, or those for communities if whole ones are selected. A lone node is both."""
    count = len(document.selection)
    if count == 0:
        return ["reweight", "delete", "select-ends", None, "go-back", "fit", None, "draw", "paste-edges"]
    is_whole = count == len(document.on_show.among(selection.members))
    entries: list[str | None] = []
    if count == 1 or not is_whole:
        entries += "move-to", None if is_whole else "join-new", None, "node-label", "select-neighbours"
    if is_whole:
        entries += None, "rename", "recolour", "map-name"
        entries += None, "subdivide", "merge-parts", "merge-into", "merge"
        entries += None, "open-community", "isolate", "hide"
    else:
        entries.append("select-communities")
    graph_edits = ["rename-node", "delete"] if count == 1 else [] if is_whole else ["merge-nodes", "delete"]
    return [*entries, None, "pin", "fix", None, *graph_edits, None, "go-back"]

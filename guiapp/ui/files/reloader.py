"""Reading a corrected file into the open document."""

from functools import partial
from pathlib import Path

from guiapp.formats.registry import READABLE
from guiapp.graph.provenance import edits_in, source_file
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.notices import Notices
lazy from guiapp.model.operations.reload import path_of

_TOPIC = "file"


class Reloader:
    def __init__(self, workspace: Workspace, chooser: FileChooser, notices: Notices) -> None:
        self._document, self._edits = workspace.document, workspace.edits
        self._chooser, self._notices = chooser, notices

    def commands(self) -> list[Command]:
        def has_file() -> bool:
            return self._edits.is_allowed and source_file(self._document.state.whole.provenance) is not None

        return [
            Command("reload", "Re&load", self.reload, ("Ctrl+F5",), enabled=has_file),
            Command("reload-other", "Reload from Another &File…", self.choose, enabled=has_file),
        ]

    def reload(self) -> None:
        """Asks for the file if it has moved, or if the graph came out of a project."""
        graph = self._document.state.whole
        file = getattr(source_file(graph.provenance), "file", None)
        if (path := path_of(graph, file)) is not None:
            self._read(path)
        else:
            self._chooser.to_read(f"Find {file} to reload it", READABLE, self._read)

    def choose(self) -> None:
        self._chooser.to_read("Reload from another file", READABLE, self._read)

    def _read(self, path: Path, *, keeps_edits: bool = True) -> None:
        def tell(notes: tuple[str, ...]) -> None:
            again = {"Reload without my edits": partial(self._read, path, keeps_edits=False)}
            has_edits = bool(edits_in(self._document.state.whole.provenance))
            self._notices.tell("\n".join(notes), again if has_edits else {}, topic=_TOPIC, stays=True)

        self._edits.reload(path, tell, keeps_edits=keeps_edits)

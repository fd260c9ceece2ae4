"""Taking the user to a node or a partition."""

import numpy as np

from guiapp.drawing.lettering import SPECKS
from guiapp.session.partition_commands import show_partition
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.notices import Notices

_HELD_RUN = "held run"


class Navigator:
    def __init__(self, workspace: Workspace, canvas: Canvas, notices: Notices) -> None:
        self._document, self._views = workspace.document, workspace.views
        self._runs, self._canvas, self._notices = workspace.runs, canvas, notices

    def point_out(self, node: int) -> None:
        """A node in view keeps its place on the screen. Among specks, the view closes in around it."""
        if (slices := self._document.graph.slices) is not None:
            self._document.slice_selection.show_slice(int(slices.slice_of_copy[node]))
        self._views.reveal(np.array([node]))
        self._document.select(np.array([node]))
        canvas = self._canvas
        if not canvas.rect().contains(point := canvas.point_of(node)):
            canvas.camera.fly_to(node)
        elif self._document.on_show.graph.node_count > SPECKS:
            canvas.camera.close_in(point.toPointF() / canvas.camera.magnification)

    def step(self, direction: int) -> None:
        """To the next node by falling degree, or the one before."""
        shown = self._document.on_show
        ranking, selection = shown.in_whole(shown.graph.ranking), self._document.selection
        if len(ranking):
            here = int(np.argmax(ranking == selection[0])) if len(selection) else (-1 if direction > 0 else 0)
            self.point_out(int(ranking[(here + direction) % len(ranking)]))

    def offer_partition(self, name: str) -> None:
        def show() -> None:
            names = [each.name for each in self._document.state.histories]
            if name in names:
                show_partition(self._document, names.index(name))

        self._notices.tell(
            f"The run is kept as “{name}”, and your changes stay on show.", {"Show the run": show}
        )

    def offer_run(self, method: str) -> None:
        """With no `method`, the offer is withdrawn."""
        self._notices.dismiss(_HELD_RUN)
        if method:
            text = f"{method} has finished. If you keep its result now, you cannot redo what you undid."
            self._notices.tell(text, {"Keep the run": self._runs.land_anyway}, topic=_HELD_RUN, stays=True)

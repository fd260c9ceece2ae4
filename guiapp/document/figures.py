"""Exporting a snapshot as a figure."""

from pathlib import Path

from guiapp.document.state import Snapshot, laid_out
from guiapp.drawing.export import check_image_path, export_figure
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.work import Job


def export_snapshot(
    snapshot: Snapshot,
    path: Path,
    paper: Paper,
    theme: Theme = LIGHT,
    *,
    regions: bool = True,
    labels: bool = True,
    sizes: Sizes | None = None,
) -> Job[None]:
    """`sizes` are those on screen, which hand-moved nodes have not altered."""
    check_image_path(path)
    placed = yield from laid_out(snapshot)
    state, positions = placed.state, placed.positions
    assert positions is not None
    if sizes is None or snapshot.positions is None:
        sizes = Sizes.of(state.graph, positions)
    scene = Scene(state.graph, placed.partition, positions, sizes, placed.styles, theme, regions, labels)
    # This layout shows groups whether or not the edges hold them, so a reader has to be told.
    note = "nodes placed by community" if state.layout == LayoutKind.GROUPED else ""
    yield from export_figure(scene, state.scoring.resolution, path, paper, note)

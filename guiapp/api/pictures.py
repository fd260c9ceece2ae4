"""Figures and the window. Qt is loaded only when one of these is called."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from guiapp.api.files import AnyPath
from guiapp.api.inputs import AnyGraph, Given, Membership, Positions
from guiapp.document.state import Snapshot, begin
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper
from guiapp.graph.network import Scoring
from guiapp.runtime.work import Job, finish

if TYPE_CHECKING:
    from guiapp.ui.window import MainWindow


def export_image(
    graph: AnyGraph,
    path: AnyPath,
    membership: Membership | None = None,
    positions: Positions | None = None,
    *,
    width: str | float = DEFAULT_WIDTH,
    dpi: float = DEFAULT_DPI,
    theme: str = "light",
    resolution: float = 1.0,
    seed: int = 0,
    weighted: bool = True,
    directed: bool = False,
) -> None:
    """Write a PNG, SVG or PDF figure with a legend and Q. What is not given is found as in the window."""
    from guiapp.document.figures import export_snapshot
    from guiapp.drawing.application import application
    from guiapp.drawing.theme import theme_named

    paper, look = Paper.of(width, dpi), theme_named(theme)
    snapshot = finish(
        _begin(Given(graph), membership, positions, Scoring(resolution, weighted, directed), seed)
    )
    application()
    finish(export_snapshot(snapshot, Path(path), paper, look))


def show(
    graph: AnyGraph,
    membership: Membership | None = None,
    positions: Positions | None = None,
    block: bool = True,
    *,
    resolution: float = 1.0,
    seed: int = 0,
    weighted: bool = True,
    directed: bool = False,
) -> MainWindow:
    """Open the window, in the running Qt application if there is one. With `block`, wait until it closes."""
    from guiapp.ui import launch

    given = Given(graph)
    launch.require_display()
    source = _begin(given, membership, positions, Scoring(resolution, weighted, directed), seed)
    window = launch.open_window(source, for_script=True, order=given.order)
    if block:
        launch.run_until_closed(window)
    return window


def _begin(
    given: Given, membership: Membership | None, positions: Positions | None, scoring: Scoring, seed: int
) -> Job[Snapshot]:
    if membership is None:
        return begin(given.placed(positions), scoring, seed)
    return begin(
        given.placed(positions), scoring, seed, given.assignment(membership), "Partition given by a script"
    )

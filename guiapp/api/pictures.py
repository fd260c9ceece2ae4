"""Figures. Qt is loaded only when one is drawn."""

from typing import Any

from guiapp.api.inputs import AnyGraph, AnyPath, InputAdapter, Membership, Positions, as_path
from guiapp.detection.registry import method_named
from guiapp.model.operations.detect import detect
from guiapp.model.operations.open import with_partition
from guiapp.model.overrides import Overrides
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
lazy from guiapp.drawing.application import draw
lazy from guiapp.pictures.render_request import RenderRequest


def export_image(
    graph: AnyGraph,
    path: AnyPath,
    membership: Membership | None = None,
    positions: Positions | None = None,
    *,
    method: str | None = None,
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    **settings: Any,
) -> None:
    """Write a PNG, SVG or PDF figure with a legend and Q. What is not given is found as in the window.

    An .html file gets an interactive page, which holds only the `attributes` listed, or else those drawn.
    An .mp4 or a .gif gets a film of the run of `method`, and a name such as frame-###.png its frames.
    `settings`, such as `width`, `dpi`, `theme` and `title`, are listed in the manual.
    """
    if method is not None and membership is not None:
        raise CoterieError("`membership` and `method` each give the communities. Leave one out.")
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
    )
    snapshot = InputAdapter(graph).snapshot(overrides, membership, positions)
    rendering = RenderRequest.of(as_path(path), settings)
    asked = None if method is None else method_named(method)
    if kind := rendering.method_for(asked, has_partition=membership is not None):
        snapshot = snapshot.showing(finish(detect(snapshot.state, kind)))
    snapshot = finish(with_partition(snapshot))
    draw(rendering.export_and_warn, snapshot)

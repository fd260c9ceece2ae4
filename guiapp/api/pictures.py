"""Figures. Qt is loaded only when one is drawn."""

import io
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from guiapp.api.inputs import InputAdapter, Membership, Positions
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph, AnyPath, as_path
from guiapp.detection.registry import method_named
from guiapp.model.operations.detect import detect
from guiapp.model.operations.open import with_partition
from guiapp.model.overrides import Overrides
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
lazy from guiapp.api import axes
lazy from guiapp.drawing import application
lazy from guiapp.pictures.render_request import RenderRequest

# Two pixels to each of a notebook's, for sharp screens.
_INLINE_SIZE = frozendict(width="150mm", dpi=264)
_TEXT_FORMATS, _FORMATS = ("svg", "html"), ("png", "svg", "pdf", "html", "gif", "mp4")


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself in a notebook."""

    png: bytes
    width: int
    """On the page, where its text then has its usual size."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": self.width}

    def __repr__(self) -> str:
        return f"<Picture: a PNG of {len(self.png):,} bytes>"


def export_image(
    graph: AnyGraph,
    path: AnyPath | IO[Any],
    membership: Membership | None = None,
    positions: Positions | None = None,
    *,
    format: str | None = None,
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
    In place of a path there may be a buffer, which gets a PNG unless `format` names another extension.
    `settings`, such as `width`, `dpi`, `theme` and `title`, are listed in the manual.
    """
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
    )

    def write(target: Path) -> None:
        rendering = RenderRequest.of(target, settings)
        snapshot = _subject(rendering, graph, membership, positions, method, overrides)
        for note in application.draw(rendering.export, snapshot, run=run):
            warnings.warn(note, stacklevel=3)

    if isinstance(path, str | os.PathLike):
        if format is not None and as_path(path).suffix.lower() != f".{format.lower()}":
            raise CoterieError(f"A file's name gives its format. End it with .{format}.")
        return write(as_path(path))
    extension = _extension_for(path, format)
    with TemporaryDirectory() as folder:
        write(file := Path(folder, f"figure.{extension}"))
        path.write(file.read_text("utf-8") if isinstance(path, io.TextIOBase) else file.read_bytes())
    return None


def draw(
    graph: AnyGraph,
    membership: Membership | None = None,
    positions: Positions | None = None,
    ax: Any = None,
    *,
    method: str | None = None,
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
    **settings: Any,
) -> Any:
    """The figure of `export_image`, as a `Picture` that shows in a notebook, or else drawn to fill `ax`.

    That is a matplotlib Axes, which is returned. It gets vectors, and an image of any layer that is dense.
    """
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
    )
    if settings.get("width") is None:
        size = _INLINE_SIZE if ax is None else axes.size_of(ax)
        settings |= {name: value for name, value in size.items() if settings.get(name) is None}
    with TemporaryDirectory() as folder:
        rendering = RenderRequest.of(file := Path(folder, "figure.png"), settings)
        snapshot = _subject(rendering, graph, membership, positions, method, overrides)
        if ax is None:
            application.draw(rendering.export, snapshot, run=run)
            return Picture(file.read_bytes(), rendering.paper.logical)
    axes.show_in(ax, application.draw(rendering.record, snapshot, run=run))
    return ax


def _subject(
    rendering: RenderRequest,
    graph: AnyGraph,
    membership: Membership | None,
    positions: Positions | None,
    method: str | None,
    overrides: Overrides,
) -> Snapshot:
    if method is not None and membership is not None:
        raise CoterieError("`membership` and `method` each give the communities. Leave one out.")
    snapshot = InputAdapter(graph, overrides.two_mode).snapshot(overrides, membership, positions)
    asked = None if method is None else method_named(method)
    if kind := rendering.method_for(asked, has_partition=membership is not None):
        snapshot = snapshot.showing(run(detect(snapshot.state, kind)))
    return run(with_partition(snapshot))


def _extension_for(buffer: IO[Any], wanted: str | None) -> str:
    if not hasattr(buffer, "write"):
        raise TypeError(f"Expected a path or a buffer to write to, not {type(buffer).__name__}.")
    # An open file says by its name what it is to hold.
    suffix = Path(str(getattr(buffer, "name", ""))).suffix[1:].lower()
    is_text = isinstance(buffer, io.TextIOBase)
    choices = _TEXT_FORMATS if is_text else _FORMATS
    extension = wanted.lower().lstrip(".") if wanted else suffix if suffix in _FORMATS else choices[0]
    if extension not in choices:
        kind = "a buffer of text" if is_text else "a buffer"
        raise CoterieError(f"Cannot write '{extension}' to {kind}. Choose from: {', '.join(choices)}.")
    return extension

"""A figure or a film, as the command line and `export_image` ask for one. Importing this loads Qt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from guiapp.detection.registry import LOUVAIN, Method
from guiapp.drawing.appearance import SIZE_MEASURES, Appearance
from guiapp.drawing.export import check_image_path
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper
from guiapp.drawing.theme import Theme, theme_named
from guiapp.graph.columns import is_numeric
from guiapp.model.operations.choose_labels import ids_of, with_node_labels
from guiapp.model.operations.label import with_label_column
from guiapp.model.state import Snapshot
from guiapp.pictures import film
from guiapp.pictures.figures import export_snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job

_ONLY_RUNS = "A film shows a run of Louvain or Leiden"
_OPTIONS = ("title", "caption", "legend", "transparent", "picture")
_APPEARANCE = (
    "regions",
    "labels",
    "label_count",
    "label_scale",
    "names",
    "size_by",
    "node_scale",
    "curved",
    "arrows",
    "palette",
)
SETTINGS = (
    "width",
    "height",
    "dpi",
    "theme",
    "label_column",
    "show_labels",
    "hide_labels",
    *_OPTIONS,
    *_APPEARANCE,
)


@dataclass(frozen=True)
class RenderRequest:
    path: Path
    paper: Paper
    theme: Theme
    options: FigureOptions
    appearance: Mapping[str, Any]
    """The fields of `Appearance` that are to differ from the snapshot's."""
    label_column: str | None = None
    show_labels: Iterable[object] = ()
    hide_labels: Iterable[object] = ()

    @classmethod
    def of(cls, path: Path, settings: Mapping[str, Any]) -> RenderRequest:
        """`settings` go by the names in `SETTINGS`. One that is None is left as it is."""
        if unknown := settings.keys() - SETTINGS:
            raise TypeError(f"A figure has no setting '{min(unknown)}'. There are: {', '.join(SETTINGS)}.")
        given = {name: value for name, value in settings.items() if value is not None}
        if not film.is_film(path):
            check_image_path(path)
        usual = film.DEFAULT_WIDTH if film.is_film(path) else DEFAULT_WIDTH
        paper = Paper.of(given.get("width", usual), given.get("dpi", DEFAULT_DPI), given.get("height"))
        appearance = {name: given[name] for name in _APPEARANCE if name in given}
        if appearance.get("size_by", "degree") not in SIZE_MEASURES:
            appearance |= {"size_by": "attribute", "size_column": appearance["size_by"]}
        Appearance(**appearance)  # refuses a bad value before any long work
        options = FigureOptions(**{name: given[name] for name in _OPTIONS if name in given})
        if film.is_film(path) and options.picture != "map":
            raise CoterieError("A film shows the map. Write the matrix as a .png, .svg or .pdf figure.")
        return cls(
            path,
            paper,
            theme_named(given.get("theme", "light")),
            options,
            appearance,
            given.get("label_column"),
            given.get("show_labels", ()),
            given.get("hide_labels", ()),
        )

    def method_for(self, asked: Method | None, *, has_partition: bool) -> Method | None:
        """The method to run first, if any. A film needs a run, even of a graph with a stored partition."""
        if not film.is_film(self.path) or (asked is None and has_partition):
            return asked
        if asked is not None and not asked.records_moves:
            raise CoterieError(f"{_ONLY_RUNS}. Choose one of them, or write a .png, .svg or .pdf figure.")
        return asked or LOUVAIN

    def export(self, snapshot: Snapshot) -> Job[None]:
        state = snapshot.state
        if self.label_column is not None:
            state = with_label_column(state, self.label_column)
        for nodes, shown in ((self.show_labels, True), (self.hide_labels, False)):
            state = with_node_labels(state, ids_of(state.whole, nodes), shown=shown)
        numeric = [name for name, column in state.graph.node_attributes.items() if is_numeric(column)]
        if (name := self.appearance.get("size_column")) and name not in numeric:
            raise CoterieError(
                f"The nodes have no numeric attribute '{name}'. They have: {', '.join(numeric) or 'none'}."
            )
        snapshot = replace(
            snapshot, state=replace(state, appearance=replace(state.appearance, **self.appearance))
        )
        if not film.is_film(self.path):
            return export_snapshot(snapshot, self.path, self.paper, self.theme, self.options)
        if snapshot.state.history.end == 0:
            raise CoterieError(
                f"{_ONLY_RUNS}, and this partition has none. Name a method instead of a partition."
            )
        return film.export_run(snapshot, self.path, self.paper, self.theme)

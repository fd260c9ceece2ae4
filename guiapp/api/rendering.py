"""A figure or a film, as the command line and `export_image` ask for one. Importing this loads Qt."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from guiapp.communities.kinds import Method
from guiapp.document import film
from guiapp.document.figures import export_snapshot
from guiapp.document.state import Snapshot
from guiapp.drawing.export import check_image_path
from guiapp.drawing.paper import DEFAULT_WIDTH, Paper
from guiapp.drawing.theme import Theme, theme_named
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job

_ONLY_RUNS = "A film shows a run of Louvain or Leiden"


@dataclass(frozen=True)
class Rendering:
    path: Path
    paper: Paper
    theme: Theme

    @classmethod
    def of(cls, path: Path, width: str | float | None, dpi: float, theme: str) -> Rendering:
        if not film.is_film(path):
            check_image_path(path)
        usual = film.DEFAULT_WIDTH if film.is_film(path) else DEFAULT_WIDTH
        return cls(path, Paper.of(usual if width is None else width, dpi), theme_named(theme))

    def method_for(self, asked: Method | None, *, has_partition: bool) -> Method | None:
        """The method to run first, if any. A film needs a run, even of a graph with a stored partition."""
        if not film.is_film(self.path) or (asked is None and has_partition):
            return asked
        if asked in (Method.BEST, Method.EXACT):
            raise CoterieError(f"{_ONLY_RUNS}. Choose one of them, or write a .png, .svg or .pdf figure.")
        return asked or Method.LOUVAIN

    def export(self, snapshot: Snapshot, regions: bool, labels: bool) -> Job[None]:
        if not film.is_film(self.path):
            chosen = snapshot.state.appearance
            regions, labels = regions and chosen.regions, labels and chosen.labels
            return export_snapshot(
                snapshot, self.path, self.paper, self.theme, regions=regions, labels=labels
            )
        if snapshot.state.history.end == 0:
            raise CoterieError(
                f"{_ONLY_RUNS}, and this partition has none. Name a method instead of a partition."
            )
        return film.export_run(snapshot, self.path, self.paper, self.theme)

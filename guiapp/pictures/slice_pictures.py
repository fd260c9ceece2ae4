"""Any picture of all slices. The window, the command line and the API all come here."""

from pathlib import Path

from guiapp.drawing.export import Sheet, export_sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import Theme
from guiapp.model.state import Snapshot
from guiapp.pictures.alluvial_figure import alluvial_sheet
from guiapp.pictures.film_writer import is_film
from guiapp.pictures.slice_maps import export_slice_film, multiples_sheet
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job


def slices_sheet(snapshot: Snapshot, paper: Paper, theme: Theme, options: FigureOptions) -> Job[Sheet]:
    """The map of all slices is their small multiples."""
    if not (slices := snapshot.state.graph.slices):
        raise CoterieError("There are no slices to draw.")
    if options.picture == "matrix":
        raise CoterieError("The matrix is of one slice. For all of them, choose the diagram or multiples.")
    make = alluvial_sheet if options.picture == "diagram" else multiples_sheet
    return (yield from make(snapshot, slices, paper, theme, options))


def export_slices(
    snapshot: Snapshot, path: Path, paper: Paper, theme: Theme, options: FigureOptions, speed: float = 1.0
) -> Job[None]:
    if is_film(path) and (slices := snapshot.state.graph.slices):
        yield from export_slice_film(snapshot, slices, path, paper, theme, options, speed)
    else:
        yield from export_sheet((yield from slices_sheet(snapshot, paper, theme, options)), path)

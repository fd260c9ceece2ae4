"""A figure of the sorted matrix. It needs no layout, and always shows the whole graph."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from guiapp.analysis.density_matrix import DensityMatrix
from guiapp.drawing.export import Sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.heading import Heading
from guiapp.drawing.matrix_picture import MatrixPicture, MatrixShades
from guiapp.drawing.painter import Medium
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import Theme
from guiapp.model.scoring_words import level_note, scope_notes, scoring_notes
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

_SMALLEST_SIDE = 30
_SMALLEST_TEXT_INCHES = 6 / 72


def matrix_shades(snapshot: Snapshot, theme: Theme) -> Job[MatrixShades]:
    yield Progress("Sorting the matrix")
    shades = MatrixShades(DensityMatrix.of(snapshot.state.graph, snapshot.partition), snapshot.styles, theme)
    shades.halves  # noqa: B018 (cached here, off the GUI thread)
    return shades


def matrix_sheet(snapshot: Snapshot, paper: Paper, theme: Theme, options: FigureOptions) -> Job[Sheet]:
    if snapshot.state.graph.node_count == 0:
        raise CoterieError("The graph has no nodes, so it has no matrix to draw.")
    state, shades = snapshot.state, (yield from matrix_shades(snapshot, theme))
    notes = [
        level_note(snapshot),
        *scope_notes(state),
        *scoring_notes(state),
        f"sorted by community, then by {'' if state.graph.sides is None else 'side and '}degree",
    ]
    heading = Heading(
        state.graph,
        snapshot.partition,
        state.objective,
        notes,
        paper,
        options.title,
        with_caption=options.caption,
    )
    margin, top = heading.margin, heading.bottom + 10
    height = 2 * paper.logical if paper.aspect is None else paper.logical * paper.aspect
    room = QRectF(margin, top, heading.width, height - top - margin)
    smallest = round(_SMALLEST_TEXT_INCHES * paper.logical / paper.inches)
    picture = MatrixPicture(shades, room, with_key=options.legend, smallest_name=smallest)
    if picture.grid.square.height() < _SMALLEST_SIDE:
        raise CoterieError("This height leaves no room for the matrix. Raise it, or leave out the legend.")

    def paint(painter: QPainter, medium: Medium) -> Job[None]:
        yield Progress("Drawing")
        picture.paint(painter, medium)
        medium.begin(painter, "heading")
        heading.paint(painter, theme)

    return Sheet(
        paper,
        picture.bottom + margin if paper.aspect is None else height,
        paint,
        None if options.transparent else theme.canvas,
        heading.title or "Communities",
        heading.description,
    )

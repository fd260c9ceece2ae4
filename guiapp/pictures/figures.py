"""Making a figure of a snapshot, or of what the canvas shows of it."""

from dataclasses import replace
from pathlib import Path

from guiapp.drawing.export import Sheet, check_image_path, export_sheet
from guiapp.drawing.figure import Figure, FigureOptions, FigureSubject
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import NodeShapes
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.layout.kinds import LayoutKind
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.scoring_words import level_note, scope_notes, scoring_notes
from guiapp.model.state import Snapshot, State
from guiapp.pictures.collapsed_view import CollapsedView
from guiapp.pictures.encoded import encodings_of
from guiapp.pictures.subgraph_view import SubgraphView
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.work import Job
lazy from guiapp.pictures.matrix_figure import matrix_sheet


def export_snapshot(
    snapshot: Snapshot,
    path: Path,
    paper: Paper,
    theme: Theme = LIGHT,
    options: FigureOptions | None = None,
) -> Job[None]:
    check_image_path(path)
    sheet = yield from sheet_of(
        snapshot, subject_of(snapshot, theme), paper, theme, options or FigureOptions()
    )
    yield from export_sheet(sheet, path)


def sheet_of(
    snapshot: Snapshot, subject: Job[FigureSubject], paper: Paper, theme: Theme, options: FigureOptions
) -> Job[Sheet]:
    """`subject` is run only for a map."""
    if options.picture == "matrix":
        return (yield from matrix_sheet(snapshot, paper, theme, options))
    return Figure((yield from subject), paper, options).sheet


def scene_of(snapshot: Snapshot, theme: Theme, sizes: Sizes | None = None) -> Job[Scene]:
    """`sizes` are those on screen, which hand-moved nodes have not altered."""
    placed = yield from laid_out(snapshot)
    state, positions = placed.state, placed.positions
    assert positions is not None
    if sizes is None or snapshot.positions is None:
        sizes = Sizes.of(state.graph, positions)
    shapes = NodeShapes.of(state.graph, state.scoring)
    scene = Scene(
        state.graph,
        placed.partition,
        positions,
        sizes,
        placed.styles,
        theme,
        shapes=shapes,
        label_choices=state.label_choices,
    )
    return scene.styled(state.appearance, (yield from encodings_of(state, placed.partition)))


def caption_notes(state: State, active_view: SubgraphView | CollapsedView | None = None) -> list[str]:
    """What a reader has to be told. Group by community shows groups whether or not the edges hold them."""
    has_own_layout = isinstance(active_view, SubgraphView) and active_view.is_alone
    is_grouped = (
        active_view.is_grouped
        if isinstance(active_view, SubgraphView) and has_own_layout
        else state.layout == LayoutKind.GROUPED
    )
    notes = scope_notes(state)
    if is_grouped:
        notes.append("nodes placed by community")
    return [*notes, *scoring_notes(state)]


def subject_of(
    snapshot: Snapshot,
    theme: Theme,
    sizes: Sizes | None = None,
    active_view: SubgraphView | CollapsedView | None = None,
    firmness: Float64s | None = None,
) -> Job[FigureSubject]:
    """`active_view` is what the canvas shows in place of the whole graph."""
    state = snapshot.state
    whole = replace((yield from scene_of(snapshot, theme, sizes)), firmness=firmness)
    picture = whole if active_view is None else active_view.scene(whole)
    notes = [
        level_note(snapshot),
        *caption_notes(state, active_view),
        "paler nodes belong less firmly" if picture.firmness is not None else "",
        "" if active_view is None else active_view.describe(picture),
    ]
    return FigureSubject(whole, picture, state.objective, tuple(filter(None, notes)))

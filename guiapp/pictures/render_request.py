"""A figure, a film or a web page, as the command line and `export_image` ask for one. This loads Qt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from guiapp.detection.registry import LOUVAIN, Method
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.colour_lists import colour_list
from guiapp.drawing.export import check_image_path, recording_of
from guiapp.drawing.figure import SLICE_PICTURES, FigureOptions
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper
from guiapp.drawing.shapes import MOST_NODES_WITH_COMMUNITY_SHAPES, NodeShapes
from guiapp.drawing.theme import Theme, theme_named
from guiapp.model.operations.choose_labels import ids_of, with_node_labels
from guiapp.model.operations.encode import CUES, encoded_by
from guiapp.model.operations.label import with_label_column
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.turn import check_turn, turned
from guiapp.model.state import Snapshot, State
from guiapp.pictures import film
from guiapp.pictures.figures import export_snapshot, sheet_of, subject_of
from guiapp.pictures.film_frame import frame_pixels
from guiapp.pictures.film_plan import FilmOptions
from guiapp.pictures.film_writer import check_film, is_film
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
lazy from guiapp.drawing.recording import Recorded
lazy from guiapp.pictures.slice_pictures import export_slices
lazy from guiapp.pictures.web.disclosure import attributes_named, drawn_attributes
lazy from guiapp.pictures.web.page import PageOptions, export_page, page_of, page_subject

_ONLY_RUNS = "A film shows a run of Louvain or Leiden"
_OPTIONS = ("title", "caption", "legend", "transparent", "picture")
_FILM = ("step_by", "speed", "start", "end")
_PAGE = ("attributes", "replay")
_APPEARANCE = (
    "regions",
    "labels",
    "label_count",
    "label_scale",
    "names",
    "node_scale",
    "edge_opacity",
    "weights",
    "curved",
    "arrows",
    "palette",
    "node_palette",
)
SETTINGS = (
    "width",
    "height",
    "dpi",
    "theme",
    "label_column",
    "show_labels",
    "hide_labels",
    "turn",
    "flip",
    *(f"{cue}_by" for cue in CUES),
    *_OPTIONS,
    *_FILM,
    *_PAGE,
    *_APPEARANCE,
)
SLICE_SETTINGS = ("width", "height", "dpi", "theme", *_OPTIONS, "speed", "regions", "label_count", "palette")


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
    cues: Mapping[str, str] = frozendict()
    """What to colour, shape or size the nodes by."""
    turn: float = 0.0
    flip: str | None = None
    filming: FilmOptions | None = None
    attributes: tuple[str, ...] | None = None
    """All that a web page may hold. None for those that its picture shows."""
    replay: bool = True

    @classmethod
    def of(cls, path: Path, settings: Mapping[str, Any]) -> RenderRequest:
        """`settings` go by the names in `SETTINGS`. One that is None is left as it is."""
        settings = {"colour_by" if name == "color_by" else name: value for name, value in settings.items()}
        if unknown := settings.keys() - SETTINGS:
            raise TypeError(f"A figure has no setting '{min(unknown)}'. There are: {', '.join(SETTINGS)}.")
        given = {name: value for name, value in settings.items() if value is not None}
        if _is_page(path):
            _check_page(given)
        elif given.keys() & _PAGE:
            raise CoterieError("Attributes and a replay are for web pages. End the name with .html.")
        elif not is_film(path):
            check_image_path(path)
        usual = film.DEFAULT_WIDTH if is_film(path) else DEFAULT_WIDTH
        paper = Paper.of(given.get("width", usual), given.get("dpi", DEFAULT_DPI), given.get("height"))
        appearance = {name: given[name] for name in _APPEARANCE if name in given}
        if "palette" in given:
            appearance["palette"] = _palette(given["palette"])
        if "node_palette" in given:
            appearance["node_palette"] = colour_list(given["node_palette"])
        check_turn(given.get("turn", 0.0), given.get("flip"))
        Appearance(**appearance)  # refuses a bad value before any long work
        options = FigureOptions(**{name: given[name] for name in _OPTIONS if name in given})
        if is_film(path) and options.picture != "map":
            raise CoterieError(
                f"A film shows the map. Write the {options.picture} as a .png, .svg or .pdf figure."
            )
        filming = {name: given[name] for name in _FILM if name in given}
        if is_film(path):
            check_film(path.suffix.lower(), frame_pixels(paper))
        elif filming:
            raise CoterieError("A step, a speed, a start and an end are for films. Write an .mp4 or a .gif.")
        return cls(
            path,
            paper,
            theme_named(given.get("theme", "light")),
            options,
            appearance,
            given.get("label_column"),
            given.get("show_labels", ()),
            given.get("hide_labels", ()),
            {cue: str(given[f"{cue}_by"]) for cue in CUES if f"{cue}_by" in given},
            given.get("turn", 0.0),
            given.get("flip"),
            FilmOptions(**filming),
            _names(given["attributes"]) if "attributes" in given else None,
            bool(given.get("replay", True)),
        )

    @classmethod
    def of_slices(cls, path: Path, settings: Mapping[str, Any]) -> RenderRequest:
        """For all slices at once. A figure is the diagram, unless `settings` ask for the multiples."""
        if unknown := settings.keys() - SLICE_SETTINGS:
            choices = ", ".join(SLICE_SETTINGS)
            raise TypeError(f"A picture of slices has no setting '{min(unknown)}'. There are: {choices}.")
        picture = settings.get("picture") or (None if is_film(path) else "diagram")
        return cls.of(path, {**settings, "picture": picture})

    def method_for(self, asked: Method | None, *, has_partition: bool) -> Method | None:
        """The method to run first, if any. A film needs a run, even of a graph with a stored partition."""
        if not is_film(self.path) or (asked is None and has_partition):
            return asked
        if asked is not None and not asked.records_moves:
            raise CoterieError(f"{_ONLY_RUNS}. Choose one of them, or write a .png, .svg or .pdf figure.")
        return asked or LOUVAIN

    def export(self, snapshot: Snapshot) -> Job[tuple[str, ...]]:
        """The job returns what the user should know about the file."""
        return self._written(self._styled(snapshot))

    def record(self, snapshot: Snapshot) -> Job[Recorded]:
        """The figure's shapes, in place of its file."""
        snapshot = yield from self._turned(self._styled(snapshot))
        subject = subject_of(snapshot, self.theme)
        sheet = yield from sheet_of(snapshot, subject, self.paper, self.theme, self.options)
        return (yield from recording_of(sheet))

    def _styled(self, snapshot: Snapshot) -> Snapshot:
        state = snapshot.state
        if self.label_column is not None:
            state = with_label_column(state, self.label_column)
        for nodes, shown in ((self.show_labels, True), (self.hide_labels, False)):
            state = with_node_labels(state, ids_of(state.whole, nodes), shown=shown)
        state = replace(state, appearance=replace(state.appearance, **self.appearance))
        for cue, name in self.cues.items():
            state = encoded_by(state, cue, name)
        if "shape" in self.cues:
            _check_shapes(state)
        if self.options.picture in SLICE_PICTURES and state.graph.slices is None:
            raise CoterieError(f"The picture '{self.options.picture}' is of slices, which track draws.")
        if is_film(self.path) and state.history.end == 0 and state.graph.slices is None:
            raise CoterieError(
                f"{_ONLY_RUNS}, and this partition has none. Name a method instead of a partition."
            )
        return replace(snapshot, state=state)

    def _turned(self, snapshot: Snapshot) -> Job[Snapshot]:
        if self.turn or self.flip:
            return turned((yield from laid_out(snapshot)), self.turn, self.flip)
        return snapshot

    def _written(self, snapshot: Snapshot) -> Job[tuple[str, ...]]:
        snapshot = yield from self._turned(snapshot)
        if _is_page(self.path):
            options = PageOptions(self._ticked(snapshot.state), self.replay)
            page = page_of(page_subject(snapshot, self.theme, options), self.options, options)
            return (yield from export_page(page, self.path))
        if snapshot.state.graph.slices is not None:
            speed = (self.filming or FilmOptions()).speed
            yield from export_slices(snapshot, self.path, self.paper, self.theme, self.options, speed)
        elif is_film(self.path):
            yield from film.export_run(snapshot, self.path, self.paper, self.theme, self.filming)
        else:
            yield from export_snapshot(snapshot, self.path, self.paper, self.theme, self.options)
        return ()

    def _ticked(self, state: State) -> tuple[str, ...] | None:
        if self.attributes is None:
            return None
        ticked = attributes_named(state, self.attributes)
        for cue, name in drawn_attributes(state).items():
            if cue in self.cues and name not in ticked:
                raise CoterieError(f"The nodes’ {cue} would show '{name}'. Add it to the page’s attributes.")
        return ticked


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def _check_page(given: Mapping[str, Any]) -> None:
    if given.get("picture", "map") != "map":
        raise CoterieError("A web page shows the map. Write the matrix as a .png, .svg or .pdf figure.")
    if given.keys() & {"width", "height"} or given.get("transparent"):
        raise CoterieError("A web page fills its reader’s window, so it has no size and is not transparent.")


def _names(given: str | Iterable[object]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def _palette(given: str | Iterable[Any]) -> str:
    """A single word is a palette's name."""
    is_name = isinstance(given, str) and given.isalpha()
    return str(given) if is_name else colour_list(given)


def _check_shapes(state: State) -> None:
    source = state.appearance.shape_by
    if source != "uniform" and NodeShapes.of(state.graph, state.scoring) is not None:
        raise CoterieError(
            "The shapes show this graph's two modes. Colour the nodes instead, or switch those off."
        )
    if source == "community" and state.graph.node_count > (most := MOST_NODES_WITH_COMMUNITY_SHAPES):
        raise CoterieError(f"Communities have shapes only in a graph of up to {most} nodes.")

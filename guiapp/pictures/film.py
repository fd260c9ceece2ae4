"""A partition's timeline as a film: what its frames show."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QPainter

from guiapp.detection.trace import Level
from guiapp.drawing.heading import usual_title
from guiapp.drawing.lettering import Lettering
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import brief_equation
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.drawing.viewport import Viewport
from guiapp.graph.quotient import QuotientGraph
from guiapp.model.beats import BeatOrder, Phase
from guiapp.model.state import Snapshot, State
from guiapp.pictures.collapsed_view import CollapsedView, between, collapse
from guiapp.pictures.figures import caption_notes, scene_of
from guiapp.pictures.film_curve import FilmCurve
from guiapp.pictures.film_frame import FrameLayout, frame_pixels
from guiapp.pictures.film_plan import FilmOptions, Still, plan_film, visit_at
from guiapp.pictures.film_writer import Shot, check_film, write_film
from guiapp.pictures.visit_highlight import VisitHighlight
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job

DEFAULT_WIDTH = "900px"


def export_run(
    snapshot: Snapshot,
    path: Path,
    paper: Paper,
    theme: Theme = LIGHT,
    options: FilmOptions | None = None,
    *,
    sizes: Sizes | None = None,
) -> Job[None]:
    options, pixels = options or FilmOptions(), frame_pixels(paper)
    check_film(path.suffix.lower(), pixels)
    stills = yield from plan_film(snapshot.state, options)
    renderer = _FilmRenderer(snapshot.state, (yield from scene_of(snapshot, theme, sizes)), pixels, options)
    yield from write_film(
        [Shot(partial(renderer.render, each), each.frames) for each in stills], pixels, path
    )


class _FilmRenderer:
    def __init__(self, state: State, scene: Scene, pixels: tuple[int, int], options: FilmOptions) -> None:
        self._state, self._scene, self._pixels = state, scene, pixels
        self._asks = options.step_by is not None and BeatOrder(state.history, options.step_by).tells_moves
        self._shows_visits = self._asks or (options.step_by is None and state.history.is_narrated)
        self._levels: dict[Level | None, CollapsedView | None] = {None: None}
        self._curve = FilmCurve(state.history, state.objective)

    def render(self, still: Still) -> Job[Image.Image]:
        state, (position, phase) = self._state, still.beat
        partition, visit = visit_at(state, still.beat)
        found = state.history.moment_at(position)
        scene = replace(
            self._scene,
            partition=partition,
            styles=state.styles_at(position),
            pieces=None if found is None else found[0].timeline.pieces(found[1]),
        )
        before, after = (
            (yield from self._collapsed(still.previous)),
            (yield from self._collapsed(still.level)),
        )
        if still.share < 1:
            scene = between(scene, before, after, still.share)
        elif after is not None:
            scene = after.scene(scene)

        def highlight(painter: QPainter, viewport: Viewport, lettering: Lettering) -> None:
            if visit is not None and self._shows_visits and still.share == 1:
                nodes = visit.move_gains.nodes
                shown = nodes if after is None else after.holding(nodes)
                VisitHighlight(visit, scene, viewport, shown, lettering).paint(painter)

        value = state.objective.score(partition)
        known_until = (
            position + (phase is Phase.QUESTION) if self._asks and phase is not Phase.RESULT else None
        )
        curve = partial(self._curve.paint, position=position, value=value, known_until=known_until)
        score = brief_equation(state.objective, value)
        image = yield from self._layout.paint(scene, score, still.narration, curve, highlight)
        return Image.frombytes("RGB", self._pixels, bytes(image.constBits()), "raw", "RGBX")

    @cached_property
    def _layout(self) -> FrameLayout:
        state, history, method = self._state, self._state.history, self._state.history.method
        # "Best" and "Exact" are names for buttons, and would read as claims.
        is_plain = history.is_renamed or method is None or method.records_moves
        title = " · ".join(filter(None, [usual_title(state.graph.title), history.name if is_plain else ""]))
        notes = " · ".join([*state.objective.describe(), *caption_notes(state)])
        return FrameLayout(self._pixels, one_line(title, 200), one_line(notes, 500), self._scene)

    def _collapsed(self, level: Level | None) -> Job[CollapsedView | None]:
        if level is not None and level not in self._levels:
            groups = QuotientGraph.of(self._state.network, level.aggregate_of_node, self._scene.sizes.ranking)
            self._levels[level] = yield from collapse(groups, self._scene.positions, self._scene.sizes)
        return self._levels[level]

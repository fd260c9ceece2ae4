"""The node that a run is visiting, highlighted, with a badge for each community that it considers."""

from PySide6.QtGui import QPainter

from guiapp.drawing import overlay
from guiapp.drawing.lettering import Lettering
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.model.visit import Visit
from guiapp.pictures.badges import Badges
from guiapp.runtime.arrays import Int64s

_MOST_BADGES = 6


class VisitHighlight:
    def __init__(
        self, visit: Visit, scene: Scene, viewport: Viewport, shown: Int64s, lettering: Lettering
    ) -> None:
        self.visit, self._shown, self.lettering = visit, shown, lettering
        self.badges = Badges(visit.move_gains, scene, viewport, lettering, shown, asks=visit.is_question)
        # Of too many options the best are offered, so that a question's badges include its answer.
        chosen = visit.source if visit.target is None else visit.target
        self.badges.show(
            visit.in_neutral_order({visit.source, chosen, *visit.move_gains.linked[:_MOST_BADGES]})
        )

    def paint(self, painter: QPainter) -> None:
        scene, viewport = self.badges.scene, self.badges.viewport
        with overlay.behind_labels(painter, viewport, self.lettering):
            overlay.paint_visited(painter, scene, viewport, self._shown, self.lettering)
            self.badges.paint(painter, self.visit.target)

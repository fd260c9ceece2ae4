"""The node that a run has just visited, highlighted, with the gain for each community that it considered."""

from PySide6.QtGui import QPainter

from guiapp.drawing.lettering import Lettering
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.model.visit import Visit
from guiapp.runtime.arrays import Int64s
from guiapp.ui.canvas import overlay
from guiapp.ui.canvas.badges import Badges

_MOST_BADGES = 8


class VisitHighlight:
    def __init__(self, visit: Visit, scene: Scene, viewport: Viewport, shown: Int64s) -> None:
        self.visit, self._shown = visit, shown
        self.badges = Badges(visit.move_gains, scene, viewport, around=shown, asks=visit.is_question)
        first = [] if visit.target is None else [visit.target]
        self.badges.show([*first, visit.source, *visit.options[:_MOST_BADGES]])

    def paint(self, painter: QPainter, lettering: Lettering) -> None:
        overlay.paint_visited(painter, self.badges.scene, self.badges.viewport, self._shown, lettering)
        self.badges.paint(painter, self.visit.target)

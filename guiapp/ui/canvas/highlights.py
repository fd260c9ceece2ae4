"""What stands out between gestures: the node under the pointer, a pair from Explain, or a run's visit."""

from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from guiapp.drawing import overlay
from guiapp.drawing.lettering import Lettering
from guiapp.pictures.visit_highlight import VisitHighlight
from guiapp.ui.canvas.drawing_sheet import paint_handle
from guiapp.ui.canvas.easing import Easing
from guiapp.ui.canvas.frames import Frame
from guiapp.ui.canvas.gestures import GestureContext


class Highlights:
    def __init__(self, canvas: QWidget, context: GestureContext) -> None:
        self._context, self._camera, self._picture = context, context.camera, context.picture
        workspace = context.workspace
        self._document, self._views, self._drawing = workspace.document, workspace.views, workspace.drawing
        self._visits, self._pair_highlight = workspace.visits, workspace.pair_highlight
        self._visit_highlight: VisitHighlight | None = None
        self._hover: overlay.Hover | None = None
        self._hover_frame: Frame | None = None
        self.hover_easing = Easing(canvas, canvas.update)
        self._visits.changed.connect(canvas.update)
        self._pair_highlight.changed.connect(canvas.update)

    @property
    def visit(self) -> VisitHighlight | None:
        """On the node that the run has just visited, once the picture has caught up."""
        visit, frame, view = self._visits.current, self._picture.frames.latest, self._camera.viewport
        scene = self._picture.scene
        if (
            visit is None
            or frame is None
            or self._picture.collapsing.is_running
            or frame.request.scene is not scene
        ):
            return None
        old = self._visit_highlight
        if (
            old is None
            or old.visit is not visit
            or old.lettering is not frame.lettering
            or old.badges.scene is not scene
            or old.badges.viewport != view
        ):
            shown = self._views.holding(visit.move_gains.nodes)
            self._visit_highlight = (
                VisitHighlight(visit, scene, view, shown, frame.lettering) if len(shown) else None
            )
        return self._visit_highlight

    def paint(self, painter: QPainter, hovered: int | None) -> None:
        picture, viewport = self._picture, self._camera.viewport
        if hovered is None:
            self._hover = self._hover_frame = None
        if hovered is not None and self._drawing.is_on:
            paint_handle(painter, self._context, hovered)
        elif hovered is not None and not self._document.is_guided:
            self._paint_hover(painter, hovered)
        elif (pair := self._pair_highlight.pair) is not None and not picture.collapsing.is_running:
            first, second = map(self._document.on_show.in_whole, (pair.first, pair.second))
            ends = self._views.holding(first), self._views.holding(second)
            overlay.paint_pair(
                painter, picture.scene, viewport, ends, picture.lettering, is_loose=pair.is_loose
            )
        elif (visit := self.visit) is not None:
            visit.paint(painter)

    def _paint_hover(self, painter: QPainter, node: int) -> None:
        """Its labels are placed once, though it is painted many times as it eases in."""
        scene, viewport, frame = self._picture.scene, self._camera.viewport, self._picture.lettered_frame
        hover = self._hover
        if not (
            hover
            and hover.scene is scene
            and (hover.viewport, hover.node, self._hover_frame) == (viewport, node, frame)
        ):
            # While the image is behind, its labels cannot be taken out, so none is added.
            under = (Lettering(is_inside=True), QImage()) if frame is None else (frame.lettering, frame.bare)
            hover = overlay.Hover(scene, viewport, node, *under)
            self._hover, self._hover_frame = hover, frame
        hover.paint(painter, self.hover_easing.share)

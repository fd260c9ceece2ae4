"""Which node, label or region lies at a pixel of the canvas."""

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.labels import Label
from guiapp.graph.graph import no_nodes
from guiapp.runtime.arrays import Int64s
from guiapp.ui.canvas.gestures import GestureContext

DRAWING_SLACK = 8
"""A hurried click must not become a pan, nor put a node on the rim of another."""
_LARGEST_SPECK = 3.0


class HitTest:
    def __init__(self, context: GestureContext) -> None:
        workspace, self._camera, self._picture = context.workspace, context.camera, context.picture
        self._document, self._views, self._drawing = workspace.document, workspace.views, workspace.drawing

    def node_at(self, pixel: QPointF) -> int | None:
        """An index into the picture's nodes, which may stand for groups."""
        if self._picture.is_blank or self._picture.collapsing.is_running:
            return None
        scene, viewport = self._picture.scene, self._camera.viewport
        if self.label_at(pixel) is None:
            return (
                scene.node_at(viewport, pixel, DRAWING_SLACK)
                if self._drawing.is_on
                else scene.node_at(viewport, pixel)
            )
        # A name in a crowd lies on specks, which would leave nowhere to take hold of it.
        node = scene.node_at(viewport, pixel, slack=0.0)
        is_speck = node is not None and scene.sizes.radii(viewport, np.array([node]))[0] < _LARGEST_SPECK
        return None if is_speck else node

    def label_at(self, pixel: QPointF) -> Label | None:
        frame = self._picture.lettered_frame
        return None if frame is None else frame.lettering.at(pixel)

    def movable_label_at(self, pixel: QPointF) -> Label | None:
        return self.label_at(pixel) if self._picture.scene.group_label is None else None

    def labelled_at(self, pixel: QPointF) -> Int64s:
        """The node, or the members of the community, whose label is there."""
        if (label := self.label_at(pixel)) is None:
            return no_nodes()
        if label.community is not None:
            return self._document.partition.members(label.community)
        return self._views.members(np.array([label.node]))

    def nodes_at(self, pixel: QPointF) -> Int64s | None:
        shown = self.node_at(pixel)
        return None if shown is None else self._views.members(np.array([shown]))

    def region_at(self, pixel: QPointF) -> int | None:
        frame = self._picture.frame()
        return (
            None if frame is None else frame.request.scene.regions.at(self._camera.viewport.to_layout(pixel))
        )

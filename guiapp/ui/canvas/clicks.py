"""What a click, a double click and a right click on the canvas select."""

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.runtime.arrays import Int64s
from guiapp.ui.canvas.drawing_sheet import add_node
from guiapp.ui.canvas.edge_pointer import EdgePointer
from guiapp.ui.canvas.gestures import GestureContext
from guiapp.ui.canvas.hit_test import HitTest


class Clicks:
    def __init__(self, context: GestureContext, hits: HitTest, edges: EdgePointer) -> None:
        self._context, self._hits, self._edges = context, hits, edges
        workspace = context.workspace
        self._document, self._views, self._drawing = workspace.document, workspace.views, workspace.drawing
        self._selected_edges = workspace.edges

    def click(self, pixel: QPointF, node: Int64s | None, *, adds: bool) -> None:
        clicked = self._hits.labelled_at(pixel) if node is None else node
        # A Ctrl-click that misses a node must not lose those that are selected.
        may_be_edge = len(clicked) == 0 and not (adds and len(self._document.selection))
        edge = self._edges.at(pixel) if may_be_edge else None
        self._edges.click(edge, adds=adds)
        self._document.select(np.setxor1d(self._document.selection, clicked) if adds else clicked)
        if self._drawing.is_on and may_be_edge and edge is None and not adds:
            add_node(self._context, pixel, self._hits.region_at(pixel))

    def double_click(self, pixel: QPointF, *, is_plain: bool) -> bool:
        """Asks for an edge's weight, or selects a region's community. False if it is just one more press."""
        hits = self._hits
        if self._views.shows_communities and (members := hits.nodes_at(pixel)) is not None:
            self._views.show_only(members, alone=True)
            return True
        if not is_plain or hits.node_at(pixel) is not None or hits.label_at(pixel) is not None:
            return False
        if (edge := self._edges.at(pixel)) is not None:
            self._edges.click(edge, adds=False)
            self._edges.reweight()
        elif not self._drawing.is_on:  # a large graph does not show the first click's node yet
            if (community := hits.region_at(pixel)) is None:
                return False
            self._document.select(self._document.partition.members(community))
        return True

    def select_for_menu(self, pixel: QPointF) -> None:
        document, selected_edges = self._document, self._selected_edges.selection
        if (node := self._hits.nodes_at(pixel)) is not None:
            if node[0] not in document.selection:
                document.select(node)
        elif len(labelled := self._hits.labelled_at(pixel)):
            document.select(labelled)
        elif len(document.selection):
            return
        elif (edge := self._edges.at(pixel)) is not None:
            if edge[0] not in selected_edges:
                self._edges.click(edge, adds=False)
        elif len(selected_edges) == 0 and (region := self._hits.region_at(pixel)) is not None:
            document.select(document.partition.members(region))

"""Edges on the canvas: the one under the pointer, the selected ones, and typing their weight."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRect, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import finish
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.picture import Picture
lazy from guiapp.drawing.edge_picking import courses, edge_at
lazy from guiapp.graph.editing.row_places import rows_between
lazy from guiapp.model.chosen_edges import ChosenEdges
lazy from guiapp.model.typed_values import as_typed, typed_weight
lazy from guiapp.ui.canvas.edge_marks import paint_courses, paint_tag
lazy from guiapp.ui.in_place import InPlaceEditor

_REST_MILLISECONDS, _MOST_PAINTED, _MOST_ATTRIBUTES, _SAME_SPOT = 120, 300, 6, 3
type _Ends = tuple[int, int] | None


class EdgePointer(QObject):
    """In a large graph an edge is looked for only once the pointer rests, and on a worker."""

    def __init__(self, canvas: QWidget, workspace: Workspace, picture: Picture) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace, self._picture = canvas, workspace, picture
        self._document, self._edges, self._camera = (
            workspace.document.on_show,
            workspace.edges,
            picture.camera,
        )
        self.hovered: Int64s | None = None
        """Rows of the graph."""
        self._pointer = QPointF()
        self._resting = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._resting.timeout.connect(self._look)
        self._search: LatestJob[_Ends] = LatestJob(self, self._found, workspace.jobs.failed.emit)
        self._edges.selection_changed.connect(canvas.update)
        workspace.playback.changed.connect(self._follow_playback)
        document = self._document
        for signal in (
            document.state_changed,
            document.positions_changed,
            workspace.views.changed,
            self._camera.changed,
        ):
            signal.connect(self.leave)

    @cached_property
    def editor(self) -> InPlaceEditor:
        editor = InPlaceEditor(self._canvas, "Weight")
        for signal in (
            self._workspace.document.about_to_restore,
            self._edges.selection_changed,
            self._camera.changed,
        ):
            signal.connect(editor.dismiss)
        return editor

    def hover(self, pixel: QPointF) -> None:
        if self._is_quick:
            self._pointer = pixel
            self._show(self.at(pixel))
        elif self.hovered is None or (pixel - self._pointer).manhattanLength() > _SAME_SPOT:
            self.leave()
            self._pointer = pixel
            self._resting.start()

    def leave(self) -> None:
        self._resting.stop()
        self._search.cancel()
        self._show(None)

    def at(self, pixel: QPointF) -> Int64s | None:
        """In a large graph, only an edge that has been pointed out already."""
        if not self._is_quick:
            return self.hovered if (pixel - self._pointer).manhattanLength() <= _SAME_SPOT else None
        if not self._shows_edges:
            return None
        return self._rows(finish(edge_at(self._picture.scene, self._camera.viewport, pixel)))

    def click(self, rows: Int64s | None, *, adds: bool) -> None:
        selection = self._edges.selection
        if rows is not None and adds:
            self._edges.select(
                (np.setdiff1d if np.isin(rows, selection).all() else np.append)(selection, rows)
            )
        elif rows is not None:
            self._edges.select(rows)
        elif not adds:
            self._edges.clear()

    def reweight(self) -> None:
        """Asks for the weight of the selected edges, on the first of them."""
        chosen, edits = self._edges.chosen, self._workspace.edits
        if chosen is None or not edits.is_allowed:
            return
        self.leave()
        times = self._camera.magnification
        line, room = self._canvas.fontMetrics().height(), self._canvas.rect()
        area, middle = QRect(0, 0, 5 * line, 7 * line // 4), room.center()
        if len(ends := self._shown_ends(chosen.rows[:1])):
            (course,) = courses(self._picture.scene, self._camera.viewport, ends)
            point = times * (course[len(course) // 2] + course[(len(course) - 1) // 2]) / 2
            margin = np.array([area.width(), area.height()])
            middle = QPointF(*np.clip(point, margin, (room.width(), room.height()) - margin)).toPoint()
        area.moveCenter(middle)
        weights = chosen.weights
        text = as_typed(float(weights[0])) if (weights == weights[0]).all() else ""
        self.editor.open(area, text, lambda typed: edits.make(chosen.reweighting(typed_weight(typed))))

    def paint(self, painter: QPainter) -> None:
        theme, selection = self._picture.look.theme, self._edges.selection
        if self.hovered is not None:
            self._paint(painter, self.hovered[:1], theme.text, halo=False)
        if len(selection):
            self._paint(painter, selection[:: -(-len(selection) // _MOST_PAINTED)], theme.accent, halo=True)

    def paint_tag(self, painter: QPainter) -> None:
        if self.hovered is not None:
            edge = ChosenEdges(self._document.state, self.hovered)
            lines = [edge.title, edge.weight_text, *edge.attribute_lines()[:_MOST_ATTRIBUTES]]
            paint_tag(painter, self._camera.viewport.rect, self._pointer, lines, self._picture.look.theme)

    @property
    def _is_quick(self) -> bool:
        graph = self._picture.scene.graph
        return policy.is_quick(graph.edge_count + graph.node_count, Cost.TEXT)

    @property
    def _shows_edges(self) -> bool:
        """An edge between groups stands for many, and one of a stale view may be gone."""
        picture, views = self._picture, self._workspace.views
        part = views.part
        is_stale = part is not None and part.source is not self._document.state.network
        return not (
            picture.is_blank or picture.collapsing.is_running or is_stale or views.active_view is not part
        )

    def _follow_playback(self) -> None:
        """A run marks edges of its own."""
        if self._workspace.playback.is_playing:
            self._edges.clear()

    def _look(self) -> None:
        if self._shows_edges:
            self._search.ask(edge_at(self._picture.scene, self._camera.viewport, self._pointer))

    def _found(self, ends: _Ends) -> None:
        self._show(self._rows(ends))

    def _rows(self, ends: _Ends) -> Int64s | None:
        """Of two opposite arcs, the one whose head is nearer."""
        if ends is None:
            return None
        source, target = (
            int(self._document.among(self._workspace.views.members(np.array([end])))[0]) for end in ends
        )
        rows, directed = self._document.graph.rows, self._document.state.network.directed
        found = rows_between(rows, source, target, directed=directed)
        return found if len(found) else rows_between(rows, target, source, directed=directed)

    def _show(self, rows: Int64s | None) -> None:
        if rows is not None or self.hovered is not None:
            self.hovered = rows
            self._canvas.update()

    def _shown_ends(self, rows: Int64s) -> Int64s:
        """As indices into the picture's nodes. Edges that it lacks are left out."""
        graph, part = self._document.graph, self._workspace.views.part
        ends = graph.rows.ends[rows[: None if self._shows_edges else 0]].astype(np.int64)
        if part is not None:
            ends = Remapping(part.nodes, graph.node_count).inverse.old_of_new[ends]
        shown: Int64s = ends[(ends != ABSENT).all(axis=1)]
        return shown

    def _paint(self, painter: QPainter, rows: Int64s, colour: int, *, halo: bool) -> None:
        ends, state = self._shown_ends(rows), self._document.state
        is_arc = state.network.directed and bool(state.graph.rows.one_way[rows].all())
        lines = courses(self._picture.scene, self._camera.viewport, ends)
        paint_courses(painter, lines, colour, heads=(is_arc & (ends[:, 0] != ends[:, 1])).tolist(), halo=halo)

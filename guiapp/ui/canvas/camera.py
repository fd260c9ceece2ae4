"""Panning, zooming and fitting."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, Signal

from guiapp.drawing.viewport import Viewport
from guiapp.graph.remapping import ABSENT
from guiapp.runtime.arrays import Float64s
from guiapp.session.document import Document
from guiapp.session.view_controller import ViewController
from guiapp.ui.canvas.easing import Easing

_MARGIN = 30
_FARTHEST, _NEAREST = 0.15, 5000.0


class Camera(QObject):
    changed = Signal()

    def __init__(self, document: Document, views: ViewController, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._views = document, views
        self._from = self._to = Viewport(640, 480)
        self._easing = Easing(self, self.changed.emit)
        self._extent, self._view = document.sizes.extent, self._kind_of_view
        self.magnification = 1.0
        """The widget's pixels for each of the viewport's. It enlarges nodes, edges and text alike."""
        self.follows = True
        """Keeps the whole graph in view, until the user takes over."""
        self._holds = False
        document.nodes_changed.connect(self._follow_nodes)
        document.positions_changed.connect(self._follow_layout)
        views.changed.connect(self._follow_view)

    @property
    def viewport(self) -> Viewport:
        return self._from.towards(self._to, self._easing.share)

    def restore(self, viewport: Viewport, *, follows: bool) -> None:
        self.follows = follows
        self._move_to(
            self._fitted() if follows else replace(viewport, width=self._to.width, height=self._to.height),
            ease=False,
        )

    def hold(self) -> None:
        """For drawing: a view that followed the graph stays put, until a smaller canvas would hide a node."""
        self._holds, self.follows = self._holds or self.follows, False

    def follow(self) -> None:
        self.follows = True
        self._move_to(self._fitted(), ease=False)

    def fit(self) -> None:
        self.follows = True
        self._move_to(self._fitted(), ease=True)

    def resize(self, width: int, height: int, magnification: float) -> None:
        scale, self.magnification = self._to.scale * self.magnification / magnification, magnification
        width, height = (max(math.ceil(each / magnification), 1) for each in (width, height))
        self._to = replace(self._to, width=width, height=height, scale=scale)
        self.follows |= self._holds and self._hides(self._views.positions, _MARGIN / self.magnification**2)
        self._move_to(self._fitted() if self.follows else self._to, ease=False)

    def pan(self, pixels: QPointF) -> None:
        self.follows = self._holds = False
        self._move_to(self.viewport.panned(pixels), ease=False)

    def zoom(self, factor: float, anchor: QPointF | None = None, *, ease: bool = True) -> None:
        self.follows = self._holds = False
        now = self._views.frame[0].zoom(self._to)
        factor = min(max(factor, min(_FARTHEST / now, 1)), max(_NEAREST / now, 1))
        self._move_to(
            self._to.zoomed(factor, self._to.rect.center() if anchor is None else anchor), ease=ease
        )

    def fly_to(self, node: int) -> None:
        """Centre a node, close enough that it stands apart from its neighbours."""
        self.follows = self._holds = False
        ((x, y),) = self._views.positions[self._views.holding(np.array([node]))].tolist()
        self._move_to(replace(self._to, x=x, y=y, scale=max(self._to.scale, self._close_scale)), ease=True)

    def close_in(self, anchor: QPointF) -> None:
        """Zoom about a point, if the nodes do not yet stand apart."""
        if self._close_scale > (view := self.viewport).scale:
            self.follows = self._holds = False
            self._move_to(view.zoomed(self._close_scale / view.scale, anchor), ease=True)

    @property
    def _close_scale(self) -> float:
        return 6 / self._views.frame[0].unit

    @property
    def _kind_of_view(self) -> tuple[object, ...]:
        views = self._views
        return views.part and (views.part.sizes.extent if views.part.is_alone else views.part.nodes), (
            self._document.slice_index if views.shows_communities and views.collapsed else None
        )

    def _fitted(self) -> Viewport:
        sizes, positions = self._views.frame
        return self._to.fitted(sizes.framing(positions), _MARGIN / self.magnification**2)

    def _follow_nodes(self) -> None:
        """An edit leaves the view alone, unless a view that held every node cannot show a new one."""
        carried, before, self._view = self._document.carried, self._view, self._kind_of_view
        if carried is None or (before[0] is None) != (self._view[0] is None):
            self.follow()
        elif (
            (self.follows or self._holds)
            and self._views.active_view is None
            and self._hides(self._document.positions[carried.old_of_new == ABSENT])
        ):
            self.fit()

    def _hides(self, positions: Float64s, margin: float = 0.0) -> bool:
        pixels = self._to.to_pixels(positions)
        return bool(
            ((pixels < margin) | (pixels > (self._to.width - margin, self._to.height - margin))).any()
        )

    def _follow_layout(self) -> None:
        # Only a layout measures a new extent. Moving a node by hand must not shift the view.
        extent, self._extent = self._extent, self._document.sizes.extent
        if (self.follows or self._holds) and extent is not self._extent:
            self.follow()

    def _follow_view(self) -> None:
        before, self._view = self._view, self._kind_of_view
        if before[0] is not self._view[0]:
            self.follow()
        elif before != self._view:
            self.fit()

    def _move_to(self, viewport: Viewport, *, ease: bool) -> None:
        self._from, self._to = self.viewport, viewport
        self._easing.stop()
        if ease:
            self._easing.start()
        self.changed.emit()

"""Panning, zooming and fitting."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, Signal

from guiapp.document.document import Document
from guiapp.drawing.viewport import Viewport
from guiapp.ui.canvas.easing import Easing

_MARGIN = 30
_FARTHEST, _NEAREST = 0.15, 5000.0


class Camera(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._from = self._to = Viewport(640, 480)
        self._easing = Easing(self, self.changed.emit)
        self._sizes = document.sizes
        self.follows = True
        """Keeps the whole graph in view, until the user takes over."""
        document.opened.connect(self.follow)
        document.positions_changed.connect(self._follow_layout)

    @property
    def viewport(self) -> Viewport:
        return self._from.towards(self._to, self._easing.share)

    def follow(self) -> None:
        self.follows = True
        self._go(self._fitted(), ease=False)

    def fit(self) -> None:
        self.follows = True
        self._go(self._fitted(), ease=True)

    def resize(self, width: int, height: int) -> None:
        self._to = replace(self._to, width=max(width, 1), height=max(height, 1))
        self._go(self._fitted() if self.follows else self._to, ease=False)

    def pan(self, pixels: QPointF) -> None:
        self.follows = False
        self._go(self.viewport.panned(pixels), ease=False)

    def zoom(self, factor: float, anchor: QPointF | None = None, *, ease: bool = True) -> None:
        self.follows = False
        now = self._document.sizes.zoom(self._to)
        factor = min(max(factor, min(_FARTHEST / now, 1)), max(_NEAREST / now, 1))
        self._go(self._to.zoomed(factor, self._to.rect.center() if anchor is None else anchor), ease=ease)

    def fly_to(self, node: int) -> None:
        """Centre a node, close enough that it stands apart from its neighbours."""
        self.follows = False
        x, y = self._document.positions[node].tolist()
        self._go(
            replace(self._to, x=x, y=y, scale=max(self._to.scale, 6 / self._document.sizes.unit)), ease=True
        )

    def _fitted(self) -> Viewport:
        return self._to.fitted(self._document.sizes.framing(self._document.positions), _MARGIN)

    def _follow_layout(self) -> None:
        # Only a layout brings new sizes. Moving a node by hand must not shift the view.
        sizes, self._sizes = self._sizes, self._document.sizes
        if self.follows and sizes is not self._sizes:
            self.follow()

    def _go(self, viewport: Viewport, *, ease: bool) -> None:
        self._from, self._to = self.viewport, viewport
        self._easing.stop()
        if ease:
            self._easing.start()
        self.changed.emit()

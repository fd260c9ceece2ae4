"""Turning scenes into images: at once for a small graph, and on a worker for a large one."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from guiapp.drawing.lettering import Lettering
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import Graph
from guiapp.runtime.work import Job, finish
from guiapp.session.job_runner import JobRunner

_DRAFT, _FINAL = "draft", "final"
# Among so many nodes in view, nobody can see whether a few, with so small a share of the edges, are drawn.
_THRONG, _FEW_NODES, _FEW_EDGES = 20_000, 40, 0.001
_KEPT_BY_LIFTING = "partition", "positions", "theme", "appearance", "colouring", "shaping", "firmness"


@dataclass(frozen=True)
class FrameRequest:
    scene: Scene
    viewport: Viewport
    pixel_ratio: float
    is_passing: bool = False
    """Another will soon follow, so a draft is enough."""


@dataclass(frozen=True, eq=False)
class Frame:
    request: FrameRequest
    image: QImage
    is_complete: bool
    lettering: Lettering
    bare: QImage
    """The image without its labels."""

    def paint(self, painter: QPainter, viewport: Viewport, *, bare: bool = False) -> None:
        """In another view the image is stretched, which stands in until a new one is ready."""
        own, image = self.request.viewport, self.bare if bare else self.image
        if own == viewport:
            painter.drawImage(0, 0, image)
            return
        middle = viewport.rect.center()
        zoom = viewport.scale / own.scale
        area = QRectF(0, 0, own.width * zoom, own.height * zoom)
        area.moveCenter(middle)
        area.translate((own.x - viewport.x) * viewport.scale, (viewport.y - own.y) * viewport.scale)
        painter.drawImage(area, image)

    def will_do_for(self, wanted: FrameRequest) -> bool:
        """Lifting a speck is not worth a new image, whose making would slow the start of the drag."""
        old, new, view = self.request.scene, wanted.scene, wanted.viewport
        if not (
            0 < len(new.dragged) <= _FEW_NODES
            and len(old.selected) <= _FEW_NODES
            and replace(self.request, scene=new) == wanted
            and all(getattr(old, name) is getattr(new, name) for name in _KEPT_BY_LIFTING)
            and np.array_equal(old.styles.greys, new.styles.greys)
            and new.graph.degrees[new.dragged].sum() <= _FEW_EDGES * new.graph.edge_count
        ):
            return False
        every = 1 + len(new.positions) // _THRONG
        points = view.to_pixels(new.positions[::every])
        return every * int(((points > 0) & (points < (view.width, view.height))).all(axis=1).sum()) > _THRONG


def is_small(graph: Graph) -> bool:
    """Whether a whole picture takes only a few milliseconds."""
    return graph.node_count <= 150 and graph.edge_count <= 400


class FrameRenderer(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = JobRunner(self)
        self.latest: Frame | None = None
        self._wanted: FrameRequest | None = None
        self._spared: FrameRequest | None = None

    @property
    def is_current(self) -> bool:
        return self.latest is not None and self.latest.request == self._wanted and self.latest.is_complete

    @property
    def is_drafting(self) -> bool:
        return _DRAFT in self.jobs.running

    def request(self, wanted: FrameRequest) -> None:
        if wanted in (self._wanted, self._spared):
            return
        if self.latest is not None and self.is_current and self.latest.will_do_for(wanted):
            self._spared = wanted
            return
        self._wanted, self._spared = wanted, None
        if is_small(wanted.scene.graph):
            self.jobs.cancel_all()
            self.latest = finish(render(wanted, draft=False))
        elif not self.is_drafting:
            # A draft is left to finish, or a steady stream of requests would never show anything.
            self._start(wanted, _DRAFT)

    def adopt(self, frame: Frame) -> None:
        """A complete one that was drawn ahead."""
        self.clear()
        self.latest, self._wanted = frame, frame.request
        self.arrived.emit()

    def clear(self) -> None:
        self.jobs.cancel_all()
        self.latest = self._wanted = self._spared = None

    def _start(self, request: FrameRequest, quality: str) -> None:
        self.jobs.cancel(_FINAL)
        self.jobs.start(quality, render(request, draft=quality == _DRAFT), self._receive)

    def _receive(self, frame: Frame) -> None:
        self.latest = frame
        if self._wanted is not None and frame.request != self._wanted:
            self._start(self._wanted, _DRAFT)
        elif not (frame.is_complete or frame.request.is_passing):
            self._start(frame.request, _FINAL)
        self.arrived.emit()


def render(request: FrameRequest, *, draft: bool) -> Job[Frame]:
    view, ratio = request.viewport, request.pixel_ratio
    image = QImage(math.ceil(view.width * ratio), math.ceil(view.height * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(qcolour(request.scene.theme.canvas))
    lettering, bare = Lettering(), image

    def keep(placed: Lettering) -> None:
        nonlocal lettering, bare
        lettering, bare = placed, image.copy() if placed.labels else image

    with QPainter(image) as painter:
        is_complete = yield from paint_scene(painter, request.scene, view, Medium(ratio, draft=draft), keep)
    return Frame(request, image, is_complete, lettering, bare)

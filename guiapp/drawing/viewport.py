"""The camera: which part of the layout fills a rectangle of logical pixels. In the layout, y points up."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from guiapp.runtime.arrays import Float64s


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Float64s) -> Bounds:
        if len(points) == 0:
            return cls(0.0, 0.0, 0.0, 0.0)
        xs, ys = points.T
        return cls(float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def longer_side(self) -> float:
        return max(self.width, self.height) or 1.0

    def grown(self, margin: float) -> Bounds:
        return Bounds(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


@dataclass(frozen=True)
class Viewport:
    width: float
    height: float
    x: float = 0.0
    y: float = 0.0
    """With `x`, the point of the layout that is in the middle."""
    scale: float = 1.0
    """Pixels for each unit of the layout."""

    def fitted(self, bounds: Bounds, margin: float = 0.0) -> Viewport:
        across = max(self.width - 2 * margin, 1) / (bounds.width or 1.0)
        down = max(self.height - 2 * margin, 1) / (bounds.height or 1.0)
        x, y = (bounds.left + bounds.right) / 2, (bounds.bottom + bounds.top) / 2
        return replace(self, x=x, y=y, scale=min(across, down))

    def panned(self, pixels: QPointF) -> Viewport:
        return replace(self, x=self.x - pixels.x() / self.scale, y=self.y + pixels.y() / self.scale)

    def zoomed(self, factor: float, anchor: QPointF) -> Viewport:
        """Zoom so that the point under `anchor` stays there."""
        from_middle = anchor - QPointF(self.width / 2, self.height / 2)
        return replace(self.panned(-from_middle), scale=self.scale * factor).panned(from_middle)

    def towards(self, other: Viewport, share: float) -> Viewport:
        """Part of the way to another view of the same size, along which every point moves in a line."""
        span = (1 - share) / self.scale + share / other.scale
        x, y = self.x + share * (other.x - self.x), self.y + share * (other.y - self.y)
        return other if share >= 1 else replace(other, x=x, y=y, scale=1 / span)

    def to_pixels(self, points: Float64s) -> Float64s:
        pixels = np.empty(points.shape)
        pixels[..., 0] = (points[..., 0] - self.x) * self.scale + self.width / 2
        pixels[..., 1] = (self.y - points[..., 1]) * self.scale + self.height / 2
        return pixels

    def to_layout(self, pixel: QPointF) -> QPointF:
        across, down = pixel.x() - self.width / 2, pixel.y() - self.height / 2
        return QPointF(self.x + across / self.scale, self.y - down / self.scale)

    @property
    def transform(self) -> QTransform:
        """From the layout to pixels."""
        left, top = self.to_pixels(np.zeros(2))
        return QTransform(self.scale, 0, 0, -self.scale, left, top)

    @property
    def bounds(self) -> Bounds:
        """The part of the layout that is in view."""
        across, down = self.width / self.scale / 2, self.height / self.scale / 2
        return Bounds(self.x - across, self.y - down, self.x + across, self.y + down)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

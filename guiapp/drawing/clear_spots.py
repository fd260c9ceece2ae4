"""Finding a box a place in a finished picture where it covers no node, label or weight."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from guiapp.drawing.edge_weights import place_weights
from guiapp.drawing.lettering import CROWD, SPECKS, Lettering
from guiapp.drawing.marks import Discs, Marks
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Bools, Float64s, Int64s

_GAP, _HALO = 3.0, 11.0
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DISTANCES = (0, 8, 18, 30, 45, 62, 82, 105, 135, 170, 210, 260, 320)


class ClearSpots:
    """Among specks, only the largest nodes are kept clear."""

    def __init__(self, scene: Scene, viewport: Viewport, lettering: Lettering, lit: Int64s) -> None:
        ranking = scene.sizes.ranking
        nodes = np.unique(
            np.concatenate(
                [ranking[: CROWD if len(ranking) > SPECKS else None], lettering.guarded, lit[:CROWD]]
            )
        )
        self._area = viewport.rect
        self._centres = viewport.to_pixels(scene.positions[nodes])
        discs = Discs(
            self._centres,
            scene.sizes.radii(viewport, nodes),
            nodes[:0].astype(np.uint32),
            scene.forms(nodes),
        )
        self._radii = discs.reaches + _HALO * np.isin(nodes, lit[:CROWD])
        self._boxes = [each.box for each in lettering.labels]
        self._boxes += [each.box for each in place_weights(Marks(scene, viewport), self._boxes)]

    def take(self, box: QRectF) -> None:
        self._boxes.append(box)

    def clear(self, centres: Float64s, size: QSizeF) -> Iterator[QRectF]:
        """Those boxes about these centres that are in view and cover nothing."""
        half = np.array([size.width(), size.height()]) / 2
        for batch in np.array_split(centres, len(centres) // len(_ANGLES) or 1):
            across, down = (
                np.maximum(np.abs(batch[:, axis, None] - self._centres[:, axis]) - half[axis], 0)
                for axis in (0, 1)
            )
            is_clear: Bools = (across**2 + down**2 > (self._radii + _GAP) ** 2).all(axis=1)
            for left, top in (batch[is_clear] - half).tolist():
                box = QRectF(left, top, size.width(), size.height())
                padded = box.adjusted(-_GAP, -_GAP, _GAP, _GAP)
                if self._area.contains(padded) and not any(map(padded.intersects, self._boxes)):
                    yield box


def spots_around(point: Float64s, radius: float, size: QSizeF, away_from: Float64s) -> Float64s:
    """Centres for a box by a disc: the nearest first, and of those, the farthest from another point."""
    directions = _DIRECTIONS[np.argsort(_DIRECTIONS @ (away_from - point), kind="stable")]
    half = np.array([size.width(), size.height()]) / 2 + radius + _GAP + 1
    touching = 1 / (np.abs(directions) / half).max(axis=1, keepdims=True)
    return np.concatenate([point + directions * (touching + each) for each in _DISTANCES])

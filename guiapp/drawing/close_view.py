"""Which communities a close view is about, so that they come out of the grey tail."""

import numpy as np

from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import no_nodes
from guiapp.runtime.arrays import Int64s

_CLOSE, _LEAST_SHARE, _MOST, _NODES_SAMPLED = 2.0, 0.04, 12, 100_000


def zoomed_into(whole: Scene, picture: Scene, viewport: Viewport) -> Int64s:
    """Those with a fair share of the nodes in view, if the view is close or the picture is of a part."""
    is_part = len(picture.positions) < len(whole.positions) / _CLOSE
    if picture.group_label is not None or not (is_part or picture.sizes.zoom(viewport) >= _CLOSE):
        return no_nodes()
    every, bounds = 1 + len(picture.positions) // _NODES_SAMPLED, viewport.bounds
    xs, ys = picture.positions[::every].T
    in_view = (xs > bounds.left) & (xs < bounds.right) & (ys > bounds.bottom) & (ys < bounds.top)
    counts = np.bincount(picture.partition.membership[::every][in_view])
    largest = np.argsort(-counts, kind="stable")[:_MOST]
    return np.sort(largest[counts[largest] > _LEAST_SHARE * counts.sum()])

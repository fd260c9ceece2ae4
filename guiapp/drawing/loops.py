"""Where self-loops are drawn."""

import numpy as np

from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import reaches
from guiapp.runtime.arrays import Float64s, Integers


def circles_of_loops(
    scene: Scene, points: Float64s, own: Float64s, nodes: Integers
) -> tuple[Float64s, Float64s]:
    """The centres and radii for nodes that are at these `points`, and whose `own` radii are these."""
    corners = reaches(np.ones((len(nodes), 2)), own, scene.forms(nodes))
    radii = 0.7 * own if scene.group_label is None else np.minimum(1.1 * own, 11 + 0.2 * own)
    return points + (corners + 0.55 * radii)[:, None] * (0.707, -0.707), radii

"""Which edge is under the pointer, and the course of an edge from rim to rim."""

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.loops import circles_of_loops
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Float64s, Integers
from guiapp.runtime.work import Job, Progress

_SLACK, _SURROUNDINGS, _MOST_AROUND = 4.0, 10.0, 8
_EDGES_AT_A_TIME, _CURVE_POINTS = 100_000, 17
_TURN = np.linspace(0, 2 * np.pi, _CURVE_POINTS)


def edge_at(scene: Scene, viewport: Viewport, pixel: QPointF) -> Job[tuple[int, int] | None]:
    """Its ends, with the nearer one last. None in a tangle, where a click is meant for what lies behind."""
    points = viewport.to_pixels(scene.positions) - (pixel.x(), pixel.y())
    # An edge with both ends beyond the same side of the pointer cannot come near it, unless it is curved.
    beyond = np.hstack([points < -_SURROUNDINGS, points > _SURROUNDINGS])
    sides = np.packbits(beyond, axis=1)[:, 0] * np.uint8(not scene.bend)
    found: list[tuple[float, float, int, int]] = []
    for start in range(0, scene.graph.edge_count, _EDGES_AT_A_TIME):
        yield Progress("Looking for an edge")
        edges = scene.graph.edges[start : start + _EDGES_AT_A_TIME]
        edges = edges[(sides[edges[:, 0]] & sides[edges[:, 1]] == 0) | (edges[:, 0] == edges[:, 1])]
        gaps, shares = _gaps(points[edges], scene.bend)
        loops = np.flatnonzero(edges[:, 0] == edges[:, 1])
        centres, radii = _loops(scene, viewport, edges[loops, 0])
        gaps[loops] = np.abs(np.hypot(*(centres - (pixel.x(), pixel.y())).T) - radii)
        near = np.flatnonzero(gaps <= _SURROUNDINGS)
        if len(found) + len(near) > _MOST_AROUND:
            return None
        found += zip(gaps[near].tolist(), shares[near].tolist(), *edges[near].T.tolist(), strict=True)
    if not found or min(found)[0] > _SLACK:
        return None
    _, share, low, high = min(found)
    return (low, high) if share >= 0.5 else (high, low)


def courses(scene: Scene, viewport: Viewport, ends: Integers) -> list[Float64s]:
    """Points along each edge, in pixels, from its first end to its second."""
    starts, stops = viewport.to_pixels(scene.positions[ends]).transpose(1, 0, 2)
    along = stops - starts
    lengths = np.maximum(np.hypot(*along.T), 1e-9) * np.hypot(1, 2 * scene.bend)
    first, last = (np.minimum(scene.sizes.radii(viewport, each) / lengths, 0.5) for each in ends.T)
    shares = np.linspace(first, 1 - last, _CURVE_POINTS if scene.bend else 2).T[:, :, None]
    aside = along[:, ::-1] * (scene.bend, -scene.bend) * np.sign(ends[:, 1] - ends[:, 0])[:, None]
    lines = list(starts[:, None] + shares * along[:, None] + 2 * shares * (1 - shares) * aside[:, None])
    loops = np.flatnonzero(ends[:, 0] == ends[:, 1])
    for place, centre, radius in zip(loops.tolist(), *_loops(scene, viewport, ends[loops, 0]), strict=True):
        lines[place] = centre + radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    return lines


def _gaps(ends: Float64s, bend: float) -> tuple[Float64s, Float64s]:
    """From the origin to each line or curve, and how far along it the nearest point lies."""
    (xs, ys), (dxs, dys) = ends[:, 0].T, (ends[:, 1] - ends[:, 0]).T
    lengths = np.maximum(np.hypot(dxs, dys), 1e-9)
    shares, across = -(xs * dxs + ys * dys) / lengths**2, (ys * dxs - xs * dys) / lengths
    gaps = np.abs(across - 2 * bend * lengths * shares * (1 - shares))
    gaps /= np.hypot(1, 2 * bend * (1 - 2 * shares))
    return np.where((shares > 0) & (shares < 1), gaps, np.inf), shares


def _loops(scene: Scene, viewport: Viewport, nodes: Integers) -> tuple[Float64s, Float64s]:
    return circles_of_loops(
        scene, viewport.to_pixels(scene.positions[nodes]), scene.sizes.radii(viewport, nodes), nodes
    )

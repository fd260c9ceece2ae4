"""A scene as the page's script draws it. Nodes are listed largest first, which says nothing of their ids."""

from typing import Any

import numpy as np

from guiapp.drawing.annotations import loop_circles
from guiapp.drawing.edges import headed_ends
from guiapp.drawing.marks import Marks
from guiapp.drawing.palette import is_light
from guiapp.drawing.raster import DASH, DASH_GAP, DASH_GROWTH
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import SQUARE, corners_of, half_sides
from guiapp.drawing.strokes import Strokes
from guiapp.drawing.theme import DARK, LIGHT
from guiapp.pictures.web.packing import css_colour
from guiapp.pictures.web.page_labels import page_labels
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job, Progress

_MOST_PLAIN_NODES, _MOST_PLAIN_EDGES = 1500, 2000
"""A browser paints so many in every frame."""
_REGION_UNITS = 20


def slots_of(sizes: Float64s, positions: Float64s) -> Int64s:
    """Each node's index on the page."""
    return np.argsort(np.lexsort((*positions.T, -sizes)))


def page_map(zooms: Zooms, slots: Int64s) -> Job[dict[str, Any]]:
    yield Progress("Making the page")
    scene, order = zooms.scene, np.argsort(slots)
    marks = zooms.on_screen(1)
    xs, ys = np.round(zooms.places(scene.positions[order]), 3).T.tolist()
    is_crowd = sum(len(each.edges) for each in marks.strokes) > _MOST_PLAIN_EDGES
    shapes, shape_of_node = np.unique(scene.forms(order), return_inverse=True)
    return {
        "x": xs,
        "y": ys,
        "size": np.round(scene.sizes.relative[order], 3).tolist(),
        "shape": shape_of_node.tolist(),
        "shapes": [outline(each) for each in shapes.tolist()],
        "strokes": [_strokes(scene, each, slots) for each in marks.strokes],
        "isOfGroups": scene.group_label is not None,
        "hasLoops": any(True for _ in loop_circles(zooms.whole(zooms.steps[-1]))),
        "bend": scene.bend,
        "isCrowd": is_crowd,
        "isDense": is_crowd or len(slots) > _MOST_PLAIN_NODES,
        "dash": [DASH, DASH_GAP, DASH_GROWTH],
        "edgeLimit": marks.opacity_limit,
        "zooms": [_look_at(zooms, zoom) for zoom in zooms.steps],
        "labels": (yield from page_labels(zooms, slots)),
        **page_colours(scene, zooms, slots),
    }


def page_colours(scene: Scene, zooms: Zooms, slots: Int64s) -> dict[str, Any]:
    """All that differs between two partitions of one picture."""
    order, marks, styles = np.argsort(slots), Marks(scene, zooms.home), scene.styles
    pairs = scene.colours[order].astype(np.int64) << 24 | marks.tints[order]
    distinct, paint_of_node = np.unique(pairs, return_inverse=True)
    return {
        "community": scene.partition.membership[order].tolist(),
        "paint": paint_of_node.tolist(),
        "paints": [paint(each >> 24, each & 0xFFFFFF) for each in distinct.tolist()],
        "byCommunity": scene.colouring is None,
        "regionOpacity": scene.regions.opacity * (1 if scene.colouring is None else 0.65),
        "regionUnits": _REGION_UNITS,
        "regions": [
            {
                "community": community,
                "colour": css_colour(styles.colour(community)),
                "grey": styles.is_grey(community),
                "outline": "".join(_smooth_path(zooms.places(curve)) for curve in curves),
            }
            for community, curves in scene.regions.outlines.items()
        ],
    }


def paint(fill: int, tint: int) -> dict[str, str]:
    """The colours of a node, of its edges, and of a label inside it."""
    ink = DARK.canvas if is_light(fill) else LIGHT.canvas
    return {"fill": css_colour(fill), "tint": css_colour(tint), "ink": css_colour(ink)}


def outline(shape: float) -> dict[str, Any]:
    """Of a shape with the area of a disc of radius 1."""
    half = float(half_sides(np.ones(1), np.array([shape]))[0])
    if shape <= SQUARE:
        return {"half": round(half, 3), "corner": round(half * (1 - shape), 3)}
    points = [[round(half * each.real, 3), round(half * each.imag, 3)] for each in corners_of(shape)]
    return {"half": round(half, 3), "points": points}


def _smooth_path(curve: Float64s) -> str:
    """An SVG path through the middles of a polygon's sides, in whole steps, since small numbers pack well."""
    corners = 2 * np.rint(curve * _REGION_UNITS / 2).astype(np.int64)
    middles = (corners + np.roll(corners, -1, axis=0)) // 2
    start, first, steps = (
        " ".join(map(str, np.ravel(each).tolist()))
        for each in (middles[-1], [corners[0], middles[0]], np.diff(middles, axis=0))
    )
    return f"M{start}Q{first}t{steps}Z"


def _look_at(zooms: Zooms, zoom: float) -> dict[str, Any]:
    marks, whole = zooms.on_screen(zoom), zooms.whole(zoom)
    sizes = whole.scene.sizes
    return {
        "zoom": zoom,
        "unit": sizes.scale * sizes.unit_in_pixels(whole.viewport),
        "smallest": sizes.scale * sizes.smallest,
        "largest": sizes.scale * min(sizes.largest, 1e6),
        "width": marks.edge_width,
        "opacity": marks.edge_opacity,
        "neutral": [marks.neutral_share(each) for each in marks.strokes],
    }


def _strokes(scene: Scene, strokes: Strokes, slots: Int64s) -> dict[str, Any]:
    """Sorted by their first ends, which are sent as steps. An edge keeps its ends' order, and so its bend."""
    firsts, seconds = slots[strokes.edges].T
    order = np.lexsort((seconds, firsts))
    heads = np.zeros(0, np.int64)
    if scene.has_arrows:
        keys = scene.graph.edges @ np.array([len(slots), 1])
        heads = headed_ends(scene.graph)[np.searchsorted(keys, strokes.edges @ np.array([len(slots), 1]))] @ (
            1,
            2,
        )
    optional = {
        "widths": strokes.widths.astype(float),
        "shifts": strokes.shifts.astype(float),
        "heads": heads,
    }
    return {
        "steps": np.diff(firsts[order], prepend=0).tolist(),
        "seconds": seconds[order].tolist(),
        "dashed": strokes.dashed,
        **{name: np.round(values[order], 2).tolist() for name, values in optional.items() if len(values)},
    }

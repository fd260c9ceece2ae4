"""Where a scene's nodes and edges fall in a view, and how strongly they are drawn."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.drawing.contrast import as_clear_as_on_white
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import SQUARE, half_sides
from guiapp.drawing.strokes import EDGES_SAMPLED, Strokes, edge_lines
from guiapp.drawing.theme import DARK, LIGHT
from guiapp.drawing.viewport import Viewport
from guiapp.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s, Integers, UInt32s

_FAINTEST = 1e-4


class Discs(NamedTuple):
    """Or other shapes of the same areas."""

    centres: Float64s
    radii: Float64s
    colours: UInt32s
    forms: Float64s

    @property
    def halves(self) -> Float64s:
        return half_sides(self.radii, self.forms) if self.forms.any() else self.radii

    @property
    def reaches(self) -> Float64s:
        """To the farthest corner."""
        return np.where(self.forms > SQUARE, self.halves, self.radii * (1 + 0.26 * self.forms))

    @property
    def rims(self) -> Float64s:
        """A rim in the background's colour parts a disc from what lies under it. Specks go without."""
        return np.round(np.interp(self.radii, [1.6, 3, 12], [0, 0.5, 1.5]), 1)


@dataclass(frozen=True, eq=False)
class Marks:
    scene: Scene
    viewport: Viewport

    @cached_property
    def points(self) -> Float64s:
        return self.viewport.to_pixels(self.scene.positions)

    @cached_property
    def radii(self) -> Float64s:
        return self.scene.sizes.radii(self.viewport)

    @cached_property
    def visible(self) -> Int64s:
        """The nodes in view, by falling importance."""
        (xs, ys), view, radii = self.points.T, self.viewport, self.radii
        inside = (xs > -radii) & (xs < view.width + radii) & (ys > -radii) & (ys < view.height + radii)
        ranking = self.scene.sizes.ranking
        return ranking.compress((inside & self.scene.present)[ranking])

    def discs(self, nodes: Int64s) -> Discs:
        scene, centres = self.scene, self.points.take(nodes, axis=0)
        return Discs(centres, self.radii[nodes], scene.colours[nodes], scene.forms(nodes))

    @cached_property
    def edge_length(self) -> float:
        """About how many pixels of edge are in view."""
        edges = self.scene.graph.edges
        every = 1 + len(edges) // EDGES_SAMPLED
        ends, changes, is_beside = np.ascontiguousarray(edges[::every].T), [], False
        for places, limit in zip(self.points.T, (self.viewport.width, self.viewport.height), strict=True):
            first, second = np.clip(places[ends], 0, limit)
            changes.append(first - second)
            is_beside |= (first == second) & ((first == 0) | (first == limit))
        return every * float(np.sqrt(np.square(changes).sum(axis=0)).sum(where=np.logical_not(is_beside)))

    @property
    def edge_width(self) -> float:
        return self.scene.appearance.edge_scale * float(
            np.interp(self._edge_coverage, [0.03, 0.5], [1.15, 0.8])
        )

    @property
    def widths(self) -> Float32s:
        """Each edge's width against the usual one; empty when all are alike."""
        return edge_lines(self.scene).widths

    @property
    def strokes(self) -> tuple[Strokes, ...]:
        return edge_lines(self.scene).strokes

    @cached_property
    def tint_groups(self) -> Int32s:
        """Edges go untinted where the nodes' colours are not the communities'."""
        scene = self.scene
        return (
            scene.tint_groups if scene.colouring is None else np.arange(len(scene.positions), dtype=np.int32)
        )

    @cached_property
    def tints(self) -> UInt32s:
        """By node, the colour of its edges inside its community."""
        scene = self.scene
        if scene.theme == LIGHT or scene.pieces is not None or scene.firmness is not None:
            return scene.colours
        table = scene.styles.colour_table(len(scene.partition.sizes))
        return as_clear_as_on_white(table, scene.theme.canvas).take(scene.partition.membership)

    def edge_colours(self, edges: Integers) -> tuple[UInt32s, Bools]:
        """For pairs of nodes: the colour of each, and whether it lies inside a community."""
        scene = self.scene
        inside = np.equal(*self.tint_groups[edges].T)
        return np.where(inside, self.tints[edges[:, 0]], np.uint32(scene.theme.edge)), inside

    @property
    def edge_opacity(self) -> float:
        """Falls as the picture gets denser."""
        suitable = 0.62 / math.sqrt(1 + self._edge_coverage / 0.12)
        return min(max(suitable * self.scene.appearance.edge_opacity, _FAINTEST), 1.0)

    def neutral_share(self, strokes: Strokes) -> float:
        """How strong an edge between communities is, against one inside. In a crowd, dashes need more."""
        if self.scene.group_label is not None:
            return 1.0
        return float(
            np.interp(self._edge_coverage, [0.03, 1], [0.85, 1.3] if strokes.dashed else [0.75, 0.45])
        )

    @property
    def opacity_limit(self) -> float:
        """How solid a crowd of edges may get. In a picture of one colour, the nodes would sink into it."""
        return min(max(self._usual_limit * math.sqrt(self.scene.appearance.edge_opacity), _FAINTEST), 1.0)

    @property
    def _usual_limit(self) -> float:
        if self.scene.group_label is not None:
            return 0.85
        if self.scene.colouring is not None:
            return 0.3 if self.scene.theme == DARK else 0.42
        sizes = self.scene.partition.sizes
        return float(np.interp(sizes.max(initial=0) / max(int(sizes.sum()), 1), [0.4, 1], [1, 0.4]))

    @cached_property
    def _edge_coverage(self) -> float:
        widths = self.widths if self.scene.group_label is not None else ()
        thinness = (
            min(float(np.mean(widths[:: 1 + len(widths) // EDGES_SAMPLED])), 1.0) if len(widths) else 1.0
        )
        return thinness * self.edge_length / (self.viewport.width * self.viewport.height)

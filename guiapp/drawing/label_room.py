"""Finding a node's label a place where it hides no node and cannot be taken for another's."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from guiapp.drawing.labels import Label, set_in_lines
from guiapp.drawing.marks import Discs
from guiapp.runtime.arrays import Bools, Float64s, Int64s

_GAP, _RIVAL_GAP, _RIVAL_SIZE = 1.5, 5.0, 0.6
"""A disc that is nearer to a label than the second, and so large beside the label's own, could claim it."""
_FAR_FOR_MOVED = 7.0
_ALONG = math.cos(math.radians(35))


def _directions(degrees: list[int]) -> Float64s:
    return np.round(np.stack([np.cos(np.radians(degrees)), -np.sin(np.radians(degrees))], axis=1), 6)


_BESIDE = [
    (*way, *np.sign(way).tolist()) for way in _directions([0, 180, 90, 270, 40, 320, 140, 220]).tolist()
]
_AROUND = _directions(list(range(0, 360, 30)))
_NUDGES = np.concatenate([np.zeros((1, 2)), *(_AROUND * pixels for pixels in (3, 6, 10, 15, 22, 30))])
_ALONG_A_LEADER = np.linspace(0, 1, 9)[:, None]
SHORT_LEADERS, LONG_LEADERS = (10.0,), (10.0, 18.0, 28.0, 42.0, 60.0, 85.0)


class LabelRoom:
    """The part of a picture that is still free. Boxes are given by their middles and half their size."""

    def __init__(self, area: QRectF, nodes: Int64s, discs: Discs, *, among_specks: bool = False) -> None:
        """These nodes are never to be hidden. `among_specks` says that there are many more."""
        self.among_specks = among_specks
        self.area, self.nodes, self.discs = area, nodes, discs
        self.reaches = discs.reaches
        self._discs = np.column_stack([discs.centres, self.reaches])
        self._xs, self._ys = np.ascontiguousarray(discs.centres.T)
        self._places = {node: place for place, node in enumerate(nodes.tolist())}
        self._taken: list[QRectF] = []
        self._rows: list[tuple[float, float, float, float]] = []
        self._boxes = np.zeros((0, 4))

    @property
    def boxes(self) -> Float64s:
        """Of labels, and along their leader lines."""
        if len(new := self._rows[len(self._boxes) :]):
            self._boxes = np.concatenate([self._boxes, new])
        return self._boxes

    def reach_of(self, node: int) -> float:
        """Zero for one that is not guarded."""
        return self.reaches.item(self._places[node]) if node in self._places else 0.0

    def take(self, label: Label, margin: float = 0.0) -> Label:
        self.reserve(label.box, margin)
        if (line := label.leader) is not None:
            steps = 1 + int(line.length() / 8)
            for step in range(steps):
                self.reserve(
                    QRectF(line.pointAt(step / steps), line.pointAt((step + 1) / steps)).normalized()
                )
        return label

    def is_crossed_by(self, label: Label) -> bool:
        """Whether its leader line would run through another label."""
        line = label.leader
        points = [] if line is None else [line.pointAt(step / 16) for step in range(17)]
        return any(box.contains(point) for point in points for box in self._taken)

    def reserve(self, box: QRectF, margin: float = 0.0) -> None:
        box = box.adjusted(-margin - 1, -margin - 1, margin + 1, margin + 1)
        self._taken.append(box)
        self._rows.append((box.center().x(), box.center().y(), box.width() / 2, box.height() / 2))

    def beside(
        self,
        node: int,
        centre: Float64s,
        reach: float,
        text: str,
        size: int,
        leaders: tuple[float, ...] = (),
        *,
        insists: bool = False,
        edges: Float64s | None = None,
    ) -> Label | None:
        """Next to the node, or else at the end of a leader line of one of the given lengths.

        If it `insists` and nowhere is clear, the label takes the place where it hides least. Sides on
        which none of its `edges` leaves, as unit vectors, are tried first.
        """
        lines, width, height = set_in_lines(text, size)
        if not lines:
            return None
        across, down = width / 2, height / 2
        x, y = centre.tolist()
        # Most labels take the first place tried, so plain Python is quicker here than arrays.
        near = (
            []
            if self.among_specks
            else self._near(node, x, y, width + reach + 8, height + reach + 8).tolist()
        )
        others = [(a, b, r + (_RIVAL_GAP if r >= _RIVAL_SIZE * reach else _GAP + 0.3)) for a, b, r in near]
        sides = (
            _BESIDE if edges is None else sorted(_BESIDE, key=lambda way: (edges @ way[:2] > _ALONG).any())
        )
        for way_x, way_y, side_x, side_y in () if self.among_specks else sides:
            at_x, at_y = (
                x + way_x * (reach + _GAP) + side_x * across,
                y + way_y * (reach + _GAP) + side_y * down,
            )
            for other_x, other_y, least in others:
                if (
                    (high := abs(at_y - other_y) - down) <= least
                    and (wide := abs(at_x - other_x) - across) <= least
                    and (high <= 0 or wide <= 0 or math.hypot(wide, high) <= least)
                ):
                    break
            else:
                box = QRectF(at_x - across, at_y - down, width, height)
                if self.area.contains(box) and not any(map(box.intersects, self._taken)):
                    return Label(lines, box, size, node)
        if not leaders:
            return None

        half, farthest = np.array([across, down]), reach + max(leaders) + 8
        ways, lengths = _leader_lines(leaders)
        starts, ends = centre + ways * reach, centre + ways * (reach + lengths)[:, None]
        middles = ends + np.sign(ways) * half
        boxes = self._boxes_near(x, y, width + farthest, height + farthest)
        is_free = self._is_free(middles, half, boxes)
        if not (insists or is_free.any()):
            return None
        discs = self._near(node, x, y, width + farthest, height + farthest)
        centres, reaches = discs[:, :2], discs[:, 2]
        is_rival = reaches >= _RIVAL_SIZE * reach
        gaps = gaps_from(middles, half, centres) - reaches
        faults = (gaps < np.where(is_rival, _RIVAL_GAP - 1, 0.5)) @ reaches + 1000 * ~is_free
        tried = np.arange(len(faults)) if insists else np.flatnonzero(faults == 0)
        if len(tried) == 0:
            return None
        offsets = centres - starts[tried, None]
        along = np.clip((offsets * ways[tried, None]).sum(axis=2), 0, lengths[tried, None])
        crosses = np.linalg.norm(offsets - along[..., None] * ways[tried, None], axis=2) < reaches + 0.5
        steps = starts[tried, None] + _ALONG_A_LEADER * (ends - starts)[tried, None]
        cuts_label = _overlaps(steps.reshape(-1, 2), np.zeros(2), boxes).reshape(len(tried), -1).any(axis=1)
        faults = faults[tried] + (crosses & is_rival).sum(axis=1) + 50 * cuts_label
        index = (1000 * faults + lengths[tried] + 12 * crosses.sum(axis=1)).argmin()
        if faults[index] and not insists:
            return None
        best = tried[index]
        return Label(
            lines,
            box_about(self.within(middles[best], half), half),
            size,
            node,
            pointer=QPointF(*starts[best]),
        )

    def at(self, node: int, centre: Float64s, reach: float, text: str, size: int, middle: Float64s) -> Label:
        """Where the user put it, or just far enough from there to hide nothing."""
        lines, width, height = set_in_lines(text, size)
        half = np.array([width, height]) / 2
        middles = self.within(middle + _NUDGES, half)
        gaps = gaps_from(middles, half, self.discs.centres) - self.reaches
        own_gaps = gaps_from(middles, half, centre[None])[:, 0] - reach
        best = ((gaps > 0).all(axis=1) & (own_gaps > 0) & self._is_free(middles, half, self.boxes)).argmax()
        is_plain = not self.among_specks and own_gaps[best] < min(
            _FAR_FOR_MOVED, gaps[best, self.nodes != node].min(initial=np.inf) - 2
        )
        way = np.clip(centre, middles[best] - half, middles[best] + half) - centre
        rim = centre + way * reach / max(math.hypot(*way), reach)
        return Label(
            lines, box_about(middles[best], half), size, node, pointer=None if is_plain else QPointF(*rim)
        )

    def within(self, middles: Float64s, half: Float64s) -> Float64s:
        return np.asarray(
            np.clip(middles, half + 0.01, (self.area.width(), self.area.height()) - half - 0.01), np.float64
        )

    def _near(self, node: int, x: float, y: float, across: float, down: float) -> Float64s:
        """The other nodes about a point, as rows of x, y and reach."""
        is_near = np.maximum(np.abs(self._xs - x) - across, np.abs(self._ys - y) - down) < self.reaches
        if node in self._places:
            is_near[self._places[node]] = False
        return self._discs.compress(is_near, axis=0)

    def _boxes_near(self, x: float, y: float, across: float, down: float) -> Float64s:
        xs, ys, widths, heights = self.boxes.T
        near: Float64s = self.boxes[(np.abs(xs - x) < across + widths) & (np.abs(ys - y) < down + heights)]
        return near

    def _is_free(self, middles: Float64s, half: Float64s, boxes: Float64s) -> Bools:
        is_inside = ((middles > half) & (middles < (self.area.width(), self.area.height()) - half)).all(
            axis=1
        )
        return np.asarray(is_inside & ~_overlaps(middles, half, boxes), bool)


@cache
def _leader_lines(lengths: tuple[float, ...]) -> tuple[Float64s, Float64s]:
    """The direction and the length of each one to try."""
    return np.tile(_AROUND, (len(lengths), 1)), np.repeat(lengths, len(_AROUND))


def _overlaps(middles: Float64s, half: Float64s, boxes: Float64s) -> Bools:
    """For a box at each of the `middles`, whether it meets any of the `boxes`."""
    across, down = (
        np.abs(middles[:, axis, None] - boxes[:, axis]) < boxes[:, 2 + axis] + half[axis] for axis in (0, 1)
    )
    return np.asarray((across & down).any(axis=1), bool)


def gaps_from(middles: Float64s, half: Float64s, points: Float64s) -> Float64s:
    """From each box to each point."""
    across = np.maximum(np.abs(middles[:, :1] - points[:, 0]) - half[0], 0)
    down = np.maximum(np.abs(middles[:, 1:] - points[:, 1]) - half[1], 0)
    return np.asarray(np.sqrt(across * across + down * down), np.float64)


def box_about(middle: Float64s, half: Float64s) -> QRectF:
    return QRectF(*(middle - half).tolist(), *(2 * half).tolist())

"""Which labels a page shows at each zoom, and where."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from guiapp.drawing.edge_weights import place_weights
from guiapp.drawing.label_choices import USUAL_LABEL
from guiapp.drawing.labels import Label, ink_of, set_in_lines
from guiapp.drawing.lettering import CROWD, label_size, lettering_of, node_choices
from guiapp.drawing.marks import Marks
from guiapp.pictures.web.packing import css_colour
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress

type Box = tuple[float, float, float, float]
_CLOSE, _LAST_WITH_NAMES = 1.5, 3.0
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1))
_GAP, _CELL, _PATCH, _SMALLEST_PATCH = 2.0, 96.0, 190.0, 22.0
_STAGE = "Placing the labels"


def page_labels(zooms: Zooms, slots: Int64s) -> Job[dict[str, Any]]:
    """`slots` gives each node's index on the page.

    The figure's own lettering serves for all of a small graph and for the overview of a crowd. Closer in,
    a crowd's labels take the first free side of their nodes.
    """
    scene, close = zooms.scene, _CloseLabels(zooms, slots)
    placed: list[list[dict[str, Any]]] = []
    sides: list[list[int]] = []
    labels: list[Label] = []
    overview = zooms.whole(1)
    for zoom in zooms.steps:
        yield Progress(_STAGE)
        marks = zooms.whole(zoom)
        if zoom < _CLOSE or scene.graph.node_count <= CROWD or not scene.with_labels:
            labels, overview = lettering_of(marks).labels, marks
            placed.append([_described(each, marks, zooms, slots) for each in labels])
            for _, text, box, size in place_weights(marks, [each.box for each in labels]):
                placed[-1].append(_described(Label((text,), box, size), marks, zooms, slots))
            sides.append([])
            continue
        kept = [each for each in labels if each.community is None or zoom < _LAST_WITH_NAMES]
        placed.append([_described(each, overview, zooms, slots) for each in kept])
        sides.append((yield from close.sides(marks, zoom, placed[-1])))
    return {"placed": placed, "sides": sides, "ways": _SIDES, "gap": _GAP, **close.texts()}


def _described(label: Label, marks: Marks, zooms: Zooms, slots: Int64s) -> dict[str, Any]:
    """`at` moves with the zoom, and `offset` is in pixels from there."""
    box, view, scene = label.box, marks.viewport, marks.scene
    middle = np.array([box.center().x(), box.center().y()])
    pointer = None if label.pointer is None else np.array([label.pointer.x(), label.pointer.y()])
    anchor = marks.points[label.node] if label.node is not None else middle if pointer is None else pointer
    on_page = (anchor - (view.width / 2, view.height / 2)) * zooms.home.scale / view.scale
    described = {
        "lines": label.lines,
        "size": label.size,
        "at": np.round(on_page + np.array([zooms.home.width, zooms.home.height]) / 2, 3).tolist(),
        "offset": np.round(middle - anchor, 1).tolist(),
        "box": [round(box.width(), 1), round(box.height(), 1)],
        "inside": label.on_colour is not None,
        "leader": pointer is not None,
        "ring": label.ring is not None,
    }
    if label.node is None and label.community is None:
        return described | {"isWeight": True}
    if label.node is None:
        return described | {"community": label.community, "ink": css_colour(ink_of(label, scene.theme))}
    return described | {"node": int(slots[label.node]), "radius": round(float(marks.radii[label.node]), 2)}


class _Room:
    """Boxes, filed by the cells that they touch."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def take(self, box: Box) -> None:
        for cell in _cells_of(box):
            self._cells[cell].append(box)

    def is_free(self, box: Box) -> bool:
        left, top, right, bottom = box
        return not any(
            left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
            for cell in _cells_of(box)
            for other in self._cells.get(cell, ())
        )


def _cells_of(box: Box) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = box
    return product(
        range(int(left // _CELL), int(right // _CELL) + 1), range(int(top // _CELL), int(bottom // _CELL) + 1)
    )


class _CloseLabels:
    def __init__(self, zooms: Zooms, slots: Int64s) -> None:
        scene = self._scene = zooms.scene
        self._slots, self._places, self._deepest = slots, zooms.places(scene.positions), zooms.steps[-1]
        self._choices = node_choices(scene)
        self._texts: dict[int, tuple[tuple[str, ...], float, float]] = {}
        self._sides = np.zeros(len(slots), np.int64)
        ranking = scene.sizes.ranking
        hidden = [node for node, choice in self._choices.items() if choice.shown is False]
        # A chosen number of labels is not added to.
        self._eligible = ranking[~np.isin(ranking, hidden)][
            : None if scene.appearance.label_count is None else 0
        ]

    def sides(self, marks: Marks, zoom: float, placed: list[dict[str, Any]]) -> Job[list[int]]:
        """By index on the page: 0 for no label, or which of the sides it is on, from 1."""
        room, points, radii = _Room(), (self._places * zoom).tolist(), marks.radii.tolist()
        for each in placed:
            (x, y), (across, down) = (
                np.multiply(each["at"], zoom) + each["offset"],
                np.add(each["box"], 8) / 2,
            )
            room.take((x - across, y - down, x + across, y + down))
        nodes = self._candidates(zoom)
        nodes = nodes[~np.isin(self._slots[nodes], [each.get("node", -1) for each in placed])]
        former, self._sides = self._sides.tolist(), np.zeros_like(self._sides)
        for turn, node in enumerate(nodes.tolist()):
            if turn % 500 == 0:
                yield Progress(_STAGE)
            (x, y), radius, (_, width, height) = points[node], radii[node], self._text(node)
            if not room.is_free(disc := (x - radius, y - radius, x + radius, y + radius)):
                continue
            across, down = width / 2, height / 2
            for side in dict.fromkeys((former[node] or 1, 1, 2, 3, 4)):
                way_x, way_y = _SIDES[side - 1]
                at_x, at_y = x + way_x * (radius + _GAP + across), y + way_y * (radius + _GAP + down)
                if room.is_free(
                    box := (at_x - across - 1, at_y - down - 1, at_x + across + 1, at_y + down + 1)
                ):
                    room.take(box)
                    room.take(disc)
                    self._sides[node] = side
                    break
        by_slot = np.empty_like(self._sides)
        by_slot[self._slots] = self._sides
        return list(by_slot.tolist())

    def texts(self) -> dict[str, Any]:
        """Each label's width and the number of words on each line, which spares sending its text twice."""
        shapes: list[list[float]] = [[] for _ in range(len(self._slots) if self._texts else 0)]
        for node, (lines, width, _) in self._texts.items():
            shapes[self._slots[node]] = [round(width), *(len(line.split()) for line in lines)]
        return {"shapes": shapes, "size": label_size(self._scene, USUAL_LABEL)}

    def _candidates(self, zoom: float) -> Int64s:
        """Those that had a label, and then the largest node of each patch, which keeps the picture airy."""
        nodes = self._eligible
        side = np.interp(np.log(zoom), np.log([2, self._deepest]), [_PATCH, _SMALLEST_PATCH])
        cells = np.floor(self._places[nodes] * zoom / (side, side / 1.6)).astype(np.int64)
        is_first = np.zeros(len(nodes), bool)
        is_first[np.unique(cells[:, 0] * 2**24 + cells[:, 1], return_index=True)[1]] = True
        had = self._sides[nodes] > 0
        return np.concatenate([nodes[had], nodes[is_first & ~had]])

    def _text(self, node: int) -> tuple[tuple[str, ...], float, float]:
        if node not in self._texts:
            self._texts[node] = set_in_lines(self._scene.label(node), label_size(self._scene))
        return self._texts[node]

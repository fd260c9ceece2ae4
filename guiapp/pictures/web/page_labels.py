"""Which labels a page shows at each zoom, and where."""

from typing import Any

import numpy as np

from guiapp.drawing.edge_weights import place_weights
from guiapp.drawing.label_choices import USUAL_LABEL
from guiapp.drawing.labels import Label, ink_of, set_in_lines
from guiapp.drawing.lettering import CROWD, label_size, lettering_of, node_choices
from guiapp.drawing.marks import Marks
from guiapp.pictures.web.label_sides import GAP, WAYS, free_sides
from guiapp.pictures.web.packing import css_colour
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress

_CLOSE, _LAST_WITH_NAMES = 1.5, 3.0
_PATCH, _SMALLEST_PATCH = 190.0, 22.0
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
    return {"placed": placed, "sides": sides, "ways": WAYS.astype(int).tolist(), "gap": GAP, **close.texts()}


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


class _CloseLabels:
    def __init__(self, zooms: Zooms, slots: Int64s) -> None:
        scene = self._scene = zooms.scene
        self._slots, self._places, self._deepest = slots, zooms.places(scene.positions), zooms.steps[-1]
        self._choices = node_choices(scene)
        self._shapes: dict[int, list[int]] = {}
        self._boxes = np.full((len(slots), 2), np.nan)
        self._sides = np.zeros(len(slots), np.int64)
        ranking = scene.sizes.ranking
        hidden = [node for node, choice in self._choices.items() if choice.shown is False]
        # A chosen number of labels is not added to.
        self._eligible = ranking[~np.isin(ranking, hidden)][
            : None if scene.appearance.label_count is None else 0
        ]

    def sides(self, marks: Marks, zoom: float, placed: list[dict[str, Any]]) -> Job[list[int]]:
        """By index on the page: 0 for no label, or which of the sides it is on, from 1."""
        taken = [
            (*np.multiply(each["at"], zoom) + each["offset"], *np.add(each["box"], 8) / 2) for each in placed
        ]
        nodes = self._candidates(zoom)
        nodes = nodes[~np.isin(self._slots[nodes], [each.get("node", -1) for each in placed])]
        yield from self._measure(nodes[np.isnan(self._boxes[nodes, 0])])
        former, self._sides = self._sides[nodes], np.zeros_like(self._sides)
        self._sides[nodes] = free_sides(
            self._places[nodes] * zoom,
            marks.radii[nodes].astype(np.float64),
            self._boxes[nodes] / 2,
            former,
            np.reshape(taken, (-1, 4)),
        )
        by_slot = np.empty_like(self._sides)
        by_slot[self._slots] = self._sides
        return list(by_slot.tolist())

    def texts(self) -> dict[str, Any]:
        """Each label's width and the number of words on each line, which spares sending its text twice."""
        shapes = (
            [self._shapes.get(node, []) for node in np.argsort(self._slots).tolist()] if self._shapes else []
        )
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

    def _measure(self, nodes: Int64s) -> Job[None]:
        size = label_size(self._scene)
        for turn, node in enumerate(nodes.tolist()):
            if turn % 500 == 0:
                yield Progress(_STAGE)
            lines, width, height = set_in_lines(self._scene.label(node), size)
            self._boxes[node] = width, height
            self._shapes[node] = [round(width), *(len(line.split()) for line in lines)]

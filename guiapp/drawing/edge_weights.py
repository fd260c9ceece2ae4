"""The weights written on the edges of a small graph, or of a small collapsed one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.drawing.annotations import loop_circles
from guiapp.drawing.labels import paint_text
from guiapp.drawing.marks import Marks
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import MINUS, format_amount

MOST_WEIGHTS = 45
"""In linked pairs."""
_SIZE, _ARROWHEAD = 11, 9
_MIDDLE_FIRST = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])
_HEAD_FIRST = np.array([0.76, 0.68, 0.86, 0.6])
_ASIDE = np.array([0.0, 0.6, -0.6, 1.1, -1.1])
"""Against the height of the text."""


class WrittenWeight(NamedTuple):
    ends: tuple[int, int]
    text: str
    box: QRectF
    size: int


def shows_weights(scene: Scene) -> bool:
    network = scene.partition.network
    return (
        scene.with_labels
        and scene.appearance.weights
        and len(network.edges) <= MOST_WEIGHTS
        and (network.weighted or scene.group_label is not None)
    )


def place_weights(marks: Marks, labels: Iterable[QRectF] = ()) -> list[WrittenWeight]:
    """Clear of the nodes, the labels and each other. Of two opposite arcs, each has its own near its head."""
    scene = marks.scene
    if not shows_weights(scene):
        return []
    size = round(_SIZE * scene.appearance.label_scale)
    metrics, height = QFontMetricsF(font(size)), size + 3
    texts = {ends: text for ends, text in _texts(scene) if scene.present[list(ends)].all()}
    loops = {node: (centre, radius) for node, centre, radius in loop_circles(marks)}
    centres, radii = marks.points[marks.visible], marks.discs(marks.visible).reaches
    taken, written = list(labels), []
    # A short edge has the fewest places to choose from.
    for ends in sorted(texts, key=lambda ends: np.hypot(*np.subtract(*marks.points[list(ends)]))):
        half = np.array([max(metrics.horizontalAdvance(texts[ends]) + 6, height), height]) / 2
        if ends[0] != ends[1]:
            places = _along(marks, ends, height, is_one_of_two=ends[::-1] in texts)
        elif ends[0] in loops:
            centre, radius = loops[ends[0]]
            places = centre + np.outer([0.12 * radius, 0.7 * radius, radius + half[0]], (1, -1))
        else:
            continue
        gaps = np.linalg.norm(np.maximum(np.abs(places[:, None] - centres) - half, 0), axis=2)
        for corner in (places[(gaps > radii).all(axis=1)] - half).tolist():
            box = QRectF(*corner, *(2 * half).tolist())
            if marks.viewport.rect.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                written.append(WrittenWeight(ends, texts[ends], box, size))
                break
    return written


def paint_weights(painter: QPainter, weights: Iterable[WrittenWeight], theme: Theme) -> None:
    for _, text, box, size in weights:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(theme.canvas, 0.92))
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        paint_text(painter, text, box, font(size), theme.text)


def _texts(scene: Scene) -> Iterator[tuple[tuple[int, int], str]]:
    """Without direction, opposite arcs are written as the sum that the score takes."""
    network, graph, signs = scene.partition.network, scene.graph, scene.group_signs
    if signs is not None:
        for (first, second), *sizes in zip(
            network.edges.tolist(), signs.positive, signs.negative, strict=True
        ):
            parts = (sign + _number(size) for sign, size in zip("+" + MINUS, sizes, strict=True) if size)
            yield (first, second), " ".join(parts) or "0"
        return
    adds_arcs = scene.group_label is None and graph.has_direction and not network.directed
    addends: dict[tuple[int, int], list[str]] = {}
    ends, weights = graph.arcs if adds_arcs else network.arcs
    for (tail, head), weight in zip(ends.tolist(), weights.tolist(), strict=True):
        pair = (min(tail, head), max(tail, head)) if adds_arcs else (tail, head)
        addends.setdefault(pair, []).append(_number(weight))
    for pair, each in addends.items():
        yield pair, " + ".join(each).replace(f"+ {MINUS}", f"{MINUS} ")


def _number(weight: float) -> str:
    return (
        f"{weight:zg}" if weight == round(weight, 3) and abs(weight) < 1000 else format_amount(weight)
    ).replace("-", MINUS)


def _along(marks: Marks, ends: tuple[int, int], height: float, *, is_one_of_two: bool) -> Float64s:
    """Places for an edge's weight, the best first: on its line, and where no other edge passes."""
    (tail, head), scene = ends, marks.scene
    along = marks.points[head] - marks.points[tail]
    length, tips = max(float(np.hypot(*along)), 1e-9), _ARROWHEAD * scene.has_arrows
    free = max(length - marks.radii[[tail, head]].sum() - 2 * tips, 0)
    shares = (marks.radii[tail] + tips + free * (_HEAD_FIRST if is_one_of_two else _MIDDLE_FIRST)) / length
    across = along[::-1] * (1, -1) * (1 if tail < head else -1)
    on_line = marks.points[tail] + np.outer(shares, along)
    on_line += np.outer(2 * scene.bend * shares * (1 - shares), across)
    places: Float64s = (on_line + np.outer(_ASIDE * height / length, across)[:, None]).reshape(-1, 2)
    edges = scene.partition.network.edges
    starts, stops = marks.points[edges[(edges != sorted(ends)).any(axis=1)]].transpose(1, 0, 2)
    spans, offsets = stops - starts, places[:, None] - starts
    nearest = np.clip((offsets * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=1), 1e-9), 0, 1)
    is_crossed = (np.linalg.norm(offsets - nearest[..., None] * spans, axis=2) < 0.55 * height).any(axis=1)
    return places.take(np.argsort(is_crossed, kind="stable"), axis=0)

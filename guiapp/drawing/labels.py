"""Labels that never overlap. The most important nodes choose their places first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from guiapp.drawing.marks import Discs
from guiapp.drawing.palette import is_light
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import DARK, LIGHT, Theme, font, qcolour
from guiapp.runtime.arrays import Bools, Float32s, Int64s
from guiapp.runtime.text import one_line

_OUTSIDE_SIZE, _SMALLEST_INSIDE_SIZE = 11, 8
SMALLEST_NUMBERED_RADIUS = 6.9
"""A disc of this size has room for two digits."""
_CELL = 2
_MOST_CANDIDATES, _CANDIDATES_IN_A_CROWD = 300, 60
_ALWAYS_LABELLED, _FEWEST_IN_A_CROWD = 24, 7
_RIVAL_REACH, _RIVAL_SIZE = 6, 0.7
"""A disc so near a label, and so large beside the label's own, could claim it."""
_AREA_PER_LABEL, _AREA_PER_LABEL_IN_A_CROWD = 6000, 26000


@dataclass(frozen=True)
class Label:
    text: str
    box: QRectF
    size: int
    on_colour: int | None
    """The colour of the disc that the label is inside, or None if it stands beside its node."""
    pointer: QPointF | None = None
    """The centre of its node, if it could be taken for another's label."""


def elided(text: str, face: QFont, width: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)


def place_labels(
    scene: Scene, nodes: Int64s, discs: Discs, area: QRectF, *, crowded: bool, count: int | None = None
) -> list[Label]:
    """Label the nodes in the order given: `count` of them, or else as many as suit the area.

    Labels also avoid discs, where they can.
    """
    shape = int(area.width()) // _CELL + 1, int(area.height()) // _CELL + 1
    labelled, covered = np.zeros(shape, bool), np.zeros(shape, np.float32)
    # In a crowd, only minor nodes at the rim would find room, so they are not asked.
    candidates = _CANDIDATES_IN_A_CROWD if crowded else _MOST_CANDIDATES
    candidates = candidates if count is None else max(candidates, 2 * count)
    spots = list(zip(discs.centres[:candidates].tolist(), discs.radii[:candidates].tolist(), strict=True))
    is_selected = np.isin(nodes[:candidates], scene.selected[:candidates]).tolist()
    footprints = [
        _cells(covered, QRectF(x - 0.8 * radius, y - 0.8 * radius, 1.6 * radius, 1.6 * radius))
        for (x, y), radius in spots
    ]
    for footprint, (_, radius), matters in zip(footprints[::-1], spots[::-1], is_selected[::-1], strict=True):
        footprint[:] = radius + 100 if matters else radius
    room = area.width() * area.height() / _AREA_PER_LABEL
    if crowded:
        room = max(room * _AREA_PER_LABEL / _AREA_PER_LABEL_IN_A_CROWD, min(0.6 * room, _FEWEST_IN_A_CROWD))
    room, allowed_to_hide = (room, _ALWAYS_LABELLED) if count is None else (count, candidates)
    outside, inside = QFontMetricsF(font(_OUTSIDE_SIZE)), QFontMetricsF(font(100, bold=True))

    def is_free(box: QRectF) -> bool:
        return area.contains(box) and not _cells(labelled, box).any()

    labels: list[Label] = []
    for rank, ((x, y), radius) in enumerate(spots):
        if len(labels) == count:
            break
        text = one_line(scene.label(int(nodes[rank])))
        label = None
        is_short = len(text) <= 2 or text.isdigit() or scene.group_label is not None
        width = inside.horizontalAdvance(text) / 100 if radius >= 6 and is_short else 0.0
        size = int(min(12, 1.2 * radius, 1.66 * radius / width)) if width else 0
        if size >= _SMALLEST_INSIDE_SIZE:
            box = QRectF(x - width * size / 2, y - size * 0.4, width * size, size * 0.8)
            label = Label(text, box, size, int(discs.colours[rank])) if is_free(box) else None
        elif text and room >= 1:
            boxes = _places_beside(x, y, radius, outside.horizontalAdvance(text) + 5, _OUTSIDE_SIZE + 3)
            own = footprints[rank].copy()
            footprints[rank][:] = 0
            if place := _clearest(filter(is_free, boxes), covered, radius, rank < allowed_to_hide):
                label = Label(text, place[0], _OUTSIDE_SIZE, None, QPointF(x, y) if place[1] else None)
            footprints[rank][:] = own
        if label is not None:
            gap = 8 if crowded and count is None and label.on_colour is None else 0
            _cells(labelled, label.box.adjusted(-gap, -gap, gap, gap))[:] = True
            labels.append(label)
            if label.on_colour is None:
                room -= 1
    return labels


def paint_labels(painter: QPainter, labels: list[Label], theme: Theme) -> None:
    for label in labels:
        if label.on_colour is None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(theme.canvas, 0.72))
            painter.drawRoundedRect(label.box, 3, 3)
            colour = theme.text
            if label.pointer is not None:
                _paint_pointer(painter, label.box, label.pointer, colour)
        else:
            colour = DARK.canvas if is_light(label.on_colour) else LIGHT.canvas
        paint_text(painter, label.text, label.box, font(label.size, bold=label.on_colour is not None), colour)


def paint_text(
    painter: QPainter, text: str, box: QRectF, face: QFont, colour: int, align: float = 0.5
) -> None:
    """One line of plain text, centred on its capitals. `align` is 0 for left, 0.5 for centre, 1 for right."""
    metrics = QFontMetricsF(face)
    left = box.left() + align * (box.width() - metrics.horizontalAdvance(text))
    painter.setFont(face)
    painter.setPen(qcolour(colour))
    painter.drawText(QPointF(left, box.center().y() + metrics.capHeight() / 2), text)


def _paint_pointer(painter: QPainter, box: QRectF, centre: QPointF, colour: int) -> None:
    x, y = (
        min(max(centre.x(), box.left() + 1), box.right() - 1),
        min(max(centre.y(), box.top() + 2), box.bottom() - 2),
    )
    painter.setPen(QPen(qcolour(colour), 0.9))
    painter.drawLine(centre, QPointF(x, y))


def _places_beside(x: float, y: float, radius: float, width: float, height: float) -> Iterator[QRectF]:
    gap, slant = radius + _CELL + 1, 0.8 * radius + _CELL
    for left, top in (
        (x + gap, y - height / 2),
        (x - gap - width, y - height / 2),
        (x - width / 2, y - gap - height),
        (x - width / 2, y + gap),
        (x + slant, y - slant - height),
        (x + slant, y + slant),
        (x - slant - width, y - slant - height),
        (x - slant - width, y + slant),
    ):
        yield QRectF(left, top, width, height)


def _clearest(
    boxes: Iterator[QRectF], covered: Float32s, radius: float, may_hide: bool
) -> tuple[QRectF, bool] | None:
    """The best box, and whether a rival disc is near it. It covers a disc only if it `may_hide` one."""
    best, least = None, np.inf
    for box in boxes:
        hidden = float(_cells(covered, box).sum())
        if hidden < least and (may_hide or not hidden):
            around = box.adjusted(-_RIVAL_REACH, -_RIVAL_REACH, _RIVAL_REACH, _RIVAL_REACH)
            has_rival = bool(_cells(covered, around).max(initial=0) >= _RIVAL_SIZE * radius)
            if (cost := hidden + (radius**2 if has_rival else 0)) < least:
                best, least = (box, has_rival), cost
            if not cost:
                break
    return best


def _cells[Grid: (Bools, Float32s)](grid: Grid, box: QRectF) -> Grid:
    left, top, right, bottom = cast("tuple[float, float, float, float]", box.getCoords())
    if left < 0 or top < 0:
        left, top, right, bottom = max(left, 0), max(top, 0), max(right, 0), max(bottom, 0)
    return grid[int(left) // _CELL : int(right) // _CELL + 1, int(top) // _CELL : int(bottom) // _CELL + 1]

"""Communities' names, each where its members are thickest and least mixed with others."""

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.label_choices import USUAL_LABEL
from guiapp.drawing.label_room import LabelRoom, box_about
from guiapp.drawing.labels import Label, set_in_lines
from guiapp.drawing.long_tail import MOST_COLOURED
from guiapp.drawing.marks import Marks
from guiapp.drawing.scene import Scene
from guiapp.runtime.arrays import Float32s, Float64s, Int32s, Int64s

_CELL, _FINE_CELL, _BLUR = 12, 3, 22.0
_NODES_SAMPLED, _LEAST_SHARE = 15_000, 0.01
_SMALLEST_SIZE, _LARGEST_SIZE = 12, 17
_ON_ITS_OWN, _LEAST_MAJORITY, _LONGEST_LEADER = 0.015, 0.3, 220.0


def middle_of(scene: Scene, community: int) -> Float64s:
    """What a moved name's offset starts from. It depends on no view."""
    return np.asarray(np.median(scene.positions[scene.partition.membership == community], axis=0), np.float64)


def place_names(marks: Marks, room: LabelRoom, *, automatic: bool) -> list[Label]:
    """The names that the user asked for and, if `automatic`, those of the coloured communities in view."""
    scene, view, choices = marks.scene, marks.viewport, marks.scene.styles.name_choices
    wanted = [each for each, choice in choices.items() if choice.is_wanted]
    if not (automatic or wanted):
        return []
    # Dragged nodes count, so that picking one up moves no name.
    nodes = np.append(marks.visible, scene.dragged)
    counts = np.bincount(scene.partition.membership[nodes], minlength=1)
    named = sorted(
        (each for each in wanted if each < len(counts) and counts[each]),
        key=lambda each: choices[each].offset is None,
    )
    if automatic:
        named += [
            each
            for each in np.argsort(-counts, kind="stable")[: 2 * MOST_COLOURED].tolist()
            if each not in choices
            and not scene.styles.is_grey(each)
            and counts[each] >= (1 if each in scene.styles.names else _LEAST_SHARE * len(nodes))
        ][:MOST_COLOURED]
    if not named:
        return []

    # The grid moves with the layout, so that names stay put during a pan.
    corner = view.to_pixels(np.zeros(2)) % _CELL - _CELL
    xs, ys = (
        start + _CELL * (np.arange(int(length) // _CELL + 2) + 0.5)
        for start, length in zip(corner, (view.width, view.height), strict=True)
    )
    densities = _densities(marks, nodes, counts, named, corner, xs, ys)
    total, covered = densities.sum(axis=0) + 1e-6, _covered_sums(room)
    shrink = float(np.interp(view.width, [330, 900], [0.72, 1])) * scene.appearance.label_scale
    labels = []
    for community, density in zip(named, densities, strict=False):
        choice, majority = choices.get(community, USUAL_LABEL), density / total
        strength = density * majority
        peak = np.unravel_index(strength.argmax(), strength.shape)
        if majority[peak] < _LEAST_MAJORITY / 2 and not choice.is_wanted:
            continue
        strength /= max(float(strength[peak]), 1e-12)
        usual = _SMALLEST_SIZE + (_LARGEST_SIZE - _SMALLEST_SIZE) * counts[community] / counts.max()
        size = max(
            round(usual * shrink * choice.scale), round(10 * choice.scale * scene.appearance.label_scale)
        )
        lines, width, height = set_in_lines(scene.styles.name(community), size, bold=True)
        half = np.array([width, height]) / 2
        is_home = (strength > _ON_ITS_OWN) & (majority >= min(_LEAST_MAJORITY + 0.2, 0.8 * majority[peak]))
        if choice.offset is not None:
            place = (
                middle_of(scene, community)
                + np.multiply(choice.offset, (1, -1)) * scene.sizes.extent.longer_side
            )
            middle = view.to_pixels(place)
            if not view.rect.contains(QPointF(*middle)) and not automatic and scene.sizes.zoom(view) > 1.5:
                continue
            middle = room.within(middle, half)
            cell = np.abs(xs - middle[0]).argmin(), np.abs(ys - middle[1]).argmin()
        else:
            distances = np.hypot(np.maximum(np.abs(xs - xs[peak[0]]) - half[0], 0)[:, None], ys - ys[peak[1]])
            merits = np.where(
                is_home,
                0.6 + 0.5 * majority + strength,
                0.8 - 0.5 * (1 - majority) * np.minimum(total / total[peak], 1),
            ) - distances / (2 * _LONGEST_LEADER)
            hidden = _sums_under(covered, xs, ys, half)
            # Among specks a name has to lie on some nodes. Elsewhere it lies on none.
            faults = (
                hidden / (width * height / _FINE_CELL**2) * 6 if room.among_specks else 10.0 * (hidden > 0)
            )
            merits -= (
                faults + 10 * (~is_home & (distances > _LONGEST_LEADER)) + 100 * _is_taken(room, xs, ys, half)
            )
            cell = np.unravel_index(merits.argmax(), merits.shape)
            if merits[cell] < -5 and not choice.is_wanted:
                continue
            middle = room.within(np.array([xs[cell[0]], ys[cell[1]]]), half)
        pointer = (
            None
            if is_home[cell]
            else _member_towards(marks, nodes, community, middle, np.array([xs[peak[0]], ys[peak[1]]]))
        )
        box = box_about(middle, half)
        label = Label(
            lines, box, size, community=community, colour=scene.styles.colour(community), pointer=pointer
        )
        labels.append(room.take(label, margin=3))
    return labels


def _densities(
    marks: Marks,
    nodes: Int64s,
    counts: Int64s,
    named: list[int],
    corner: Float64s,
    xs: Float64s,
    ys: Float64s,
) -> Float32s:
    """A grid for each of the named communities, and a last one for all the rest."""
    layer_of = np.full(len(counts), len(named))
    layer_of[named] = np.arange(len(named))
    every = 1 + len(nodes) // _NODES_SAMPLED
    strides = np.where((counts < 100 * every) & (layer_of < len(named)), 1, every)
    communities = marks.scene.partition.membership[nodes]
    is_sampled = nodes % strides[communities] == 0
    nodes, communities = nodes[is_sampled], communities[is_sampled]
    columns, rows = (
        np.clip((marks.points[nodes] - corner) // _CELL, 0, (len(xs) - 1, len(ys) - 1)).astype(int).T
    )
    shape = len(named) + 1, len(xs), len(ys)
    cells = np.ravel_multi_index((layer_of[communities], columns, rows), shape)
    grids = np.bincount(cells, strides[communities], np.prod(shape)).reshape(shape).astype(np.float32)
    across, down = (
        np.exp(-0.5 * np.minimum(((each[:, None] - each) / _BLUR) ** 2, 40)).astype(np.float32)
        for each in (xs, ys)
    )
    return np.asarray(across @ grids @ down, np.float32)


def _covered_sums(room: LabelRoom) -> Int32s:
    """A summed-area table of the fine cells that discs touch."""
    limits = int(room.area.width()) // _FINE_CELL + 1, int(room.area.height()) // _FINE_CELL + 1
    centres, reaches = room.discs.centres, room.reaches[:, None]
    lows = np.clip((centres - reaches) // _FINE_CELL + 1, 1, limits).astype(int)
    highs = np.clip((centres + reaches) // _FINE_CELL + 2, 1, np.add(limits, 1)).astype(int)
    steps = np.zeros(np.add(limits, 2), np.int32)
    for one, other, sign in ((lows, lows, 1), (lows, highs, -1), (highs, lows, -1), (highs, highs, 1)):
        np.add.at(steps, (one[:, 0], other[:, 1]), sign)
    is_covered = steps.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32) > 0
    return is_covered.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)


def _sums_under(sums: Int32s, xs: Float64s, ys: Float64s, half: Float64s) -> Int32s:
    """For a box at each point of the grid."""
    (left, right), (top, bottom) = (
        np.clip(
            [(middles - extent) // _FINE_CELL, (middles + extent) // _FINE_CELL + 1], 0, count - 1
        ).astype(int)
        for middles, extent, count in zip((xs, ys), half, sums.shape, strict=True)
    )
    strips = sums[right] - sums[left]
    return np.asarray(strips[:, bottom] - strips[:, top], np.int32)


def _is_taken(room: LabelRoom, xs: Float64s, ys: Float64s, half: Float64s) -> Float64s:
    """Above zero where a box would meet another, or leave the picture."""
    across, down = (
        np.abs(middles[:, None] - room.boxes[:, axis]) < room.boxes[:, 2 + axis] + half[axis]
        for axis, middles in enumerate((xs, ys))
    )
    is_out = (np.abs(xs - room.area.width() / 2) > room.area.width() / 2 - half[0])[:, None] | (
        np.abs(ys - room.area.height() / 2) > room.area.height() / 2 - half[1]
    )
    return np.asarray(across.astype(float) @ down.T + is_out, np.float64)


def _member_towards(marks: Marks, nodes: Int64s, community: int, name: Float64s, peak: Float64s) -> QPointF:
    """One in the thick of the community, on the side that faces its name."""
    points = marks.points[nodes[marks.scene.partition.membership[nodes] == community]]
    return QPointF(*points[(np.hypot(*(points - name).T) + 1.5 * np.hypot(*(points - peak).T)).argmin()])

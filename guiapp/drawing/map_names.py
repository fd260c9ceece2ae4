"""Communities' names on the map: among specks, on the thick of each; among discs, in a gap at its edge."""

from dataclasses import replace
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF

from guiapp.drawing.label_choices import USUAL_LABEL
from guiapp.drawing.label_room import LabelRoom, box_about, gaps_from
from guiapp.drawing.labels import Label, set_in_lines
from guiapp.drawing.marks import Marks
from guiapp.drawing.name_grid import CELL, NameGrid
from guiapp.drawing.scene import Scene
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Float32s, Float64s, Int64s

_LEAST_SHARE, _LEAST_MAJORITY, _THIN = 0.01, 0.15, 0.04
_SMALLEST_SIZE, _LARGEST_SIZE, _SHARE_FOR_LARGEST = 11, 17, 0.15
_NEAR, _LONGEST_LEADER, _MOST_SAMPLED, _MOST_MEMBERS = 24.0, 90.0, 1000, 32
_MARGIN, _UNFIT, _MOST_NAMED = 2, 10_000.0, 30
_last_names: WeakKeyDictionary[Partition, tuple[Float64s, Float64s, object, list[Label]]] = (
    WeakKeyDictionary()
)


def middle_of(scene: Scene, community: int) -> Float64s:
    """What a moved name's offset starts from. It depends on no view."""
    return np.asarray(np.median(scene.positions[scene.partition.membership == community], axis=0), np.float64)


def place_names(marks: Marks, room: LabelRoom, *, automatic: bool) -> list[Label]:
    """The names that the user asked for and, if `automatic`, those of the coloured communities in view."""
    scene, styles = marks.scene, marks.scene.styles
    if not (automatic or styles.name_choices):
        return []
    # Dragged nodes count, so that picking one up moves no name.
    nodes = np.append(marks.visible, scene.dragged)
    counts = np.bincount(scene.partition.membership[nodes], minlength=1)
    if not (named := _named(scene, counts, automatic=automatic)):
        return []
    # Selecting and dragging change none of this, and their frames need not wait for the names.
    names = {each: styles.name(each) for each in named}
    looks = [(each, names[each], styles.colour(each), styles.name_choices.get(each)) for each in named]
    key = (
        marks.viewport,
        scene.appearance,
        scene.with_regions,
        scene.sizes.unit,
        scene.sizes.smallest,
        looks,
        room.boxes.tobytes(),
    )
    last = _last_names.get(scene.partition)
    if last and last[0] is scene.positions and last[1] is scene.sizes.relative and last[2] == key:
        return [room.take(each, _MARGIN) for each in last[3]]
    labels = _placed(marks, room, nodes, counts, names)
    _last_names[scene.partition] = scene.positions, scene.sizes.relative, key, labels
    return labels


def _placed(
    marks: Marks, room: LabelRoom, nodes: Int64s, counts: Int64s, names: dict[int, str]
) -> list[Label]:
    scene, view, choices = marks.scene, marks.viewport, marks.scene.styles.name_choices
    communities = scene.partition.membership[nodes]
    grid, labels = NameGrid(marks, room, nodes, counts, list(names)), []
    shrink = float(np.interp(view.width, [330, 900], [0.72, 1])) * (1 if room.among_specks else 0.92)
    for (community, name), density in zip(names.items(), grid.densities, strict=False):
        choice, majority = choices.get(community, USUAL_LABEL), density / grid.total
        strength = density * majority
        strength /= max(strength.item(thickest := strength.argmax()), 1e-12)
        if majority.item(thickest) < _LEAST_MAJORITY and not choice.is_wanted:
            continue
        share = counts[community] / max(counts.max(), _SHARE_FOR_LARGEST * len(nodes))
        usual = max(shrink * (_SMALLEST_SIZE + (_LARGEST_SIZE - _SMALLEST_SIZE) * share), _SMALLEST_SIZE)
        size = round(usual * choice.scale * scene.appearance.label_scale)
        sample = marks.points[nodes[communities == community][:_MOST_SAMPLED]]
        members = cache(partial(_typical_members, grid, sample, strength))
        lines, width, height = set_in_lines(name, size, bold=True)
        half, merit = np.array([width, height]) / 2, 0.0
        if choice.offset is not None:
            shift = np.multiply(choice.offset, (1, -1)) * scene.sizes.extent.longer_side
            middle = view.to_pixels(middle_of(scene, community) + shift)
            if not view.rect.contains(QPointF(*middle)) and scene.sizes.zoom(view) > 1.5:
                continue
        elif room.among_specks:
            middle, merit = _on_the_thick(grid, half, community, density, strength)
        else:
            reach = max(view.width, view.height) if choice.is_wanted else _LONGEST_LEADER
            middle, merit = _in_a_gap(grid, half, community, density, members(), reach)
            if merit < -_NEAR:
                narrow, *extent = set_in_lines(name, size, bold=True, narrow=True)
                other, other_merit = _in_a_gap(
                    grid, np.divide(extent, 2), community, density, members(), reach
                )
                if other_merit > merit + CELL:
                    lines, half, middle, merit = narrow, np.divide(extent, 2), other, other_merit
        middle = room.within(middle, half)
        label = Label(
            lines, box_about(middle, half), size, community=community, colour=scene.styles.colour(community)
        )
        if room.among_specks:
            is_near = gaps_from(middle[None], half, sample).min() < _NEAR
            is_plain = is_near and strength[grid.cells_of(middle)] > _THIN
        else:
            gaps = gaps_from(middle[None], half, marks.points[nodes])[0]
            is_plain = gaps.min() < _NEAR and communities[gaps.argmin()] == community
        if not is_plain:
            label = replace(
                label, pointer=QPointF(*members()[gaps_from(middle[None], half, members()).argmin()])
            )
        if choice.is_wanted or (merit > -_LONGEST_LEADER and not room.is_crossed_by(label)):
            labels.append(room.take(label, _MARGIN))
    return labels


def _named(scene: Scene, counts: Int64s, *, automatic: bool) -> list[int]:
    """In the order in which they choose their places."""
    styles, choices = scene.styles, scene.styles.name_choices
    wanted = [
        each for each, choice in choices.items() if choice.is_wanted and each < len(counts) and counts[each]
    ]
    usual = [
        each
        for each in np.argsort(-counts, kind="stable")[: 2 * _MOST_NAMED if automatic else 0].tolist()
        if each not in choices
        and not styles.is_grey(each)
        and counts[each] >= (1 if each in styles.names else _LEAST_SHARE * counts.sum())
    ]
    return sorted(wanted, key=lambda each: choices[each].offset is None) + usual[:_MOST_NAMED]


def _typical_members(grid: NameGrid, points: Float64s, strength: Float32s) -> Float64s:
    """A few that are not strays."""
    strengths = strength[grid.cells_of(points)]
    points = points[strengths >= 3 * _THIN * strengths.max()]
    return points[:: 1 + len(points) // _MOST_MEMBERS]


def _on_the_thick(
    whole: NameGrid, half: Float64s, community: int, density: Float32s, strength: Float32s
) -> tuple[Float64s, float]:
    """A name has to lie on some specks, but it keeps off the larger discs and its neighbours' ground."""
    is_thick = strength >= min(_THIN, float(strength.max()))
    grid, part = whole.near(
        np.flatnonzero(is_thick.any(axis=1)), np.flatnonzero(is_thick.any(axis=0)), half + CELL
    )
    density, strength = density[part], strength[part]
    foreign = grid.at_worse_end(half, (grid.leading - density) / np.maximum(grid.total, 1))
    merits = strength + 0.5 * density / grid.total - 1.5 * foreign - grid.share_on_others(half, community)
    return grid.best_of(
        merits - 6 * grid.share_on_discs(half) - _UNFIT * (grid.is_taken(half) | ~is_thick[part])
    )


def _in_a_gap(
    whole: NameGrid, half: Float64s, community: int, density: Float32s, members: Float64s, reach: float
) -> tuple[Float64s, float]:
    """The merit is in pixels: minus the distance to the members, and more for lying by or on others."""
    grid, part = whole.near(*whole.cells_of(members), half + reach)
    across, down = (
        np.maximum(np.abs(places - members[:, axis, None]) - half[axis], 0).astype(np.float32) ** 2
        for axis, places in enumerate((grid.xs, grid.ys))
    )
    nearest = np.sqrt((across[:, :, None] + down[:, None]).min(axis=0))
    x, y = members.mean(axis=0)
    distances = nearest + 0.1 * np.sqrt(np.square(grid.xs - x)[:, None] + np.square(grid.ys - y))
    distances += _NEAR * grid.at_worse_end(half, (grid.total - density[part]) / np.maximum(grid.total, 1))
    distances += 2 * _NEAR * np.sqrt(grid.share_on_others(half, community))
    return grid.best_of(-distances - _UNFIT * (grid.is_taken(half) | (grid.share_on_discs(half) > 0)))

"""Which labels a picture has: communities' names in a crowd, and nodes' labels, shared out by community."""

import heapq
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from guiapp.drawing.label_choices import USUAL_LABEL, LabelChoice
from guiapp.drawing.label_room import LONG_LEADERS, SHORT_LEADERS, LabelRoom, box_about
from guiapp.drawing.labels import Label, set_in_lines
from guiapp.drawing.map_names import middle_of, place_names
from guiapp.drawing.marks import Discs, Marks
from guiapp.drawing.scene import Scene
from guiapp.drawing.viewport import Viewport
from guiapp.graph.graph import no_nodes
from guiapp.runtime.arrays import Float64s, Int64s

CROWD, SPECKS = 300, 2000
"""With more nodes in view than the first, communities are named. Above the second, they are specks."""
_OUTSIDE_SIZE, _SMALLEST_INSIDE_SIZE, _LARGEST_INSIDE_SIZE = 11, 8, 12
_AREA_PER_LABEL, _AREA_PER_LABEL_IN_A_CROWD = 6000, 26000
_FEWEST, _FEWEST_IN_A_CROWD, _LEADING, _MOST_TRIED_IN_A_CROWD = 40, 7, 12, 24
_SHARE_INSIDE, _SMALLEST_RING = 0.85, 2.5


@dataclass(frozen=True, eq=False)
class Lettering:
    labels: list[Label] = field(default_factory=list)
    is_inside: bool = False
    """Whether nodes' labels are in their discs. Otherwise they are all beside them."""
    guarded: Int64s = field(default_factory=no_nodes)
    """The nodes that no label may hide: all in view or, among specks, the largest."""

    def at(self, pixel: QPointF) -> Label | None:
        return next(
            (each for each in self.labels if each.on_colour is None and each.box.contains(pixel)), None
        )


def lettering_of(marks: Marks) -> Lettering:
    scene, visible = marks.scene, marks.visible
    if not scene.with_labels or len(visible) + len(scene.dragged) == 0:
        return Lettering()
    choices, count = node_choices(scene), scene.appearance.label_count
    is_crowd, among_specks = len(visible) > CROWD, len(visible) > SPECKS
    wanted = [node for node, choice in choices.items() if choice.is_wanted]
    asked = visible[np.isin(visible, wanted)] if wanted else no_nodes()
    is_lone = is_crowd and len(scene.selected) == 1 and int(scene.selected[0]) not in choices
    selected = visible[visible == scene.selected[0]] if is_lone else no_nodes()
    guarded = np.unique(
        np.concatenate([visible[: CROWD if among_specks else None], asked, scene.dragged[:CROWD]])
    )
    room = LabelRoom(marks.viewport.rect, guarded, marks.discs(guarded), among_specks=among_specks)

    inside = None if is_crowd else _all_inside(marks, np.append(visible, scene.dragged[:CROWD]), choices)
    labels = [] if inside is not None else _asked_for(marks, room, asked, choices)
    has_names = scene.group_label is None and scene.appearance.names
    is_divided = len(scene.partition.communities) > 1
    names = (
        place_names(
            marks,
            room,
            automatic=is_divided and (is_crowd or scene.appearance.colour_by != "community"),
        )
        if has_names
        else []
    )
    if inside is not None:
        most = None if count is None else count + len(asked)
        inside.sort(key=lambda each: each.node not in wanted)
        return Lettering(names + inside[:most], True, guarded)
    labels += _asked_for(marks, room, selected, choices)
    if count is not None or not (is_crowd and (names or _are_bare_numbers(scene, visible))):
        labels += _shared_out(marks, room, visible[~np.isin(visible, [*choices, *selected.tolist()])], count)
    if among_specks:
        labels = [_ringed(marks, room, each) for each in labels]
    return Lettering(names + labels, False, guarded)


def node_choices(scene: Scene) -> dict[int, LabelChoice]:
    """By index, for the nodes that the scene has. A whole community's disc takes its name's choice."""
    if scene.group_label is not None:
        chosen, partition = scene.styles.name_choices, scene.partition
        discs = np.flatnonzero(
            np.isin(partition.membership, list(chosen)) & (partition.sizes[partition.membership] == 1)
        )
        of_names = {disc: chosen[int(partition.membership[disc])] for disc in discs.tolist()}
        return {
            disc: LabelChoice(each.shown, each.scale)
            for disc, each in of_names.items()
            if each.shown is not None or each.scale != 1
        }
    choices = {}
    for name, choice in scene.label_choices.items():
        with suppress(KeyError):  # a filter or a view has set it aside
            choices[scene.graph.index_of(name)] = choice
    return choices


def label_size(scene: Scene, choice: LabelChoice = USUAL_LABEL) -> int:
    return round(_OUTSIDE_SIZE * scene.appearance.label_scale * choice.scale)


def offset_of(scene: Scene, viewport: Viewport, label: Label) -> tuple[float, float]:
    """As `LabelChoice.offset`, for a label that is to stay where it is."""
    if label.community is None:
        start, unit = scene.positions[label.node], _offset_unit(scene, viewport)
    else:
        start, unit = middle_of(scene, label.community), scene.sizes.extent.longer_side * viewport.scale
    x, y = viewport.to_pixels(start).tolist()
    return (label.box.center().x() - x) / unit, (label.box.center().y() - y) / unit


def labels_inside(scene: Scene, nodes: Int64s, discs: Discs, choices: dict[int, LabelChoice]) -> list[Label]:
    """For those of the nodes whose labels fit in their discs."""
    labels = []
    for node, (x, y), radius, colour in zip(
        nodes.tolist(), discs.centres.tolist(), discs.radii.tolist(), discs.colours.tolist(), strict=True
    ):
        choice = choices.get(node, USUAL_LABEL)
        if radius < 6 or choice.shown is False:
            continue
        text = scene.label(node)
        if not (len(text) <= 2 or text.isdigit() or scene.group_label is not None):
            continue
        lines, width, _ = set_in_lines(text, 100, bold=True)
        width, scale = max(width - 3, 1) / 100, scene.appearance.label_scale * choice.scale
        size = int(
            min(_LARGEST_INSIDE_SIZE * scale, 1.2 * radius / max(len(lines), 1), 1.66 * radius / width)
        )
        if lines and size >= _SMALLEST_INSIDE_SIZE * scale:
            height = size * (1.15 * len(lines) - 0.35 * (len(lines) == 1))
            box = QRectF(x - width * size / 2, y - height / 2, width * size, height)
            labels.append(Label(lines, box, size, node, on_colour=colour))
    return labels


def _all_inside(marks: Marks, nodes: Int64s, choices: dict[int, LabelChoice]) -> list[Label] | None:
    """None if the labels are to stand beside their discs, since too many would not fit in them."""
    scene, area = marks.scene, marks.viewport.rect
    if any(each.offset is not None for each in choices.values()):
        return None
    labels = labels_inside(scene, nodes, marks.discs(nodes), choices)
    unfit = (
        set(nodes.tolist())
        - {each.node for each in labels}
        - {node for node, each in choices.items() if each.shown is False}
    )
    allowed = 0 if scene.group_label is not None else (1 - _SHARE_INSIDE) * len(nodes)
    if len(unfit) > allowed or unfit & choices.keys():
        return None
    kept: list[Label] = []
    for label in labels:
        if (
            scene.present[label.node]
            and area.contains(label.box)
            and not any(label.box.intersects(each.box) for each in kept)
        ):
            kept.append(label)
    return kept


def _asked_for(marks: Marks, room: LabelRoom, nodes: Int64s, choices: dict[int, LabelChoice]) -> list[Label]:
    scene, labels = marks.scene, []
    for node in sorted(nodes.tolist(), key=lambda node: choices.get(node, USUAL_LABEL).offset is None):
        choice = choices.get(node, USUAL_LABEL)
        subject = (
            node,
            marks.points[node],
            _reach(marks, room, node),
            scene.label(node),
            label_size(scene, choice),
        )
        if choice.offset is None:
            label = room.beside(*subject, LONG_LEADERS, insists=True)
        else:
            label = room.at(
                *subject, marks.points[node] + np.multiply(choice.offset, _offset_unit(scene, marks.viewport))
            )
        if label is not None and label.lines:
            labels.append(room.take(label))
    return labels


def _shared_out(marks: Marks, room: LabelRoom, nodes: Int64s, count: int | None) -> list[Label]:
    """Communities take turns as parties take seats under Sainte-Laguë's rule, each with its largest node."""
    scene, is_crowd, size = marks.scene, len(nodes) > CROWD, label_size(marks.scene)
    area = room.area.width() * room.area.height() / scene.appearance.label_scale**2
    usual = (
        max(area / _AREA_PER_LABEL_IN_A_CROWD, _FEWEST_IN_A_CROWD)
        if is_crowd
        else max(area / _AREA_PER_LABEL, _FEWEST)
    )
    most = int(usual) if count is None else count
    tries = max(_MOST_TRIED_IN_A_CROWD if is_crowd else CROWD, 0 if count is None else 4 * count)
    # Groups stand for communities already, and go by their own sizes.
    communities = scene.partition.membership[nodes] * (scene.group_label is None)
    sizes = np.bincount(communities)
    turns = [
        (-float(sizes[each]), each, 0, 0)
        for each in np.argsort(-sizes, kind="stable")[:tries].tolist()
        if sizes[each]
    ]
    members: dict[int, Int64s] = {}
    labels: list[Label] = []
    for turn in range(tries):
        if not turns or len(labels) >= most:
            break
        _, community, tried, won = heapq.heappop(turns)
        if not tried:
            members[community] = nodes[communities == community]
        node = int(members[community][tried])
        leaders: tuple[float, ...] = SHORT_LEADERS if turn < 3 * _LEADING or count is not None else ()
        if (count is not None) if is_crowd else turn < _LEADING:
            leaders = LONG_LEADERS
        reach = _reach(marks, room, node)
        # A group's name on an edge would run into that edge's weight, and read as a sum.
        edges = None if scene.group_label is None or is_crowd else _edge_directions(marks, node)
        label = room.beside(node, marks.points[node], reach, scene.label(node), size, leaders, edges=edges)
        if label is not None:
            labels.append(room.take(label, margin=4 if is_crowd and count is None else 0))
        tried, won = tried + 1, won + (label is not None)
        if tried < sizes[community]:
            # A failure counts for a little, or a community with no room would use up every try.
            heapq.heappush(
                turns, (-float(sizes[community]) / (1.5 * won + 0.5 * tried + 1), community, tried, won)
            )
    return labels


def _edge_directions(marks: Marks, node: int) -> Float64s:
    """With that of a self-loop, which lies above and to the right."""
    adjacency = marks.scene.graph.adjacency
    others = adjacency.neighbours[adjacency.slots_of(np.array([node]))[0]]
    ways = np.vstack([marks.points[others] - marks.points[node], (1, -2)])
    return np.asarray(ways / np.maximum(np.hypot(*ways.T), 1e-9)[:, None])


def _reach(marks: Marks, room: LabelRoom, node: int) -> float:
    reach = room.reach_of(node) or float(marks.radii[node])
    return max(reach + 0.5, _SMALLEST_RING) if room.among_specks else reach


def _ringed(marks: Marks, room: LabelRoom, label: Label) -> Label:
    assert label.node is not None
    return replace(
        label, ring=box_about(marks.points[label.node], np.full(2, _reach(marks, room, label.node)))
    )


def _offset_unit(scene: Scene, viewport: Viewport) -> float:
    """Zooming in leaves a label as near to its node as it was."""
    return scene.sizes.extent.longer_side * viewport.scale / max(scene.sizes.zoom(viewport), 1)


def _are_bare_numbers(scene: Scene, visible: Int64s) -> bool:
    return scene.graph.label_column is None and all(
        scene.label(node).isdigit() for node in visible[:20].tolist()
    )

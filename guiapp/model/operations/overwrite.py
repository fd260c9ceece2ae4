"""What an output may not replace: a file that was read, and a project with work that would be lost."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from guiapp.drawing.appearance import Appearance
from guiapp.formats.errors import FileProblem
from guiapp.graph.editing.former_names import without_former_names
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Joined, Read, edits_in
from guiapp.layout.tuning import Tuning
from guiapp.model.project_file import SavedBy
from guiapp.model.provenance import Subdivided, hand_edits
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
lazy from guiapp.model.project.read import read_project

_WAYS_ON = "Choose another name, or replace it with --force (force=True in Python)."


def refuse_to_replace_input(output: Path, inputs: Iterable[Path | str]) -> None:
    for each in inputs:
        with suppress(OSError):
            if output.samefile(each):
                raise CoterieError(f"{output} is being read, and writing would replace it. {_WAYS_ON}")


def refuse_to_replace_source(output: Path, graph: Graph) -> None:
    """A project does not say where its graph's files lie, so they are known by name and size."""
    refuse_to_replace_input(output, graph.input_paths)
    for step in graph.provenance:
        if isinstance(step, Read | Joined) and step.file == output.name and output.is_file():
            is_beside = any(each.parent.resolve() == output.parent.resolve() for each in graph.input_paths)
            if is_beside if step.size is None else step.size == output.stat().st_size:
                raise CoterieError(
                    f"The graph was read from {output}, and writing would replace it. {_WAYS_ON}"
                )


def refuse_to_replace_other_table(path: Path, headings: tuple[str, ...]) -> None:
    """Unless the text file there begins with these headings."""
    starts = tuple(f"{mark.join(headings)}{mark}".encode() for mark in ",\t")
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            if file.readline(1000).startswith(starts):
                return
        raise CoterieError(f"{path} is there already, and holds something else. {_WAYS_ON}")


def saved_by_script(snapshot: Snapshot) -> SavedBy:
    return SavedBy(is_script=True, source=None if snapshot.project is None else snapshot.project.path.name)


def keeping_work_in(path: Path, new: Snapshot, *, is_complete: bool = True) -> Job[Snapshot]:
    """What to write over a project: the new one, with the old one's checks if they are of the same graph.

    It refuses if other work would be lost. Before its long work, a command can ask about all but the results
    that it has yet to add.
    """
    if not path.is_file() or path.stat().st_size == 0:
        return new
    try:
        old = yield from read_project(path, f"Looking at {path.name}")
    except FileProblem as problem:
        raise CoterieError(
            f"{path} is there already, and may hold work that cannot be checked. {problem.problem} {_WAYS_ON}"
        ) from problem
    if not _is_same_graph(old.state.whole.without_slices, new.state.whole.without_slices):
        title = f" ({old.state.whole.title})" if old.state.whole.title else ""
        raise CoterieError(f"{path} is a project of another graph{title}. {_WAYS_ON}")
    if old.state.whole.slicing == new.state.whole.slicing and _has_same_arcs_and_sides(
        old.state.whole, new.state.whole
    ):
        checks = new.state.checks
        earlier = [each for each in old.state.checks if not any(own.replaces(each) for own in checks)]
        new = replace(new, state=replace(new.state, checks=(*earlier, *checks)))
        old = replace(old, state=replace(old.state, checks=()))
    # What a script made from the same source, it can make again.
    if old.project is not None and old.project.saved_by == saved_by_script(new):
        return new
    held, kept = (_hand_work(each) | (_results(each) if is_complete else {}) for each in (old, new))
    if lost := [what for what, items in held.items() if items - kept[what]]:
        raise CoterieError(f"{path} holds work that would be lost: {', '.join(lost)}. {_WAYS_ON}")
    return new


def _is_same_graph(one: Graph, other: Graph) -> bool:
    """The same file, read with another column as the weight, still gives the same graph."""
    if not np.array_equal(one.edges, other.edges) or list(map(str, one.names)) != list(map(str, other.names)):
        return False
    return one.rows.weight_name != other.rows.weight_name or np.array_equal(one.weights, other.weights)


def _has_same_arcs_and_sides(one: Graph, other: Graph) -> bool:
    parts = ((each.rows.ends, each.rows.weights, each.sides) for each in (one, other))
    return one.directed == other.directed and all(map(np.array_equal, *parts, strict=True))


def _hand_work(snapshot: Snapshot) -> dict[str, set[Hashable]]:
    state, marks = snapshot.state, snapshot.state.marks_in_whole
    histories = state.histories
    places = snapshot.positions_in_whole[marks.placed_by_hand]
    return {
        "edits by hand": {
            state.membership_in_whole(each, each.leaves).tobytes()
            for each in histories
            if hand_edits(each.steps) or any(isinstance(step, Subdivided) for step in each.steps)
        },
        "edits of the graph": {
            repr(step.edit) for step in edits_in(without_former_names(state.whole.without_slices))
        },
        "its slices": {state.whole.slicing} if state.whole.slicing else set(),
        "names": {item for each in histories for item in each.styles.names.items()}
        | {each.name for each in histories if each.is_renamed},
        "colours": {item for each in histories for item in each.styles.colours.items()},
        "labels": {*state.label_choices.items(), state.whole.label_column} - {None}
        | {item for each in histories for item in each.styles.name_choices.items()},
        "kinds of attribute": set(state.attribute_kinds),
        "a lesson": set() if snapshot.lesson is None else {repr(snapshot.lesson)},
        "pins": set(marks.pins.tolist()),
        "nodes placed by hand": {place.tobytes() for place in places},
        "settings of the picture": {state.appearance, state.tuning} - {Appearance(), Tuning()},
    }


def _results(snapshot: Snapshot) -> dict[str, set[Hashable]]:
    """A lone partition that no hand has touched is what any command would replace."""
    state = snapshot.state
    return {
        "other partitions": {each.name for each in state.histories if len(state.histories) > 1},
        "results of checks": {(each.conditions.kind, each.conditions.origin) for each in state.checks},
    }

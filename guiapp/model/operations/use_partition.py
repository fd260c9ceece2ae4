"""Putting a partition on show that was made elsewhere: in a file, a project or a node attribute."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from guiapp.detection.overlap_match import match_by_overlap
from guiapp.drawing.palette import TAIL_GREY, Styles
from guiapp.formats.errors import FileProblem, listed, naming, shown
from guiapp.formats.looks import COMMUNITY
from guiapp.formats.partitions import (
    Assignment,
    attribute_choices,
    partition_by_name,
    partition_from_attribute,
    read_partition,
)
from guiapp.formats.values import named
from guiapp.graph.graph import Graph
from guiapp.graph.slicing.spans import span_of
from guiapp.model.history import History
from guiapp.model.project_file import is_project
from guiapp.model.slice_state import SliceState
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress
lazy from guiapp.model.project.read import read_project


def given_partition(assignment: Assignment, title: str) -> History:
    # Nobody chose the tail's grey, which an export writes as it shows it.
    colours = {community: colour for community, colour in assignment.colours.items() if colour != TAIL_GREY}
    return History.given(title, assignment.membership, Styles(assignment.names, colours))


def with_given(snapshot: Snapshot, assignment: Assignment, title: str) -> Snapshot:
    state = snapshot.state.with_another(given_partition(assignment, title))
    return replace(snapshot.showing(state), notes=(*snapshot.notes, *assignment.notes))


def showing_partition(snapshot: Snapshot, wanted: str) -> Job[Snapshot]:
    """`wanted` is one of the state's own partitions, or else a node attribute or a file."""
    if own := _showing_own(snapshot, wanted):
        return own
    assignment = yield from _found_for(snapshot.state, wanted)
    return with_given(snapshot, assignment, f"Partition from {Path(wanted).name}")


def partition_to_compare(snapshot: Snapshot, wanted: str) -> Job[Assignment]:
    """As for `showing_partition`, but it may be another graph's, and cover only some of these nodes."""
    if own := _showing_own(snapshot, wanted):
        return Assignment(own.partition.membership)
    found = yield from _found_for(snapshot.state, wanted, in_part=True)
    return replace(found, notes=found.notes[:-1]) if found.unassigned else found  # that note is untrue here


def _showing_own(snapshot: Snapshot, wanted: str) -> Snapshot | None:
    state, names = snapshot.state, [each.name for each in snapshot.state.histories]
    if names and (wanted == state.history.name or (wanted == COMMUNITY and COMMUNITY not in names)):
        return snapshot
    if wanted in names:
        return snapshot.showing(replace(state, shown=names.index(wanted)))
    if names and not (_is_file(wanted) or named(state.graph.node_attributes, wanted)):
        raise CoterieError(
            f"There is no partition, file or node attribute '{wanted}'. "
            f"The project's partitions are {listed(names, 20)}."
        )
    return None


def _found_for(state: State, wanted: str, *, in_part: bool = False) -> Job[Assignment]:
    if wanted not in state.graph.node_attributes and _is_file(wanted):
        return partition_for(state, Path(wanted), in_part=in_part)
    return find_partition(state.graph, wanted, in_part=in_part)


def partition_for(state: State, path: Path, *, in_part: bool = False) -> Job[Assignment]:
    """One slice alone takes its own part of a file that has all the slices."""
    if not isinstance(state, SliceState) or state.sliced.slices is None:
        return (yield from partition_in_file(state.graph, path, in_part=in_part))
    whole = yield from partition_in_file(state.sliced, path, in_part=True)
    span = span_of(state.sliced.slices, state.index)
    covered = np.flatnonzero(whole.covered[span])
    part = Assignment(whole.membership[span][covered], whole.names, whole.colours)
    with naming(path):
        names = [state.graph.names[node] for node in covered.tolist()]
        found = partition_by_name(state.graph, names, part, in_part=in_part)
    return replace(found, notes=(*(whole.notes[:-1] if whole.unassigned else whole.notes), *found.notes))


def find_partition(graph: Graph, file_or_attribute: str, *, in_part: bool = False) -> Job[Assignment]:
    if file_or_attribute not in graph.node_attributes and _is_file(file_or_attribute):
        return (yield from partition_in_file(graph, Path(file_or_attribute), in_part=in_part))
    if not named(graph.node_attributes, file_or_attribute):
        raise CoterieError(
            f"There is no file or node attribute '{file_or_attribute}'. {attribute_choices(graph)}"
        )
    return partition_from_attribute(graph, file_or_attribute)


def partition_in_file(
    graph: Graph, path: Path, name: str | None = None, *, in_part: bool = False
) -> Job[Assignment]:
    """`name` picks one of a project's partitions, or a table's column."""
    yield Progress("Reading the partition")
    if not is_project(path):
        return read_partition(graph, path, name, in_part=in_part)
    project = yield from read_project(path)
    if project.state.graph.slices is not None and graph.slices is None:
        raise CoterieError(f"{path.name} has communities for each slice, and not one for each node.")
    names = [each.name for each in project.state.histories]
    with naming(path):
        if name is not None and name not in names:
            raise FileProblem(f"There is no partition {shown(name)}. The partitions are {listed(names, 20)}.")
        if name is not None:
            project = yield from showing_partition(project, name)
        history = project.state.history
        saved = Assignment(
            history.membership_at(project.cursor), dict(history.styles.names), dict(history.styles.colours)
        )
        return partition_by_name(graph, project.state.graph.names, saved, in_part=in_part)


def with_recoloured(state: State, history: History, shown: Int32s) -> State:
    """Keep and show a partition with no timeline, in the names and colours of the one on show."""
    return state.with_another(in_colours_of(history, shown, state.styles))


def in_colours_of(history: History, shown: Int32s, styles: Styles | None = None) -> History:
    """For a partition with no timeline: each community takes the number of the one that it overlaps most.

    With `styles` it takes that one's name and colour too, and otherwise it keeps its own.
    """
    used, compact = np.unique(history.start, return_inverse=True)
    numbers = match_by_overlap(shown, compact.astype(np.int32), styles.chosen if styles else ())
    new = {old: int(numbers[np.searchsorted(used, old)]) for old in history.styles.chosen if old in used}
    own = Styles(
        {new[old]: name for old, name in history.styles.names.items() if old in new},
        {new[old]: colour for old, colour in history.styles.colours.items() if old in new},
    )
    return replace(history, start=numbers.astype(np.int32)[compact], styles=styles or own)


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (Path raises on a long name)

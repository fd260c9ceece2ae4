"""Snapshots to and from files: projects, which keep everything, and the formats of other programs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from guiapp.communities.louvain import rescore
from guiapp.communities.trace import Level, Moves, Trace
from guiapp.document.history import Edit, History, Run
from guiapp.document.state import Snapshot, State, begin
from guiapp.drawing.palette import Styles
from guiapp.formats.errors import FileProblem, naming
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.partitions import stored_partition
from guiapp.formats.project.contents import (
    Project,
    SavedEdit,
    SavedLevel,
    SavedPartition,
    SavedRun,
    is_project,
)
from guiapp.formats.project.reading import amended, read_project
from guiapp.formats.project.writing import write_project
from guiapp.formats.reading import read_graph
from guiapp.formats.writing import Annotations, TableKind, write_graph
from guiapp.graph.graph import Graph
from guiapp.graph.network import Network, Scoring
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.work import Job

Settings = Callable[[Scoring, int], tuple[Scoring, int]]
"""Takes a file's scoring and seed, or the defaults, and returns those to use."""


def as_saved(scoring: Scoring, seed: int) -> tuple[Scoring, int]:
    return scoring, seed


def load(path: Path, options: ReadOptions = DEFAULTS, settings: Settings = as_saved) -> Job[Snapshot]:
    if not is_project(path):
        return (yield from begin((yield from read_graph(path, options)), *settings(Scoring(), 0)))
    project = yield from read_project(path)
    saved, graph = project.partition, (yield from amended(project.graph, options))
    scoring, seed = settings(project.scoring, project.seed)
    if project.layout not in (None, *LayoutKind):
        with naming(path):
            raise FileProblem("The project names a layout that this Coterie does not have. Update Coterie.")
    run = None if saved.run is None else (yield from _restored_run(saved.run, graph))
    edits = tuple(Edit(edit.nodes.astype(np.int64), edit.target, edit.text) for edit in saved.edits)
    history = History(saved.name, saved.start, run, saved.run.kept_moves if saved.run else 0, edits)
    styles = Styles(project.community_names, project.community_colours)
    layout = LayoutKind(project.layout) if project.layout else None
    return Snapshot(State(graph, scoring, history, styles, seed, layout), saved.cursor, graph.positions)


def store(snapshot: Snapshot, path: Path, table: TableKind = "membership") -> Job[tuple[str, ...]]:
    """Write the format that the extension names. Returns notes on what it could not hold."""
    state, membership = snapshot.state, snapshot.state.history.membership_at(snapshot.cursor)
    if not is_project(path):
        colours = state.styles.colour_table(int(membership.max(initial=-1)) + 1)
        annotations = Annotations(
            membership, dict(state.styles.names), colours, snapshot.positions, state.scoring
        )
        return (yield from write_graph(state.graph, path, annotations, table))
    history = state.history
    edits = tuple(SavedEdit(edit.nodes.astype(np.int32), edit.target, edit.text) for edit in history.edits)
    run = None if history.run is None else _saved_run(history.run, history.cut)
    partition = SavedPartition(history.name, membership, history.start, run, edits, snapshot.cursor)
    graph, styles = replace(state.graph, positions=snapshot.positions), state.styles
    project = Project(graph, state.scoring, state.seed, state.layout, partition, styles.names, styles.colours)
    yield from write_project(project, path)
    return ()


def convert(graph: Graph, scoring: Scoring, path: Path, table: TableKind) -> Job[tuple[str, ...]]:
    """Write a graph as it is. Only a project, which always has a partition, may gain one."""
    if is_project(path):
        return (yield from store((yield from begin(graph, scoring)), path))
    if table in ("membership", "communities") and (stored := stored_partition(graph)):
        return (yield from store((yield from begin(graph, scoring, 0, stored)), path, table))
    return (yield from write_graph(graph, path, Annotations(scoring=scoring), table))


def _saved_run(run: Run, kept_moves: int) -> SavedRun:
    levels = tuple(
        SavedLevel(
            level.unit_of_node.view(np.int32),
            level.start.view(np.int32),
            level.numbers,
            level.moves.units.view(np.int32),
            level.moves.targets.view(np.int32),
            np.array(level.pass_ends, np.int32),
            level.splits,
        )
        for level in run.trace.levels
    )
    return SavedRun("louvain", run.scoring, run.seed, run.trace.first_numbers, levels, kept_moves)


def _restored_run(saved: SavedRun, graph: Graph) -> Job[Run]:
    """The file holds the moves, and their gains are worked out again."""
    levels = []
    for level in saved.levels:
        moves = Moves.room_for(len(level.units))
        moves.units[:], moves.targets[:] = level.units, level.targets
        unit_of_node, start = level.unit_of_node.view(np.uint32), level.start.view(np.uint32)
        levels.append(
            Level(unit_of_node, start, level.numbers, moves, tuple(level.pass_ends.tolist()), level.splits)
        )
    network = Network.of(graph, saved.scoring)
    trace = yield from rescore(
        Trace(network, saved.scoring.resolution, tuple(levels), saved.first_numbers), network
    )
    return Run(trace, saved.scoring, saved.seed)

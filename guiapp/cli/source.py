"""From the common options to a graph and its settings."""

from argparse import Namespace
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

from guiapp.document.state import Snapshot, begin
from guiapp.document.storage import load
from guiapp.formats.options import ReadOptions
from guiapp.formats.partitions import find_partition
from guiapp.formats.project.contents import is_project
from guiapp.formats.project.reading import with_communities
from guiapp.formats.reading import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.network import Scoring
from guiapp.runtime.work import Job


@dataclass(frozen=True)
class Source:
    graph: Graph
    scoring: Scoring
    seed: int
    project: Snapshot | None

    def snapshot(self, partition: str | None) -> Job[Snapshot]:
        """With the partition named, else the one that the file has, else Louvain's."""
        if partition is None and self.project is not None:
            return self.project
        if partition is None:
            return self.adopt((yield from begin(self.graph, self.scoring, self.seed)))
        name = f"Partition from {Path(partition).name}"
        return self.adopt(
            (
                yield from begin(
                    self.graph, self.scoring, self.seed, find_partition(self.graph, partition), name
                )
            )
        )

    def adopt(self, snapshot: Snapshot) -> Snapshot:
        """Another partition of a project's graph still stands in the project's layout."""
        if self.project is None:
            return snapshot
        kept = self.project.state
        return replace(snapshot, state=replace(snapshot.state, graph=kept.graph, layout=kept.layout))


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{each.name: getattr(arguments, each.name) for each in fields(ReadOptions)})


def settings(arguments: Namespace, scoring: Scoring, seed: int) -> tuple[Scoring, int]:
    """The given settings, with whatever the options change."""
    changed = Scoring(
        scoring.resolution if arguments.resolution is None else arguments.resolution,
        (scoring.weighted or arguments.weight is not None) and not arguments.unweighted,
        scoring.directed or arguments.directed,
    )
    return changed, seed if arguments.seed is None else arguments.seed


def read_source(arguments: Namespace) -> Job[Source]:
    options = read_options(arguments)
    if arguments.unweighted and options.negative == "refuse":
        options = replace(options, negative="ignore")
    if not is_project(arguments.file):
        return Source(
            (yield from read_graph(arguments.file, options)), *settings(arguments, Scoring(), 0), None
        )
    project = yield from load(arguments.file, options, partial(settings, arguments))
    state = project.state
    graph = with_communities(state.graph, project.partition.membership, state.styles.names)
    return Source(graph, state.scoring, state.seed, project)

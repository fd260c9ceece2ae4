"""Sample graphs: networkx's classic ones, and some from the generators."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import networkx as nx

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Slicing
from guiapp.model.generation import TIME_COLUMN
from guiapp.model.generators import (
    CHAIN_OF_CLIQUES,
    DRIFTING_GROUPS,
    PLANTED_PARTITION,
    RANDOM_GRAPH,
    RING_OF_CLIQUES,
    SIGNED_GROUPS,
    TWO_MODE_GROUPS,
)
from guiapp.model.operations.open import open_graph, with_partition
from guiapp.model.overrides import NO_OVERRIDES, Overrides
from guiapp.model.state import Snapshot
from guiapp.runtime.work import Job
lazy from guiapp.model.operations.slicing import with_slicing


@dataclass(frozen=True)
class Sample:
    title: str
    make: Callable[[], Graph]
    slicing: Slicing | None = None

    def graph(self) -> Graph:
        return replace(self.make(), title=self.title)

    def begin(self, overrides: Overrides = NO_OVERRIDES) -> Job[Snapshot]:
        snapshot = open_graph(self.graph(), overrides)
        if self.slicing is not None:
            snapshot = yield from with_slicing(snapshot, self.slicing)
        return (yield from with_partition(snapshot))


def _karate_club(*, weighted: bool) -> Graph:
    # Zachary numbered the members from 1.
    club = nx.convert_node_labels_to_integers(nx.karate_club_graph(), first_label=1)
    if not weighted:
        for _, _, data in club.edges(data=True):
            del data["weight"]
    return Graph.from_networkx(club)


KARATE_CLUB = Sample("Karate club", lambda: _karate_club(weighted=False))
SAMPLES = (
    KARATE_CLUB,
    Sample("Karate club, weighted", lambda: _karate_club(weighted=True)),
    Sample("Les Misérables", lambda: Graph.from_networkx(nx.les_miserables_graph())),
    Sample("Florentine families", lambda: Graph.from_networkx(nx.florentine_families_graph())),
    Sample("Southern women", lambda: Graph.from_networkx(nx.davis_southern_women_graph())),
    Sample("Two cliques", lambda: CHAIN_OF_CLIQUES.make(sizes=(5, 5))),
    *(
        Sample(each.title, each.make)
        for each in (RING_OF_CLIQUES, PLANTED_PARTITION, TWO_MODE_GROUPS, SIGNED_GROUPS, RANDOM_GRAPH)
    ),
    Sample(DRIFTING_GROUPS.title, DRIFTING_GROUPS.make, Slicing(TIME_COLUMN)),
    Sample(
        "Large planted partition",
        lambda: PLANTED_PARTITION.make(groups=25, size=200, degree=10.7, mixing=0.07),
    ),
)

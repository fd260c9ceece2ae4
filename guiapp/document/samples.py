"""Sample graphs, from networkx's own graphs and generators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import networkx as nx

from guiapp.document.state import Snapshot, begin
from guiapp.graph.graph import Graph
from guiapp.graph.network import Scoring
from guiapp.runtime.work import Job


@dataclass(frozen=True)
class Sample:
    title: str
    make: Callable[[], "nx.Graph[Any]"]

    def begin(self, scoring: Scoring, seed: int = 0) -> Job[Snapshot]:
        source = self.make()
        source.name = self.title
        return (yield from begin(Graph.from_networkx(source), scoring, seed))


def _karate_club(*, weighted: bool) -> "nx.Graph[Any]":
    # Zachary numbered the members from 1.
    club: nx.Graph[Any] = nx.convert_node_labels_to_integers(nx.karate_club_graph(), first_label=1)
    if not weighted:
        for _, _, data in club.edges(data=True):
            del data["weight"]
    return club


KARATE_CLUB = Sample("Karate club", lambda: _karate_club(weighted=False))
SAMPLES = (
    KARATE_CLUB,
    Sample("Karate club, weighted", lambda: _karate_club(weighted=True)),
    Sample("Les Misérables", nx.les_miserables_graph),
    Sample("Florentine families", nx.florentine_families_graph),
    Sample("Southern women", nx.davis_southern_women_graph),
    Sample("Two cliques", lambda: nx.barbell_graph(5, 0)),
    Sample("Ring of cliques", lambda: nx.ring_of_cliques(30, 5)),
    Sample(
        "Planted partition",
        lambda: nx.planted_partition_graph(6, 40, 0.2, 0.006, seed=0),
    ),
    Sample("Random graph", lambda: nx.gnm_random_graph(40, 41, seed=0)),
    Sample(
        "Large planted partition",
        lambda: nx.planted_partition_graph(25, 200, 0.05, 0.00015, seed=0),
    ),
)

"""What a graph is made of, for `coterie info` and the window."""

from dataclasses import dataclass

from guiapp.graph.components import connected_pieces
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import reading_of
from guiapp.graph.scoring import Scoring
from guiapp.graph.weights import weight_choices


@dataclass(frozen=True)
class Facts:
    nodes: int
    edges: int
    arcs: int | None
    """None unless the graph is directed, or direction is in force."""
    total_weight: float
    self_loops: int
    directed: bool
    weighted: bool
    components: int
    weight_column: str | None
    weight_choices: list[str]
    node_attributes: list[str]
    edge_attributes: list[str]
    has_positions: bool
    reading: str | None
    notes: list[str]

    @classmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Facts:
        reading = reading_of(graph.provenance)
        has_arcs = graph.directed or (scoring.directed and graph.has_direction)
        return cls(
            nodes=graph.node_count,
            edges=graph.edge_count,
            arcs=len(graph.arcs.ends) if has_arcs else None,
            total_weight=float(graph.weights.sum()),
            self_loops=graph.self_loop_count,
            directed=graph.directed,
            weighted=graph.weighted,
            components=connected_pieces(graph.adjacency)[1],
            weight_column=graph.rows.weight_name,
            weight_choices=weight_choices(graph),
            node_attributes=list(graph.node_attributes),
            edge_attributes=list(graph.rows.attributes),
            has_positions=graph.positions is not None,
            reading=None if reading is None else reading.describe(),
            notes=list(graph.notes),
        )

    def rows(self) -> dict[str, str]:
        source = f"from '{self.weight_column}'" if self.weight_column else "from repeated edges"
        rows = {
            "Nodes": f"{self.nodes:,}",
            "Edges": f"{self.edges:,}",
            "Arcs": "" if self.arcs is None else f"{self.arcs:,}",
            "Self-loops": f"{self.self_loops:,}",
            "Components": f"{self.components:,}",
            "Weights": f"{source}, {self.total_weight:,.10g} in all" if self.weighted else "none",
            "Direction": "yes" if self.directed else "none stated",
            "Node attributes": ", ".join(self.node_attributes),
            "Edge attributes": ", ".join(self.edge_attributes),
            "Reading": self.reading or "",
        }
        return {title: text for title, text in rows.items() if text}

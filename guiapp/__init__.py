"""Coterie: see and shape the communities in a network. docs/api.md describes these names."""

from guiapp.runtime.version import VERSION
lazy from guiapp.api.analysis import Communities, compute_layout, find_communities, modularity, score
lazy from guiapp.api.checks import compare, second_opinion, significance, stability, sweep
lazy from guiapp.api.description import describe
lazy from guiapp.api.editing import edit_graph
lazy from guiapp.api.files import filter_graph, project_graph, read_graph, read_partition, write_graph
lazy from guiapp.api.pictures import draw, export_image
lazy from guiapp.api.tracking import Tracked, track
lazy from guiapp.api.window import show
lazy from guiapp.graph.graph import Graph
lazy from guiapp.runtime.errors import CoterieError

__version__ = VERSION
__all__ = [
    "Communities",
    "CoterieError",
    "Graph",
    "Tracked",
    "compare",
    "compute_layout",
    "describe",
    "draw",
    "edit_graph",
    "export_image",
    "filter_graph",
    "find_communities",
    "modularity",
    "project_graph",
    "read_graph",
    "read_partition",
    "score",
    "second_opinion",
    "show",
    "significance",
    "stability",
    "sweep",
    "track",
    "write_graph",
]

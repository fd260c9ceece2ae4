"""How the user wants the graph drawn. Fields hold JSON's scalars, since a project stores them as they are."""

from dataclasses import dataclass

from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.drawing.colour_lists import is_colour_list
from guiapp.drawing.label_choices import check_label_scale
from guiapp.drawing.palette import PALETTES, USUAL_PALETTE
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.runtime.errors import CoterieError

SIZE_MEASURES = (*NODE_MEASURES, "uniform", "attribute")
COLOUR_SOURCES = ("community", *NODE_MEASURES, "attribute")
SHAPE_SOURCES = ("uniform", "community", "attribute")
MOST_EDGE_OPACITY = 8.0
SMALLEST_SCALE, LARGEST_SCALE = 0.25, 4.0
MOST_LABELS = 1000


@dataclass(frozen=True)
class Appearance:
    """A column that the graph lacks is passed over, as if it had not been chosen."""

    regions: bool = True
    labels: bool = True
    size_by: str = "degree"
    size_column: str = ""
    """The node attribute, when `size_by` is "attribute"."""
    colour_by: str = "community"
    colour_column: str = ""
    shape_by: str = "uniform"
    shape_column: str = ""
    node_scale: float = 1.0
    edge_scale: float = 1.0
    edge_opacity: float = 1.0
    """A factor on the opacity that suits the picture."""
    widths_by_weight: bool = True
    arrows: bool | None = None
    """None: whenever Q uses direction."""
    curved: bool = False
    label_count: int | None = None
    """None: as many as suit the picture."""
    label_scale: float = 1.0
    names: bool = True
    """Of communities, on the map."""
    weights: bool = True
    """Written on the edges of a small graph."""
    palette: str = USUAL_PALETTE
    """For the communities: a name, or a list of colours."""
    node_palette: str = ""
    """A list of colours for what the nodes are coloured by, or empty for the usual ones."""

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("node size", self.size_by, SIZE_MEASURES),
            ("node colour", self.colour_by, COLOUR_SOURCES),
            ("node shape", self.shape_by, SHAPE_SOURCES),
        ):
            if value not in choices:
                raise CoterieError(f"There is no {what} '{value}'. Choose from: {', '.join(choices)}.")
        if self.palette not in PALETTES and not is_colour_list(self.palette):
            raise CoterieError(
                f"There is no palette '{self.palette}'. Choose from: {', '.join(PALETTES)}; or list colours."
            )
        if self.node_palette and not is_colour_list(self.node_palette):
            raise CoterieError(f"'{self.node_palette}' is not a list of colours.")
        if not 0 <= self.edge_opacity <= MOST_EDGE_OPACITY:
            raise CoterieError(
                f"The edges' opacity is a factor from 0 to {MOST_EDGE_OPACITY:g}, not {self.edge_opacity}."
            )
        for scale in (self.node_scale, self.edge_scale):
            if not SMALLEST_SCALE <= scale <= LARGEST_SCALE:
                raise CoterieError(
                    f"A scale must be from {SMALLEST_SCALE} to {LARGEST_SCALE:g}, not {scale}."
                )
        check_label_scale(self.label_scale)
        if self.label_count is not None and not 0 <= self.label_count <= MOST_LABELS:
            raise CoterieError(f"The number of labels must be from 0 to {MOST_LABELS:,}.")

    def has_arrows(self, graph: Graph, network: ScoredNetwork) -> bool:
        return network.directed if self.arrows is None else self.arrows and graph.has_direction

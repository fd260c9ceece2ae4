"""What every objective provides. Nothing outside this package knows a formula.

A *change* is a difference of two scores. A *gain* is a change turned so that higher is always better.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Move, Partition, Summands
from guiapp.graph.scoring import Scoring
from guiapp.graph.slices import Couplings
from guiapp.quality.level_kernel import LevelKernel
from guiapp.quality.registry import ObjectiveKind
from guiapp.runtime.arrays import Bools, Float64s, Integers
from guiapp.runtime.errors import UndefinedModularity
from guiapp.runtime.text import MINUS, UNDEFINED, format_amount, format_change, format_q


class Term(NamedTuple):
    """One line of a score's breakdown."""

    title: str
    value: float
    text: str
    fraction: float
    """How full to draw its bar."""
    brief: str
    """What follows the text where there is no room for the title, as in "73.1% inside"."""


class WorkingColumn(NamedTuple):
    """One of the numbers behind a move's change, for each community that the nodes could join."""

    title: str
    values: Float64s


@dataclass(frozen=True)
class Objective(ABC):
    """A way of scoring the partitions of one network. Two that are equal give equal scores.

    `replace(objective, network=...)` gives the same objective on other edges between the same nodes.
    """

    kind: ClassVar[ObjectiveKind]

    network: ScoredNetwork
    resolution: float = 1.0
    """The one in force. It means nothing unless `kind.has_resolution`."""
    notes: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """Sentences on what of the graph or the settings this objective cannot use."""

    @classmethod
    @abstractmethod
    def of(cls, graph: Graph, scoring: Scoring) -> Self:
        """Quick, since it is asked for at every step: heavy work waits in `network.derived`."""

    def among(self, nodes: Integers) -> Self:
        """As if these nodes, in this order, were the whole graph."""
        return replace(self, network=self.network.among(nodes))

    @property
    def usual_resolution(self) -> float:
        return 1.0

    @property
    def coupling(self) -> float | None:
        """The ω in force, if it couples slices."""
        return None

    @property
    def sweep_range(self) -> tuple[float, float]:
        """The resolutions worth trying."""
        return 0.1, 10.0

    @property
    def has_resolution_limit(self) -> bool:
        """Whether it is known which communities are so small that it may have merged them."""
        return False

    def below_resolution_limit(self, partition: Partition) -> Bools:
        """Those communities, if it `has_resolution_limit`."""
        return np.zeros(len(partition.sizes), bool)

    # Its value

    @abstractmethod
    def score(self, partition: Partition) -> float:
        """It means nothing while there is a `why_undefined`."""

    def score_if_defined(self, partition: Partition) -> float | None:
        return None if self.why_undefined else self.score(partition)

    def score_membership(self, membership: Integers) -> float:
        return self.score(Partition.of(self.network, membership))

    @property
    def undivided(self) -> Partition:
        """All the nodes as one community."""
        return self.network.derived(_one_community)

    @property
    def baseline(self) -> float:
        return self.score(self.undivided)

    def saving(self, score: float) -> float:
        """How much shorter a length is than with one community."""
        return self.baseline - score

    def describe_saving(self, score: float) -> str:
        """As in "12.30 nats saved against one group". Empty unless the score is a length."""
        if not self.kind.lower_is_better:
            return ""
        saving = self.format_score(self.saving(score), min(self.decimals, 4))
        return f"{saving} {self.unit} saved against one group"

    @abstractmethod
    def shares(self, partition: Partition) -> Float64s | None:
        """Each community's part of the score, or None if it is no sum over communities."""

    @abstractmethod
    def breakdown(self, partition: Partition) -> tuple[Term, ...]: ...

    @property
    def why_undefined(self) -> str | None:
        if self.network.total > 0:
            return None
        if len(self.network.edges) == 0:
            return f"{self.symbol} is undefined because the graph has no edges."
        return (
            f"{self.symbol} is undefined because every edge has weight zero. "
            "Ignore the weights to count each edge as 1."
        )

    def require_defined(self) -> None:
        if self.why_undefined:
            raise UndefinedModularity(self.why_undefined)

    # Moves

    def gain[Change: (float, Float64s)](self, change: Change) -> Change:
        """Positive where a change of score is for the better. It also ranks scores, the best highest."""
        return -change if self.kind.lower_is_better else change

    @property
    def rounding(self) -> float:
        """A change smaller than this may be nothing but rounding."""
        return 1e-13

    def changes(self, move: Move, coming_from: int | None = None) -> Float64s:
        """The change of score if the nodes join each community. An unused number means a new community.

        `coming_from` counts from a community that they have just left, as if they were still in it.
        """
        if self.why_undefined:
            return np.zeros(len(move.sizes))
        joining, home = self.joining(move), move.home if coming_from is None else coming_from
        if home is None:
            changes = joining + (self.score(move.to(len(move.sizes) - 1)) - self.score(move.origin))
        else:
            changes = joining - float(joining[home])
        changes[np.abs(changes) < self.rounding] = 0.0
        return changes

    @abstractmethod
    def joining(self, move: Move) -> Float64s:
        """The change of score if the nodes, standing as a community of their own, join each other one."""

    @abstractmethod
    def working(self, move: Move) -> tuple[WorkingColumn, ...]: ...

    @abstractmethod
    def compare_ties(self, move: Move, names: dict[int, str]) -> str:
        """What draws the nodes to one or two communities, as a clause that completes "The node has …"."""

    # What a search needs

    @property
    def searched_network(self) -> ScoredNetwork:
        """Along whose edges nodes move, and communities hang together. Only here are couplings among them."""
        return self.network

    @property
    def unscored_pairs(self) -> Couplings | None:
        """Couplings that weigh nothing, by which a search matches the slices' communities in the end."""
        return None

    @property
    @abstractmethod
    def summands(self) -> Summands:
        """What it adds up over each community. Local moving follows these edge weights."""

    @abstractmethod
    def kernel(self) -> LevelKernel:
        """Its compiled loops for local moving, on the nodes themselves."""

    @property
    def keeps_connected(self) -> bool:
        """Whether parting a community's connected pieces never makes the score worse."""
        return True

    @property
    def guide(self) -> Objective | None:
        """Another objective for a search to begin with, if lone nodes get nowhere under this one."""
        return None

    @property
    def relative_cost(self) -> float:
        """Roughly how long a run takes beside one under modularity. Best makes fewer runs for it."""
        return 1.0

    # Its words

    @property
    def title(self) -> str:
        return self.kind.label

    @property
    def title_in_sentence(self) -> str:
        return self.title if self.title.isupper() else self.title.lower()

    @property
    def goes_without_saying(self) -> bool:
        """Whether a caption may leave out its title."""
        return False

    @property
    def symbol(self) -> str:
        return self.kind.symbol

    @property
    def unit(self) -> str:
        return self.kind.unit

    @property
    @abstractmethod
    def citation(self) -> str:
        """A noun phrase for the methods paragraph, with the paper in brackets."""

    @property
    def improve(self) -> str:
        """As in "no move can raise Q"."""
        return "lower" if self.kind.lower_is_better else "raise"

    @property
    def decimals(self) -> int:
        """Enough that moving one node shows, since one edge is worth 1/m."""
        edge_count = len(self.network.edges)
        return 4 if edge_count < 5000 else min(math.ceil(math.log10(2 * edge_count)), 7)

    def format_score(self, score: float | None, decimals: int = 4) -> str:
        """Without the unit."""
        return format_q(score, decimals)

    def format_change(self, change: float) -> str:
        if abs(change) < 10:
            return format_change(change)
        return (f"{change:+,.2f}" if abs(change) < 1e9 else f"{change:+.3g}").replace("-", MINUS)

    def equation(self, score: float | None, decimals: int = 4) -> str:
        """As in "Q = 0.4198" or "L = 4.3118 bits"."""
        if score is None:
            return f"{self.symbol} = {UNDEFINED}"
        return f"{self.symbol} = {self.format_score(score, decimals)} {self.unit}".rstrip()

    def describe_change(self, change: float) -> str:
        """As in "ΔQ = +0.0123" or "ΔL = −0.0123 bits"."""
        return f"Δ{self.symbol} = {self.format_change(change)} {self.unit}".rstrip()

    def describe(self) -> list[str]:
        """The settings in force, for a caption."""
        resolution = [f"resolution {self.resolution:g}"] if self.kind.has_resolution else []
        name = [] if self.goes_without_saying else [self.title_in_sentence]
        return [*name, *self.network.describe(), *resolution]

    def describe_weight(self, weight: float) -> str:
        amount = format_amount(weight)
        if self.network.weighted:
            return f"weight {amount}"
        return f"{amount} {'edge' if amount == '1' else 'edges'}"

    @property
    def weight_title(self) -> str:
        return "Weight" if self.network.weighted else "Edges"


def _one_community(network: ScoredNetwork) -> Partition:
    return Partition.of(network, np.zeros(network.node_count, np.int32))

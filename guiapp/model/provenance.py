"""How a partition came to be, as typed steps. `graph.provenance` has the steps that made its graph.

Sentences and the repeating command are made from these last of all, and nothing reads them back.
"""

from dataclasses import dataclass, field, replace

from guiapp.detection.registry import Method, recorded_method
from guiapp.detection.sizes.constraint import UNCONSTRAINED, SizeConstraint
from guiapp.graph.filters import Filters
from guiapp.graph.provenance import ProvenanceStep, Slicing
from guiapp.graph.scoring import Scoring
from guiapp.quality.objective import Objective
from guiapp.quality.registry import MODULARITY, OBJECTIVES, ObjectiveKind
from guiapp.runtime.text import counted
from guiapp.runtime.version import VERSION


@dataclass(frozen=True, kw_only=True)
class InForce:
    """What the objective made of the graph and the settings, which another graph would not tell."""

    citation: str
    resolution: float | None
    """None if it has none."""
    weighted: bool
    directed: bool
    notes: tuple[str, ...] = ()
    guide: str | None = None
    """The objective under which a search begins, if that is another."""
    coupling: float | None = None

    @classmethod
    def of(cls, objective: Objective) -> InForce:
        return cls(
            citation=objective.citation,
            resolution=objective.resolution if objective.kind.has_resolution else None,
            weighted=objective.network.weighted,
            directed=objective.network.directed,
            notes=objective.notes,
            guide=None if objective.guide is None else objective.guide.title_in_sentence,
            coupling=objective.coupling,
        )


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The settings that repeat a run, and what it proved."""

    method_name: str
    scoring: Scoring
    in_force: InForce | None = None
    """None from format 1."""
    seed: int
    weight: str | None = None
    """The edge column that held the weights."""
    filters: Filters = field(default_factory=Filters)
    subset: str | None = None
    """The digest of what the filters left. None from format 1."""
    revision: str = ""
    """As `Graph.revision`."""
    effort: float = 1.0
    time_limit: float | None = None
    pins: int = 0
    resumed: bool = False
    stopped: bool = False
    proved: bool = False
    bound: float | None = None
    constraint: SizeConstraint = UNCONSTRAINED
    is_adjusted: bool = False
    notes: tuple[str, ...] = ()
    """These two are as in `Solution`."""
    version: str = VERSION

    @property
    def method(self) -> Method:
        return recorded_method(self.method_name)

    @property
    def objective(self) -> ObjectiveKind:
        """A project may name one that this Coterie lacks."""
        name = self.scoring.objective
        return OBJECTIVES.get(name) or replace(MODULARITY, name=name, label=name, symbol="score")

    def holds_for(self, scoring: Scoring, weight: str | None) -> bool:
        return scoring == self.scoring and (weight == self.weight or not scoring.weighted)

    @property
    def subject(self) -> str:
        """The method, and the objective unless it is the usual one."""
        return (
            self.method.label
            if self.objective is MODULARITY
            else f"{self.method.label} ({self.objective.label})"
        )

    @property
    def title(self) -> str:
        settings = [self.subject] if self.proved else [self.subject, f"seed {self.seed}"]
        if self.scoring.resolution not in (None, Scoring(objective=self.scoring.objective).resolution):
            settings.append(f"γ {self.scoring.resolution:g}")
        if self.scoring.coupling is not None:
            settings.append(f"ω {self.scoring.coupling:g}")
        return ", ".join([*settings, self.constraint.title] if self.constraint else settings)


class Given(ProvenanceStep, frozen=True, tag="given"):
    """From a file, an attribute, a script or a lesson."""

    title: str


class Ran(ProvenanceStep, frozen=True, tag="run"):
    origin: Origin
    cut_short: tuple[int, int] | None = None
    """The moves that were kept, and all that the run made."""


class Subdivided(ProvenanceStep, frozen=True, tag="split"):
    """A run on one community alone."""

    origin: Origin


class EditedByHand(ProvenanceStep, frozen=True, tag="edit"):
    edits: int
    nodes: int


class SweepPoint(ProvenanceStep, frozen=True, tag="sweep-point"):
    origin: Origin


class Consensus(ProvenanceStep, frozen=True, tag="consensus"):
    origin: Origin
    runs: int


class CarriedOver(ProvenanceStep, frozen=True, tag="carry-over"):
    """To the nodes that other filters leave."""

    title: str
    """The partition's name at the time."""
    filters: Filters
    """Those that it came from."""
    new_nodes: int = 0
    new_communities: int = 0

    def describe_new_nodes(self) -> str:
        communities = counted(self.new_communities, "community", "communities")
        nodes = counted(self.new_nodes, "node")
        return f"{nodes} that it had not covered formed {communities}, one for each connected group"


class GraphChanged(ProvenanceStep, frozen=True, tag="graph-changed"):
    """The graph was edited or reloaded, once or more, and the partition carried over by name."""

    title: str
    """The partition's name at the time."""
    placed: int = 0
    """New nodes that were given a community by hand."""
    alone: int = 0
    """New nodes that each began a community."""


class Resliced(ProvenanceStep, frozen=True, tag="resliced"):
    """A node took the community of most of its copies, and each new copy that of its node."""

    title: str
    """The partition's name at the time."""
    former: Slicing | None


class Recounted(ProvenanceStep, frozen=True, tag="recounted"):
    """Format 1 kept a partition's past only as sentences."""

    title: str
    sentences: str
    edits: int


PartitionStep = (
    Given
    | Ran
    | Subdivided
    | EditedByHand
    | SweepPoint
    | Consensus
    | CarriedOver
    | GraphChanged
    | Resliced
    | Recounted
)


def hand_edits(steps: tuple[PartitionStep, ...]) -> int:
    placed = sum(each.placed for each in steps if isinstance(each, GraphChanged))
    return placed + sum(each.edits for each in steps if isinstance(each, EditedByHand | Recounted))


def shaping_of_sizes(steps: tuple[PartitionStep, ...]) -> str:
    """What, besides the objective, set the communities' number or sizes. Empty if nothing did."""
    for step in reversed(steps):
        if isinstance(step, Subdivided):
            return "was subdivided"
        if isinstance(step, Ran) and step.origin.constraint:
            return f"was found under a constraint ({step.origin.constraint.title})"
    return ""


def describe_filtered(filters: Filters) -> str:
    return f"the graph filtered to {', '.join(filters.describe())}" if filters else "the whole graph"


def name_source(steps: tuple[PartitionStep, ...]) -> str:
    match steps[-1] if steps else None:
        case Given(title=title) | Recounted(title=title):
            return title
        case SweepPoint(origin=origin):
            return f"{origin.subject} at γ = {origin.scoring.resolution:g}, seed {origin.seed}"
        case Consensus(origin=origin, runs=runs):
            return f"Consensus of {runs} {origin.subject} runs"
        case CarriedOver() as step:
            added = f"; {step.describe_new_nodes()}" if step.new_nodes else ""
            return f"{step.title}, carried over from {describe_filtered(step.filters)}{added}"
        case GraphChanged(title=title):
            is_drawn = all(isinstance(each, GraphChanged | EditedByHand) for each in steps)
            return title if is_drawn else f"{title}, carried over to the changed graph"
        case Resliced(title=title, former=former):
            return f"{title}, carried over from the graph {former.describe() if former else 'without slices'}"
    return ""

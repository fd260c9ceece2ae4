"""What `project.json` holds. This is the only statement of it: msgspec writes, reads and checks by it.

An array or a table is a member of the archive, and the JSON holds its name. A new field needs a default.
"""

from typing import Annotated, Literal

import msgspec
import pyarrow as pa

from guiapp.analysis.null_test import NullTest
from guiapp.analysis.second_opinion import SecondOpinion
from guiapp.analysis.stability import Stability
from guiapp.analysis.sweep import Sweep
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.label_choices import LabelChoice
from guiapp.graph.filters import Filters
from guiapp.graph.provenance import GraphStep, Slicing
from guiapp.graph.scoring import Settings
from guiapp.layout.tuning import Tuning
from guiapp.model.checks import Conditions
from guiapp.model.lesson_record import LessonRecord
from guiapp.model.project_file import SavedBy
from guiapp.model.provenance import Origin, PartitionStep, Ran, Subdivided
from guiapp.model.timeline import Moment
from guiapp.runtime.arrays import Float64s, Int32s, UInt32s
from guiapp.runtime.version import VERSION

MANIFEST = "project.json"
FORMAT_VERSION = 2

Count = Annotated[int, msgspec.Meta(ge=0)]
Colour = Annotated[str, msgspec.Meta(pattern="^#[0-9a-fA-F]{6}$")]


class SavedGraph(msgspec.Struct, kw_only=True):
    """Before any filter."""

    title: str
    notes: tuple[str, ...]
    provenance: tuple[GraphStep, ...]
    directed: bool
    weight_name: str | None
    nodes: pa.Table
    """`name` in the canonical order, with `x` and `y` if any node has a place. NaN marks one without."""
    edges: pa.Table
    """`source`, `target`, `weight` and `one_way`, with a row for each edge as it was listed."""
    node_attributes: pa.Table
    edge_attributes: pa.Table
    label_column: str | None = None


class SavedFilter(msgspec.Struct, kw_only=True):
    filters: Filters
    nodes: Int32s
    pairs: Int32s
    by_former_weight: bool = False
    dropped_rows: Int32s | None = None


class SavedLevel(msgspec.Struct, kw_only=True):
    aggregate_of_node: UInt32s
    start: UInt32s
    numbers: Int32s
    aggregates: UInt32s
    targets: UInt32s
    pass_ends: Int32s
    order: UInt32s | None
    splits: bool
    merges: bool = False
    guided: bool = False
    round: Count


class SavedRun(msgspec.Struct, kw_only=True, tag="run", tag_field="kind"):
    origin: Origin
    first_numbers: Int32s
    levels: list[SavedLevel]
    kept_until: Moment | None = None


class SavedEdit(msgspec.Struct, kw_only=True, tag="edit", tag_field="kind"):
    nodes: Count
    """How many of the partition's `edited_nodes` are this edit's."""
    text: str
    made_by: Ran | Subdivided | None = None
    parents: Int32s | None = None
    """As in `SavedPartition`, if the edit changes them."""


class SavedPartition(msgspec.Struct, kw_only=True):
    name: str
    is_renamed: bool = False
    membership: Int32s
    """The truth, which the timeline must agree with: at the cursor if on show, and otherwise at the end."""
    community_names: dict[int, str]
    community_colours: dict[int, Colour]
    palette_order: tuple[int, ...] = ()
    name_choices: dict[Count, LabelChoice] = {}
    past: tuple[PartitionStep, ...]
    start: Int32s
    segments: list[SavedRun | SavedEdit]
    edited_nodes: Int32s
    edited_targets: Int32s
    outside: Int32s | None = None
    """For each node of the whole graph, 1 + its community when the filter was set; 0 for none."""
    earlier: SavedEarlier | None = None
    parents: Int32s | None = None
    """At the start. For each community, 1 + the one that it is a part of; 0 for none."""
    level: Count | None = None


class SavedEarlier(msgspec.Struct, kw_only=True):
    partition: SavedPartition
    nodes: Int32s
    digest: str


class SavedCursor(msgspec.Struct, kw_only=True):
    """By what has happened, and not by a count of steps, which depends on how a run is shown."""

    segments: Count
    moment: Moment | None = None
    """Within the run that follows those segments."""


class SavedCheck(msgspec.Struct, kw_only=True):
    """With the one result that its kind names."""

    conditions: Conditions
    null_test: NullTest | None = None
    stability: Stability | None = None
    sweep: Sweep | None = None
    second_opinion: SecondOpinion | None = None


class SavedDrops(msgspec.Struct, kw_only=True):
    nodes: Int32s
    communities: Int32s
    leaders: Int32s
    """1 + a node of the whole graph; 0 for none."""
    origins: Float64s
    places: Float64s
    """These two hold x and y for each node in turn."""


class SavedProject(msgspec.Struct, kw_only=True):
    format: Literal["coterie-project"] = "coterie-project"
    version: int = FORMAT_VERSION
    saved_with: str = VERSION
    saved_by: SavedBy = msgspec.field(default_factory=SavedBy)
    graph: SavedGraph
    slicing: Slicing | None = None
    """With it, "the whole graph" is that of the copies, which is made again from `graph`."""
    shown_slice: str | None = None
    filter: SavedFilter | None
    settings: Settings
    partitions: list[SavedPartition]
    shown: Count
    cursor: SavedCursor
    checks: list[SavedCheck] = []
    layout: str | None
    is_settled: bool = True
    layout_tuning: Tuning
    appearance: Appearance
    pins: Int32s
    fixed: Int32s
    moved: Int32s
    """These three are indices into the whole graph."""
    drops: SavedDrops | None = None
    label_choices: dict[str, LabelChoice] = {}
    lesson: LessonRecord | None = None

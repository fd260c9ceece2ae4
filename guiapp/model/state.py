"""A study as frozen values. Any change that is more than setting a field is one of the `operations`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from guiapp.detection.registry import Method
from guiapp.drawing.appearance import Appearance
from guiapp.drawing.label_choices import LabelChoice
from guiapp.drawing.palette import Styles
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph, no_nodes
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.remapping import Remapping
from guiapp.graph.scoring import AttributeKind, Scoring, Settings
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.tuning import Tuning
from guiapp.model.checks import CheckKind, CheckRecord, Conditions
from guiapp.model.drops import Drops
from guiapp.model.filter_state import FilterState, NodeSets
from guiapp.model.history import History
from guiapp.model.lesson_record import LessonRecord
from guiapp.model.node_attributes import NodeAttributes
from guiapp.model.project_file import ProjectFile
from guiapp.model.provenance import InForce, Origin
from guiapp.model.shown_styles import ShownStyles
from guiapp.quality.in_force import modularity_for, objective_for
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s, Int32s, Int64s
from guiapp.runtime.text import unused_title
lazy from guiapp.drawing.distant_colours import with_distant_colours


@dataclass(frozen=True, eq=False, kw_only=True)
class State:
    """What undo restores."""

    graph: Graph
    """The graph that Q refers to, after any filters."""
    filter_state: FilterState | None = None
    scoring: Scoring = field(default_factory=Scoring)
    seed: int = 0
    effort: float = 1.0
    time_limit: float | None = None
    attribute_kinds: tuple[tuple[str, AttributeKind], ...] = ()
    histories: tuple[History, ...] = ()
    """The named partitions. A window always has one, but a command need not."""
    shown: int = 0
    """An index into `histories`."""
    checks: tuple[CheckRecord[Any], ...] = ()
    """Oldest first, with those that hold only under other settings."""
    layout: LayoutKind | None = None
    """What made the positions. None if they came with the graph."""
    tuning: Tuning = field(default_factory=Tuning)
    appearance: Appearance = field(default_factory=Appearance)
    label_choices: Mapping[str, LabelChoice] = field(default_factory=dict)
    """By the text of a node's id, which outlasts any filter."""
    pins: Int64s = field(default_factory=no_nodes)
    """Nodes that a run keeps with, and apart from, each other as they are now."""
    fixed: Int64s = field(default_factory=no_nodes)
    """Nodes that a layout leaves where they are."""
    moved: Int64s = field(default_factory=no_nodes)
    """Nodes that have been moved by hand since the layout."""
    drops: Drops = field(default_factory=Drops)
    """Where those that were dragged came from. Its nodes are indices into `whole`."""

    @property
    def settings(self) -> Settings:
        return Settings(self.scoring, self.seed, self.effort, self.time_limit, self.attribute_kinds)

    def with_settings(self, settings: Settings) -> State:
        return replace(self, **vars(settings))

    @cached_property
    def network(self) -> ScoredNetwork:
        return ScoredNetwork.of(self.graph, self.scoring)

    @property
    def attributes(self) -> NodeAttributes:
        kept = None if self.filter_state is None else self.filter_state.subset.nodes
        return NodeAttributes(self.whole, self.graph, kept, dict(self.attribute_kinds))

    @cached_property
    def objective(self) -> Objective:
        return objective_for(self.graph, self.scoring)

    @property
    def modularity(self) -> Objective:
        """For whatever is reported as modularity, under any objective."""
        return modularity_for(self.graph, self.scoring)

    def origin_for(self, method: Method) -> Origin:
        """Of a run under the present settings."""
        return Origin(
            method_name=method.name,
            scoring=self.scoring,
            in_force=InForce.of(self.objective),
            seed=self.seed,
            weight=self.graph.rows.weight_name,
            filters=self.filters,
            subset=self.subset_digest,
            revision=self.whole.revision,
            effort=self.effort if method.takes_effort else 1.0,
            time_limit=self.time_limit if method.takes_time_limit else None,
        )

    # Filters

    @property
    def whole(self) -> Graph:
        return self.graph if self.filter_state is None else self.filter_state.whole

    @property
    def filters(self) -> Filters:
        return Filters() if self.filter_state is None else self.filter_state.filters

    @property
    def from_whole(self) -> Remapping:
        if self.filter_state is None:
            return Remapping.identity(self.graph.node_count)
        return self.filter_state.remapping

    @property
    def subset_digest(self) -> str:
        """Empty while nothing is set aside."""
        return (
            "" if self.filter_state is None or self.graph is self.whole else self.filter_state.subset.digest
        )

    def is_filtered_otherwise_than(self, other: State) -> bool:
        """Or sliced otherwise, which also gives other nodes."""
        ours, theirs = ((each.filters, each.subset_digest, each.graph.slicing) for each in (self, other))
        return ours != theirs

    @property
    def marks_in_whole(self) -> NodeSets:
        marks = NodeSets(self.pins, self.fixed, self.moved)
        if self.filter_state is None:
            return marks
        return NodeSets(
            *map(
                np.union1d,
                marks.remapped(self.from_whole.inverse),
                self.filter_state.hidden_marks,
                strict=True,
            )
        )

    def with_marks_in_whole(self, marks: NodeSets) -> State:
        state = replace(self, **marks.remapped(self.from_whole)._asdict())
        if self.filter_state is None:
            return state
        hidden = NodeSets(*(each[~np.isin(each, self.filter_state.subset.nodes)] for each in marks))
        return replace(state, filter_state=replace(self.filter_state, hidden_marks=hidden))

    @cached_property
    def shown_drops(self) -> Drops:
        is_filtered = self.filter_state is not None and len(self.drops) > 0
        return self.drops.remapped(self.from_whole) if is_filtered else self.drops

    def membership_in_whole(self, history: History, membership: Int32s) -> Int32s:
        """With −1 for a hidden node that the partition has never covered."""
        return self.from_whole.inverse.values(membership, -1 if history.outside is None else history.outside)

    # Partitions

    @property
    def history(self) -> History:
        return self.histories[self.shown]

    @cached_property
    def styles(self) -> Styles:
        """With default names that come from the leading members."""
        return self._shown_styles.at_end

    def styles_at(self, position: int) -> Styles:
        return self._shown_styles.at(position)

    @cached_property
    def _shown_styles(self) -> ShownStyles:
        return ShownStyles(self.graph, self.network, self.history, self.appearance)

    def pin_groups(self, membership: Int32s) -> Int32s | None:
        """The pins as a run takes them."""
        if len(self.pins) == 0:
            return None
        groups = np.full(len(membership), -1, np.int32)
        groups[self.pins] = membership[self.pins]
        return groups

    def with_history(self, history: History, index: int | None = None) -> State:
        """In place of the partition on show, or of another."""
        index = self.shown if index is None else index
        return replace(self, histories=(*self.histories[:index], history, *self.histories[index + 1 :]))

    def with_styles(self, styles: Styles) -> State:
        return self.with_history(replace(self.history, styles=styles.chosen_only))

    def with_another(self, history: History) -> State:
        """One more partition, which is put on show."""
        styles, kept = replace(history.styles, palette=self.appearance.palette), no_nodes()
        if self.histories and styles.palette_order == self.history.styles.palette_order:
            # It follows on from the partition on show, whose colours the user has got used to.
            kept = np.flatnonzero(np.bincount(self.history.top) > 1)
        styles = with_distant_colours(styles, self.graph, history.top, kept)
        named = replace(history, name=self.unused_name(history.name), styles=styles.chosen_only)
        return replace(self, histories=(*self.histories, named), shown=len(self.histories))

    def unused_name(self, wanted: str) -> str:
        return unused_title(wanted, {each.name for each in self.histories})

    # Checks

    def conditions_for(self, kind: CheckKind, method: Method) -> Conditions:
        network = self.network
        in_effect = replace(
            self.scoring,
            weighted=network.weighted,
            directed=network.directed,
            two_mode=self.scoring.two_mode and self.graph.sides is not None,
        )
        return Conditions(
            kind=kind,
            origin=replace(self.origin_for(method), scoring=in_effect),
            subset=self.subset_digest,
            node_count=self.graph.node_count,
        )

    def change_since(self, conditions: Conditions) -> str:
        """What keeps a result from holding now. Empty if it holds."""
        return conditions.difference_from(self.conditions_for(conditions.kind, conditions.origin.method))

    def current_check(self, kind: CheckKind) -> CheckRecord[Any] | None:
        of_kind = (each for each in self.checks if each.conditions.kind is kind)
        return next((each for each in of_kind if not self.change_since(each.conditions)), None)

    def with_check(self, record: CheckRecord[Any]) -> State:
        """In place of an older result of its kind under the same conditions."""
        others = (each for each in self.checks if not record.replaces(each))
        return replace(self, checks=(*others, record))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A state with the two things that change too often for undo to follow: the cursor and the positions."""

    state: State
    cursor: int = 0
    positions: Float64s | None = None
    """None until `state.layout` has run."""
    is_settled: bool = True
    """False if the layout was stopped halfway."""
    notes: tuple[str, ...] = ()
    """What the user should know about how this was read."""
    project: ProjectFile | None = None
    """The one that it was opened from."""
    lesson: LessonRecord | None = None
    """The one in play."""
    shown_slice: str | None = None
    """The label of the one that a window had on show."""

    @cached_property
    def partition(self) -> Partition:
        return Partition.of(self.state.network, self.state.history.membership_at(self.cursor))

    @property
    def styles(self) -> Styles:
        return self.state.styles_at(self.cursor)

    @property
    def positions_in_whole(self) -> Float64s:
        """NaN marks a node that has no place."""
        state = self.state
        shown = np.full((state.graph.node_count, 2), np.nan) if self.positions is None else self.positions
        if state.filter_state is None:
            return shown
        if (slices := state.whole.slices) is None:
            return state.from_whole.inverse.values(shown, state.filter_state.positions)
        # A hidden copy goes wherever its node has since been moved.
        now, then = (
            state.graph.places_by_node(shown),
            state.whole.places_by_node(state.filter_state.positions),
        )
        return np.where(np.isnan(now), then, now)[slices.node_of_copy]

    def with_moment_kept(self) -> State:
        """Other nodes take only a timeline's end along, so a moment before it becomes a partition."""
        state = self.state
        if not state.histories or self.cursor == state.history.end:
            return state
        moment = state.history.until(self.cursor)
        return state.with_another(replace(moment, name=f"{moment.name}, partway"))

    def showing(self, state: State) -> Snapshot:
        """With the cursor at the end of the partition that this state has on show."""
        return replace(self, state=state, cursor=state.history.end)

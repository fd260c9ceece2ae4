"""Keeping a profile of what the pointer is on, else of the selection, or of the whole graph on request."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.analysis.node_measures import NodeMeasure
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Partition
from guiapp.model.profiles.group import GroupProfile, group_profile
from guiapp.model.profiles.node import NodeProfile, node_profile, ranked_measures
from guiapp.model.profiles.picks import InSlice, Pick, picked
from guiapp.model.profiles.sheet import Sheet, group_sheet, node_sheet
from guiapp.model.state import State
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress
from guiapp.session.document import Document
from guiapp.session.job_runner import JobRunner
from guiapp.session.latest_job import LatestJob
from guiapp.session.worker_policy import Cost, policy
lazy from guiapp.session.slice_sheet import through_slices

_PICKING, _MEASURING = "pick", "measure"
_LINGER_MILLISECONDS = 150
"""A hovered node's profile stays so long, lest the panel flicker between one node and the next."""
_REST_MILLISECONDS = 50
"""On a large graph, a node that the pointer leaves sooner is not worth the frames that its profile costs."""


@dataclass(frozen=True, eq=False)
class Subject:
    state: State
    partition: Partition
    chosen: Int64s
    """The selection, or what the pointer is on."""
    follows: bool = False
    """Whether those nodes were a community, which may since have been edited."""

    def is_same(self, other: Subject) -> bool:
        ours, theirs = self.state, other.state
        return (
            self.partition is other.partition
            and self.chosen is other.chosen
            and ours.graph is theirs.graph
            and (ours.scoring, ours.attribute_kinds) == (theirs.scoring, theirs.attribute_kinds)
        )


@dataclass(frozen=True, eq=False)
class Profiled:
    subject: Subject
    nodes: Int64s
    profile: GroupProfile | NodeProfile

    @property
    def is_community(self) -> bool:
        return isinstance(self.profile, GroupProfile) and self.profile.community is not None


class ProfileController(QObject):
    """It works only while it is active. On a large graph, `shown` stays until the next profile is ready."""

    changed = Signal()

    def __init__(self, document: Document, jobs: JobRunner) -> None:
        """`jobs` is told of failures."""
        super().__init__(document)
        self._whole, self._document, self._is_active = document, document.on_show, False
        self.shown: Profiled | None = None
        self.trail: list[Profiled] = []
        """The profiles whose rows led to this selection, the latest last."""
        self._of_selection: Profiled | None = None
        self._asked: Subject | None = None
        self._hovered: Int64s | None = None
        self._pointed_at: Int64s | None = None
        """What is hovered once the delay is over."""
        self._pointed_among: object = None
        """The names of the graph that those two index."""
        self._is_picking = self._wants_whole_graph = False
        self._with_attributes_read: Graph | None = None
        self._latest: LatestJob[Profiled] = LatestJob(self, self._receive, jobs.failed.emit)
        self._jobs = JobRunner(self)
        self._jobs.failed.connect(jobs.failed)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._follow_pointer)
        self._document.nodes_changed.connect(self._forget)
        self._document.selection_changed.connect(self._follow_selection)
        self._document.partition_changed.connect(self._follow_edit)

    @property
    def is_hovering(self) -> bool:
        return self._hovered is not None

    @property
    def is_idle(self) -> bool:
        """Whether there is nothing to profile."""
        is_followed = self._document.slices is not None and self._whole.slice_selection.followed is not None
        has_selection = is_followed or len(self._document.selection) > 0
        return not (has_selection or self.is_hovering or self._wants_whole_graph)

    def show_whole_graph(self) -> None:
        """Until the user selects something else."""
        self._wants_whole_graph = True
        self._follow_edit()

    def sheet(self, profiled: Profiled) -> Sheet:
        sheet = self._own_sheet(profiled)
        if self._document.slices is None or profiled.subject.state.graph is not self._document.graph:
            return sheet
        return through_slices(self._whole, sheet, profiled.profile, profiled.nodes)

    def _own_sheet(self, profiled: Profiled) -> Sheet:
        profile, styles, network = (
            profiled.profile,
            self._document.shown_styles,
            profiled.subject.partition.network,
        )
        if isinstance(profile, NodeProfile):
            return node_sheet(profile, styles, network)
        is_current = profiled.subject.partition is self._document.partition
        is_selected = is_current and np.array_equal(profiled.nodes, self._document.selection)
        return group_sheet(profile, styles, network, self._document.selected_parent if is_selected else None)

    def set_active(self, is_active: bool) -> None:
        if is_active != self._is_active:
            self._is_active = is_active
            self._stop()
            self._follow_edit()

    def hover(self, nodes: Int64s | None) -> None:
        self._delay.stop()
        self._pointed_at = None if nodes is None else self._document.among(nodes)
        if nodes is None:
            if self.is_hovering:
                self._delay.start(_LINGER_MILLISECONDS)
            return
        self._pointed_among = self._document.graph.names
        if policy.is_quick(self._size, Cost.SORT):
            self._follow_pointer()
        else:
            self._delay.start(_REST_MILLISECONDS)

    def pick(self, pick: Pick | InSlice) -> None:
        """Select the nodes of one of the rows on show."""
        if isinstance(pick, InSlice):
            self._whole.slice_selection.show_slice(pick.index)
            return
        if (shown := self.shown) is None:
            return

        def select(nodes: Int64s) -> None:
            if len(nodes) and not np.array_equal(nodes, self._document.selection):
                self.trail.append(shown)
                self._select(nodes)

        job = picked(pick, shown.subject.state, shown.subject.partition, shown.nodes)
        self._jobs.start(_PICKING, job, select, inline=policy.is_quick(self._size, Cost.SORT))

    def go_back(self) -> None:
        if self.trail:
            earlier = self.trail.pop()
            subject = replace(
                earlier.subject, partition=self._document.partition, follows=earlier.is_community
            )
            self._select(_nodes_of(subject) if len(subject.chosen) else subject.chosen)

    def select_shown(self) -> None:
        """An edit may have given the community on show other members than those that are selected."""
        if self.shown is not None:
            self._select(self.shown.nodes)

    @property
    def _size(self) -> int:
        return self._document.graph.node_count + self._document.graph.edge_count

    def _select(self, nodes: Int64s) -> None:
        self._is_picking = True
        self._document.select(nodes)
        self._is_picking = False
        self.changed.emit()

    def _follow_selection(self) -> None:
        if not self._is_picking:
            self.trail.clear()
            self._wants_whole_graph = False
        self._jobs.cancel(_PICKING)
        self._pointed_at = None
        self._follow_pointer()
        if self._document.slices is not None:  # what is followed may be absent, and so change no nodes
            self.changed.emit()

    def _follow_edit(self) -> None:
        self._refresh()
        self.changed.emit()  # names and colours

    def _follow_pointer(self) -> None:
        self._delay.stop()
        self._hovered = self._pointed_at
        self._refresh()

    def _forget(self) -> None:
        self._stop()
        self.trail.clear()
        self.shown = self._of_selection = self._hovered = self._pointed_at = self._with_attributes_read = None
        self._pointed_among = None

    def _stop(self) -> None:
        self._asked = None
        self._latest.cancel()
        self._jobs.cancel_all()

    def _refresh(self) -> None:
        # Whoever hears of other nodes before this does may bring the panel into view.
        if self._pointed_among is not self._document.graph.names:
            self._hovered = self._pointed_at = None
        if self.is_idle:
            self._latest.cancel()
            self.shown = self._asked = None
            self.changed.emit()
            return
        document, known, before = self._document, self._of_selection, self._asked
        chosen = document.selection if self._hovered is None else self._hovered
        follows = known is not None and known.subject.chosen is chosen and known.is_community
        subject = Subject(document.state, document.partition, chosen, follows)
        if not self._is_active or (before is not None and subject.is_same(before)):
            return
        self._asked = subject
        if before is not None and len(before.chosen) != 1:
            self._latest.cancel()  # a node should not wait for a group
        if known is not None and subject.is_same(known.subject):
            self._receive(known)
            return
        state = document.state
        cells = state.whole.node_count * len(state.whole.node_attributes)
        is_read = self._with_attributes_read is state.graph
        is_quick = policy.is_quick(cells, Cost.SCAN if is_read else Cost.TEXT)
        self._latest.ask(_profiled(subject), inline=is_quick and policy.is_quick(self._size, Cost.SORT))

    def _receive(self, profiled: Profiled) -> None:
        subject, profile = profiled.subject, profiled.profile
        if self._asked is None or not subject.is_same(self._asked):
            return
        self.shown = profiled
        if subject.chosen is self._document.selection:
            self._of_selection = profiled
        if isinstance(profile, NodeProfile):
            self._measure(profile)
        elif not profile.is_whole_graph:
            self._with_attributes_read = subject.state.graph
        self.changed.emit()

    def _measure(self, profile: NodeProfile) -> None:
        """On a large graph, the slow measures are left to whoever asks for them in a table."""
        partition = self._document.partition
        measures = ranked_measures(partition.network)
        if (
            len(profile.ranks) < len(measures)
            and _MEASURING not in self._jobs.running
            and policy.is_quick(self._size, Cost.SORT)
        ):
            self._jobs.start(_MEASURING, _measured(measures, partition), lambda _: self._rank_again())

    def _rank_again(self) -> None:
        if self._of_selection is not None and isinstance(self._of_selection.profile, NodeProfile):
            self._of_selection = None
        self._asked = None
        self._refresh()


def _nodes_of(subject: Subject) -> Int64s:
    """An edited community is followed while most of it is the same, and it has not been cut into parts."""
    partition, chosen = subject.partition, subject.chosen
    if len(chosen) == 0:
        return np.arange(len(partition.membership))
    if not subject.follows:
        return chosen
    counts = np.bincount(partition.membership[chosen], minlength=len(partition.sizes))
    communities, largest = np.flatnonzero(counts), int(counts.argmax())
    are_whole = (counts == partition.sizes)[communities].all()
    return partition.members(largest) if 2 * counts[largest] > len(chosen) and not are_whole else chosen


def _profiled(subject: Subject) -> Job[Profiled]:
    yield Progress("Profiling")
    nodes = _nodes_of(subject)
    if len(nodes) == len(subject.chosen) == 1:
        return Profiled(
            subject, nodes, (yield from node_profile(subject.state, subject.partition, int(nodes[0])))
        )
    return Profiled(subject, nodes, (yield from group_profile(subject.state, subject.partition, nodes)))


def _measured(measures: list[NodeMeasure], partition: Partition) -> Job[None]:
    for measure in measures:
        yield from measure.values(partition)

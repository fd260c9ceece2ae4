"""Which graph the canvas shows: the nodes, some of them, a level of a run, or one node for each community.

Only the view changes. The score and every command still refer to the original nodes.
"""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.detection.trace import Level
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import Theme
from guiapp.graph.graph import no_nodes
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.quotient import QuotientGraph
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.pictures.collapsed_view import CollapsedView, collapse
from guiapp.pictures.subgraph_view import SubgraphView, refreshed_view, subgraph_view_of
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.runtime.work import Job, Progress, finish
from guiapp.session.document import Document
from guiapp.session.encoding_controller import EncodingController
from guiapp.session.job_runner import JobRunner
from guiapp.session.playback import Playback
from guiapp.session.worker_policy import Cost, policy

_JOB, _PART_JOB = "collapse", "part"
_NODES_OF_A_BLUR = 1000
_Subject = Level | Partition


class _View(NamedTuple):
    shows_communities: bool = False
    part: SubgraphView | None = None


class ViewController(QObject):
    changed = Signal()

    def __init__(self, document: Document, jobs: JobRunner, playback: Playback) -> None:
        """`jobs` are those that the status bar shows."""
        super().__init__(document)
        self._whole, self._shown_jobs, self.jobs = document, jobs, JobRunner(self)
        shown = self._document = document.on_show
        """`part` and `collapsed` are views of this."""
        self._playback, self.follows_levels = playback, True
        self.collapsed: CollapsedView | None = None
        self._views = [_View()]
        self._groups: WeakKeyDictionary[_Subject, QuotientGraph] = WeakKeyDictionary()
        self._asked: tuple[object, ...] = ()
        self.encodings = EncodingController(shown, jobs)
        self.encodings.changed.connect(document.emphasis_changed)
        shown.nodes_changed.connect(self._reset)
        shown.positions_changed.connect(self._follow_positions)
        shown.partition_changed.connect(self._focus)
        playback.beat_changed.connect(self._focus)
        shown.state_changed.connect(self._follow_graph)
        self._focus()

    @property
    def shows_communities(self) -> bool:
        return self._views[-1].shows_communities

    @property
    def part(self) -> SubgraphView | None:
        return self._views[-1].part

    @property
    def can_go_back(self) -> bool:
        return len(self._views) > 1

    @property
    def goes_back_to_communities(self) -> bool:
        return self.can_go_back and self._views[-2].shows_communities

    def follow_levels(self, follows: bool) -> None:
        self.follows_levels = follows
        self._change(self._views)

    def show_communities(self, shown: bool) -> None:
        self._change([_View(), *([_View(shows_communities=True)] * shown)])

    def show_only(self, nodes: Int64s, *, alone: bool = False) -> None:
        """With `alone`, the nodes get a layout of their own."""
        document, nodes = self._document, self._document.among(nodes)
        job = subgraph_view_of(document.state, nodes, document.positions, document.sizes, alone=alone)
        self._shown_jobs.start(_PART_JOB, job, self._show_part)

    def regroup(self) -> None:
        """After a split, a large opened community is laid out again by its parts, which would be a blur."""
        document, part = self._document, self.part
        if part is not None and part.is_alone and len(part.nodes) > _NODES_OF_A_BLUR:
            membership = document.partition.membership
            job = subgraph_view_of(
                document.state, part.nodes, document.positions, document.sizes, alone=True, groups=membership
            )
            self._shown_jobs.start(_PART_JOB, job, self._replace_part)

    def hide(self, nodes: Int64s) -> None:
        shown = np.arange(self._document.graph.node_count) if self.part is None else self.part.nodes
        if len(rest := np.setdiff1d(self._document.in_whole(shown), nodes, assume_unique=True)):
            self.show_only(rest, alone=self.part is not None and self.part.is_alone)

    def go_back(self) -> None:
        self._change(self._views[:-1] or self._views)

    def reveal(self, nodes: Int64s) -> None:
        """Return to the original nodes, unless these are on show as themselves already."""
        if self.shows_communities or len(self.holding(nodes)) == 0:
            self.show_communities(False)

    def shift(self, nodes: Int64s, offset: Float64s) -> bool:
        """Move nodes in a layout that is only for looking at. Returns False if the view is not one."""
        if self.part is None or not self.part.is_alone:
            return False
        positions = self.part.positions.copy()
        positions[self.holding(nodes)] += offset
        self._replace_part(replace(self.part, positions=positions))
        return True

    def picture(self, nodes: Scene) -> Scene:
        """What the canvas shows of a scene of the original nodes."""
        return nodes if self.active_view is None else self.active_view.scene(nodes)

    def nodes_scene(self, theme: Theme) -> Scene:
        document = self._document
        run, moment = document.state.history.moment_at(document.cursor) or (None, None)
        scene = document.scene(theme).styled(document.state.appearance, self.encodings.current)
        return replace(scene, pieces=run.timeline.pieces(moment) if run and moment else None)

    def members(self, shown: Integers) -> Int64s:
        """The original nodes behind some that are on show."""
        view = self.active_view
        return self._document.in_whole(shown.astype(np.int64) if view is None else view.members(shown))

    def holding(self, nodes: Int64s) -> Int64s:
        """What stands for some original nodes in the picture."""
        nodes = self._document.among(nodes)
        return nodes if self.active_view is None else self.active_view.holding(nodes)

    @property
    def positions(self) -> Float64s:
        return (self.active_view or self._document).positions

    @property
    def frame(self) -> tuple[Sizes, Float64s]:
        """The layout that a fitted view holds. It stays the same through a run's levels, and the slices."""
        own = self.part or (self.collapsed if self.shows_communities else None)
        return (self._document.sizes, self._whole.positions) if own is None else (own.sizes, own.positions)

    @property
    def active_view(self) -> SubgraphView | CollapsedView | None:
        return self.part or self.collapsed

    @property
    def _subject(self) -> _Subject | None:
        document = self._document
        if self.shows_communities and document.graph.node_count:
            return document.partition
        return (
            self._playback.beat.level(document.state.history)
            if self.follows_levels and not self.part and document.slices is None
            else None
        )

    def _focus(self) -> None:
        document, subject = self._document, self._subject
        network = document.partition.network
        asked = (subject, network, document.positions) if subject is not None else (None,)
        if len(asked) == len(self._asked) and all(a is b for a, b in zip(asked, self._asked, strict=True)):
            return
        self._asked = asked
        # Until the new picture is ready the old one stays, if its colours are still true.
        if (old := self.collapsed) is not None and (
            subject is None
            or old.groups.source is not network
            or not old.groups.lie_within(document.partition.membership)
        ):
            self.collapsed = None
        if subject is None:
            self.jobs.cancel(_JOB)
        elif self._playback.is_scrubbing and subject not in self._groups and not self.shows_communities:
            self._asked = ()
            self.jobs.cancel(_JOB)
        else:
            job = _collapse(subject, self._groups.get(subject), network, document.positions, document.sizes)
            inline = policy.is_quick(document.graph.edge_count + document.graph.node_count, Cost.TEXT)
            self.jobs.start(_JOB, job, lambda done: self._show(subject, done), inline=inline)
        if old is not None and self.collapsed is None:
            self.changed.emit()

    def _show(self, subject: _Subject, collapsed: CollapsedView) -> None:
        self._groups[subject], self.collapsed = collapsed.groups, collapsed
        self.changed.emit()

    def _show_part(self, part: SubgraphView) -> None:
        self._document.select(no_nodes())
        self._change([*self._views, _View(part=part)])

    def _change(self, views: list[_View]) -> None:
        self._shown_jobs.cancel(_PART_JOB)
        self._views = views
        self._follow_positions()
        self.changed.emit()
        self._follow_graph()

    def _replace_part(self, part: SubgraphView) -> None:
        self._change([*self._views[:-1], _View(part=part)])

    def _follow_graph(self) -> None:
        if self.part is not None and self.part.source is not self._document.state.network:
            self._shown_jobs.start(
                _PART_JOB, refreshed_view(self._document.state, self.part), self._replace_part
            )

    def _follow_positions(self) -> None:
        if self.part is not None and not self.part.is_alone:
            self._views[-1] = _View(part=self.part.following(self._document.positions, self._document.sizes))
        self._focus()

    def _reset(self) -> None:
        self._shown_jobs.cancel(_PART_JOB)
        kept = [] if self._document.carried is None else map(self._carried, self._views[1:])
        self._views, self.collapsed = [_View(), *(view for view in kept if view is not None)], None

    def _carried(self, view: _View) -> _View | None:
        """A view stays open through an edit, unless it has lost its nodes or would take long to cut again."""
        document, part, remapping = self._document, view.part, self._document.carried
        if part is None or remapping is None:
            return view
        rows = remapping.values(Remapping(part.nodes, remapping.old_count).inverse.old_of_new)
        nodes = np.flatnonzero((rows != ABSENT) | ((remapping.old_of_new == ABSENT) & (not part.is_alone)))
        if len(nodes) == 0 or not policy.is_quick(part.graph.edge_count, Cost.SCAN):
            return None
        part = finish(refreshed_view(document.state, replace(part, nodes=nodes)))
        if not part.is_alone:
            return _View(part=part.following(document.positions, document.sizes))
        sizes = part.sizes.for_graph(part.graph)
        return _View(part=replace(part, positions=part.positions[rows[nodes]], sizes=sizes))


def _collapse(
    subject: _Subject, groups: QuotientGraph | None, network: ScoredNetwork, positions: Float64s, sizes: Sizes
) -> Job[CollapsedView]:
    yield Progress("Collapsing the graph")
    if groups is None or groups.source is not network:
        labels = subject.membership if isinstance(subject, Partition) else subject.aggregate_of_node
        groups = QuotientGraph.of(network, labels, sizes.ranking)
    return (yield from collapse(groups, positions, sizes, is_named=isinstance(subject, Partition)))

"""Which graph the canvas shows: the nodes, a level of a run, or one node for each community.

A lens only changes the view. Q and every command still refer to the original nodes.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.communities.trace import Level
from guiapp.document.collapsed import Collapsed, collapse
from guiapp.document.document import Document
from guiapp.document.jobs import Jobs
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import Theme
from guiapp.graph.groups import Groups
from guiapp.graph.network import Network
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.runtime.work import Job, Progress

_JOB = "collapse"
_EDGES_WORTH_A_WORKER = 3000
_Subject = Level | Partition


class Lens(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self.jobs = document, Jobs(self)
        self.follows_levels = True
        self.shows_communities = False
        self.collapsed: Collapsed | None = None
        self._groups: WeakKeyDictionary[_Subject, Groups] = WeakKeyDictionary()
        self._asked: tuple[object, ...] = ()
        document.opened.connect(self._reset)
        for signal in (document.partition_changed, document.positions_changed):
            signal.connect(self._focus)
        self._focus()

    def follow_levels(self, follows: bool) -> None:
        self.follows_levels = follows
        self._focus()
        self.changed.emit()

    def show_communities(self, shown: bool) -> None:
        self.shows_communities = shown
        self._focus()
        self.changed.emit()

    def nodes_scene(self, theme: Theme) -> Scene:
        document = self._document
        run, moment = document.state.history.moment_at(document.cursor) or (None, None)
        return replace(document.scene(theme), pieces=run.story.pieces(moment) if run and moment else None)

    def members(self, shown: Integers) -> Int64s:
        """The original nodes behind some that are on show."""
        return shown.astype(np.int64) if self.collapsed is None else self.collapsed.groups.members(shown)

    def holding(self, nodes: Int64s) -> Int64s:
        """What stands for some original nodes in the picture."""
        return nodes if self.collapsed is None else self.collapsed.groups.holding(nodes)

    @property
    def positions(self) -> Float64s:
        return self._document.positions if self.collapsed is None else self.collapsed.positions

    @property
    def _subject(self) -> _Subject | None:
        document = self._document
        if self.shows_communities and document.graph.node_count:
            return document.partition
        found = document.state.history.moment_at(document.cursor) if self.follows_levels else None
        return None if found is None else found[0].story.collapsed_level(found[1])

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
        else:
            job = _collapse(subject, self._groups.get(subject), network, document.positions, document.sizes)
            inline = document.graph.edge_count + document.graph.node_count < _EDGES_WORTH_A_WORKER
            self.jobs.start(_JOB, job, lambda done: self._show(subject, done), inline=inline)
        if old is not None and self.collapsed is None:
            self.changed.emit()

    def _show(self, subject: _Subject, collapsed: Collapsed) -> None:
        self._groups[subject], self.collapsed = collapsed.groups, collapsed
        self.changed.emit()

    def _reset(self) -> None:
        self.shows_communities, self.collapsed = False, None


def _collapse(
    subject: _Subject, groups: Groups | None, network: Network, positions: Float64s, sizes: Sizes
) -> Job[Collapsed]:
    yield Progress("Collapsing the graph")
    if groups is None or groups.source is not network:
        labels = subject.membership if isinstance(subject, Partition) else subject.unit_of_node
        groups = Groups.of(network, labels, sizes.ranking)
    return (yield from collapse(groups, positions, sizes, is_named=isinstance(subject, Partition)))

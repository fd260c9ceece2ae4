"""The open document: its state, which changes through the undo stack, cursor, positions and selection."""

from collections.abc import Hashable
from dataclasses import fields, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from guiapp.detection.trace import unused_numbers
from guiapp.drawing.appearance import Appearance
from guiapp.graph.graph import no_nodes
from guiapp.graph.hierarchy import ShownLevel
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.lessons.rules import Rules
from guiapp.model.checks import CheckRecord
from guiapp.model.drops import Drops
from guiapp.model.history import History
from guiapp.model.lesson_record import LessonRecord
from guiapp.model.move_gains import MoveGains
from guiapp.model.operations.use_partition import with_recoloured
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s, Int64s, Integers
from guiapp.session.document_view import DocumentView
from guiapp.session.loaded_document import LoadedDocument
from guiapp.session.on_show import OnShow
from guiapp.session.slice_selection import SliceSelection
from guiapp.session.undo_command import Placement, UndoCommand

_SLIDERS = ("node_scale", "edge_scale", "edge_opacity", "label_count", "label_scale")


class Document(DocumentView):
    slice_changed = Signal()
    """Another slice is on show, or the slices came or went, or `moves_onwards` changed."""
    graph_edited = Signal(object)
    """An edit that a run could notice was made or undone. Carries the remapping. The other signals follow."""
    followed_colours = Signal(object)
    """Dropped nodes have changed place along with their community. Carries where they were."""
    undo_changed = Signal()
    """Use this, not the stack's own signals, which also fire while it is being destroyed."""
    suggested = Signal()
    """The user was told the best move."""
    lesson_changed = Signal()
    about_to_restore = Signal(object)
    """A command is about to be done or undone, or a graph opened. Carries the placement, if there is one."""

    def __init__(self, loaded: LoadedDocument, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.indexChanged.connect(self.undo_changed)
        self.undo_stack.cleanChanged.connect(self.undo_changed)
        self._known: tuple[Partition | None, int | None] = None, None
        """The partition that the next command shows, and the position that it is of, if only of one."""
        self._movers: tuple[Int64s, Int64s] | None = None
        self.on_show = OnShow(self)
        self.slice_selection = SliceSelection(self, self.on_show, self.slice_changed)
        self.open(loaded)

    def open(self, loaded: LoadedDocument) -> None:
        self.about_to_restore.emit(None)
        self.state = loaded.snapshot.state
        self.cursor = loaded.snapshot.cursor
        self.partition = loaded.snapshot.partition
        self.positions, self.sizes = loaded.positions, loaded.sizes
        self.is_placed = loaded.snapshot.positions is not None
        """False until the first layout has given the nodes real places."""
        self.is_settled = self.is_placed and loaded.snapshot.is_settled
        self.selection, self._movers = no_nodes(), None
        self.carried = None
        self.firmness = None
        self.rules = None
        self.lesson = loaded.snapshot.lesson
        self.zoomed_into = no_nodes()
        self._checks_beside_undo: tuple[CheckRecord[Any], ...] = ()
        self.slice_selection.followed = None
        self.moves_onwards = False
        """Whether a move by hand holds in the later slices too, or in all layers."""
        self._show_slice(loaded.snapshot.shown_slice)
        self.undo_stack.clear()
        self.opened.emit()
        self._announce_all()
        self._follow_colours()

    @property
    def level(self) -> ShownLevel:
        """The one that `partition` and the score are of."""
        return self.state.history.shown_level(self.cursor)

    @property
    def resolution(self) -> float:
        return self.state.objective.resolution

    def unused_communities(self, count: int) -> Int64s:
        """Numbers for new communities. In a lesson a number is a colour, so none is held back."""
        reserved = self.styles.hierarchy.numbers if self.rules else self.state.history.reserved_numbers
        return unused_numbers(np.append(self.partition.communities, reserved), count)

    def unused_community(self) -> int:
        return int(self.unused_communities(1)[0])

    def offers(self, community: int) -> bool:
        return self.rules is None or self.rules.colours is None or community < self.rules.colours

    @property
    def is_guided(self) -> bool:
        return self.rules is not None and self.rules.is_guided

    def move_gains(self, nodes: Int64s) -> MoveGains:
        gains = MoveGains(self.partition, self.state.objective, nodes, self.unused_community())
        gains.offers_new &= self.offers(gains.new_community)
        return gains

    @property
    def next_redo(self) -> QUndoCommand | None:
        return self.undo_stack.command(self.undo_stack.index()) if self.undo_stack.canRedo() else None

    def was_undone_since(self, next_redo: QUndoCommand | None) -> bool:
        """Whether a commit would erase steps that the user had not given up when `next_redo` was read."""
        return self.next_redo not in (None, next_redo)

    # Looking changes nothing that undo restores.

    def select(self, nodes: Integers) -> None:
        chosen = np.zeros(self.graph.node_count, bool)
        chosen[nodes] = True
        nodes = np.flatnonzero(chosen)
        if (slices := self.graph.slices) is not None:
            self.slice_selection.select(slices, nodes)
        elif not (self.is_guided or np.array_equal(nodes, self.selection)):
            self.selection = nodes
            self.selection_changed.emit()

    @property
    def slice_index(self) -> int:
        """Of the slice on show, or 0."""
        return self.on_show.index

    def set_moves_onwards(self, onwards: bool) -> None:
        self.moves_onwards, self._movers = onwards, None
        self.slice_changed.emit()
        self.selection_changed.emit()

    @property
    def movers(self) -> Int64s:
        """All that a move of the selection takes along."""
        if self._movers is None or self._movers[0] is not self.selection:
            self._movers = self.selection, self.with_later_copies(self.selection)
        return self._movers[1]

    def with_later_copies(self, nodes: Int64s) -> Int64s:
        """All that a move by hand of some nodes on show takes along."""
        if (slices := self.graph.slices) is None or not self.moves_onwards:
            return nodes
        return slices.with_twins(nodes, self.slice_index if slices.is_ordered else 0)

    def set_firmness(self, firmness: Float64s | None) -> None:
        self.firmness = firmness
        self.emphasis_changed.emit()

    def set_zoomed_into(self, communities: Int64s) -> None:
        if not np.array_equal(communities, self.zoomed_into):
            self.zoomed_into = communities
            self.emphasis_changed.emit()

    def set_rules(self, rules: Rules | None) -> None:
        self.rules = rules
        self.emphasis_changed.emit()

    def keep_lesson(self, record: LessonRecord) -> None:
        """It is unsaved work, though no undo step."""
        self.lesson = record
        self.undo_stack.resetClean()
        self.undo_changed.emit()
        self.lesson_changed.emit()

    def seek(self, position: int, partition: Partition | None = None) -> None:
        """`partition` is the one at that position, if a worker has made it already."""
        history = self.state.history
        position = min(max(position, 0), history.end)
        if position != self.cursor:
            self.cursor = position
            self.partition = partition or Partition.of(self.state.network, history.membership_at(position))
            self._follow_colours()
            self.partition_changed.emit()

    def place(self, placement: Placement) -> Placement:
        """Put nodes in new places, and return where they were. A running layout calls this for each frame."""
        nodes = placement.nodes
        replaced = Placement(nodes, self.positions[nodes], placement.sizes and self.sizes, self.is_settled)
        # Workers may be drawing from the old array.
        if isinstance(nodes, slice):
            self.positions, self.is_placed, self.is_settled = placement.points, True, placement.is_settled
        else:
            self.positions = self.positions.copy()
            self.positions[nodes] = placement.points
        self.sizes = placement.sizes or self.sizes
        self.positions_changed.emit()
        return replaced

    # Each of these is one undo step, as are those of `by_hand`.

    def commit(
        self,
        text: str,
        state: State,
        *,
        placement: Placement | None = None,
        cursor: int | None = None,
        merges: bool = False,
        partition: Partition | None = None,
    ) -> None:
        """`partition` is the one that the new state shows, if that is known already.

        With `merges`, successive changes of the same setting make one step.
        """
        self._known = partition, cursor
        if placement is not None and (slices := self.graph.slices) is not None:
            placement = placement.shared_by_copies(slices)
        if placement is not None and not isinstance(placement.nodes, slice):
            state = replace(state, moved=np.union1d(state.moved, placement.nodes))
            if placement.is_drop:
                origins, membership = (
                    self.positions[placement.nodes],
                    (partition or self.partition).membership,
                )
                drops = Drops.of(placement.nodes, origins, placement.points, membership, state.graph.ranking)
                state = replace(state, drops=state.drops.then(drops.remapped(state.from_whole.inverse)))
        before, after = (self.state, self.cursor), (state, state.history.end if cursor is None else cursor)
        merge_key = _changed_settings(self.state, state) if merges else None
        self.undo_stack.push(UndoCommand(text, self.restore, before, after, placement, merge_key))

    def keep_check(self, text: str, record: CheckRecord[Any]) -> None:
        """An undo step would erase what can be redone, so then the result stays beside the stack."""
        state = self.state.with_check(record)
        beside = [each for each in self._checks_beside_undo if not record.replaces(each)]
        if self.undo_stack.canRedo():
            self._checks_beside_undo, self.state = (*beside, record), state
            self.undo_stack.resetClean()
            self.undo_changed.emit()
            self.state_changed.emit()
        else:
            self._checks_beside_undo = tuple(beside)
            self.commit(text, state)

    def set_appearance(self, appearance: Appearance) -> None:
        """Steps of one slider make one undo step. Nothing else merges, least of all a reset."""
        changed = _changed_fields(self.state.appearance, appearance)
        slides = len(changed) == 1 and changed[0] in _SLIDERS and appearance != Appearance()
        if changed:
            text = f"Change {changed[0].replace('_', ' ') if slides else 'appearance'}"
            self.commit(text, replace(self.state, appearance=appearance), merges=slides)

    def add_partition(self, history: History, *, scoring: Scoring | None = None) -> None:
        """Keep and show one without a timeline, under the `scoring` for which it was found."""
        state = replace(self.state, scoring=scoring or self.state.scoring)
        self.commit(
            f"Use {history.name}",
            with_recoloured(state, history, self.styles.hierarchy.at_level(self.partition.membership, 0)),
        )

    def rename(self, community: int, name: str) -> None:
        styles = self.styles
        renamed = styles.renamed(community, name.strip())
        if renamed.name(community) != styles.name(community):
            self.commit(f"Rename {styles.name(community)}", self.state.with_styles(renamed))

    def expect(self, command: UndoCommand, prepared: Snapshot) -> None:
        """A worker has made what this command is about to restore."""
        command.ready, self._known = prepared.state, (prepared.partition, prepared.cursor)

    def restore(self, state: State, cursor: int, placement: Placement | None) -> Placement | None:
        """For undo commands alone. Returns the places that the placement replaced."""
        for record in self._checks_beside_undo:
            if not any(each is record for each in state.checks):
                state = state.with_check(record)
        if placement is None and _differ_only_in_checks(state, self.state):
            # A result may arrive at any time, and need not end a drag or pause a run.
            self.state = state
            self.state_changed.emit()
            return None
        self.about_to_restore.emit(placement)
        old, self.state = self.state, state
        (known, known_at), self._known = self._known, (None, None)
        has_moved = not state.history.has_same_course(old.history)
        if has_moved:
            self.cursor = cursor
        if known_at not in (None, self.cursor):
            known = None
        if state.graph.rows is not old.graph.rows:
            self.firmness = None
        if has_moved or state.network is not self.partition.network:
            self.partition = known or Partition.of(state.network, state.history.membership_at(self.cursor))
        carried = None if placement is None else placement.carried
        if carried is not None or state.is_filtered_otherwise_than(old):
            assert placement is not None
            assert placement.sizes is not None
            replaced: Placement | None = Placement(slice(None), self.positions, self.sizes, self.is_settled)
            selection = self.selection
            self.positions, self.sizes, self.selection = placement.points, placement.sizes, no_nodes()
            self.is_settled, self.carried = placement.is_settled, carried
            self.slice_selection.followed = None
            if carried is not None:
                self.selection, self.firmness = carried.nodes(selection), None
            self._show_slice(self.on_show.label)
            if carried is not None:
                self.graph_edited.emit(carried)
            self._announce_all(has_other_nodes=carried is None or not carried.is_identity)
            self._follow_colours()
            return replaced
        replaced = placement and self.place(placement)
        self._follow_colours()
        self.state_changed.emit()
        self.partition_changed.emit()
        return replaced

    def _show_slice(self, label: str | None) -> None:
        """Or the first, if there is none such."""
        labels = () if self.graph.slices is None else self.graph.slices.labels
        self.on_show.follow(labels.index(label) if label in labels else 0)

    def _follow_colours(self) -> None:
        """Their places follow from the partition on show, so undo and the timeline need keep none."""
        if len(drops := self.state.shown_drops):
            nodes, points = drops.due(self.positions, self.partition.membership, self.state.fixed)
            if len(nodes):
                self.followed_colours.emit(self.place(Placement(nodes, points)))

    def _announce_all(self, *, has_other_nodes: bool = True) -> None:
        if has_other_nodes:
            self.nodes_changed.emit()
            self.slice_changed.emit()
        for signal in (
            self.state_changed,
            self.partition_changed,
            self.positions_changed,
            self.selection_changed,
            self.emphasis_changed,
        ):
            signal.emit()


def _changed_fields(one: Appearance | Scoring, other: Appearance | Scoring) -> tuple[str, ...]:
    return tuple(name for name, value in vars(one).items() if value != getattr(other, name))


def _changed_settings(one: State, other: State) -> Hashable:
    return _changed_fields(one.scoring, other.scoring), _changed_fields(one.appearance, other.appearance)


def _differ_only_in_checks(one: State, other: State) -> bool:
    changed = [each.name for each in fields(one) if getattr(one, each.name) is not getattr(other, each.name)]
    return changed == ["checks"]

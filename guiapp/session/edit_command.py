"""The undo step of an edit or a reload."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from guiapp.drawing.sizes import Sizes
from guiapp.graph.editing.difference import PackedRemapping
from guiapp.graph.graph import no_nodes
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.model.curve import forget_scores
from guiapp.model.operations.changed_graph import ChangedGraph
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s
from guiapp.session.document import Document
from guiapp.session.undo_command import Placement, UndoCommand


class _Picture(NamedTuple):
    """What the other side of the step cannot tell of this side's."""

    nodes: PackedRemapping
    points: Float64s
    """Of the nodes that only this side has."""
    sizes: Sizes
    """Without the radii, which follow from the graph."""

    @classmethod
    def of(cls, nodes: Remapping, positions: Float64s, sizes: Sizes) -> _Picture:
        hollow = replace(sizes, relative=np.empty(0), ranking=no_nodes(), values=None)
        return cls(PackedRemapping.of(nodes), positions[nodes.old_of_new == ABSENT], hollow)


class EditCommand(UndoCommand):
    """The nodes that remain stay wherever they are at the time, and keep their scale."""

    def __init__(self, text: str, document: Document, before: Snapshot, change: ChangedGraph) -> None:
        after = change.snapshot
        super().__init__(
            text, document.restore, (before.state, before.cursor), (after.state, after.cursor), None, None
        )
        assert after.positions is not None
        sizes = Sizes.of(after.state.graph, after.positions) if change.is_laid_out else document.sizes
        self._document, self._picture = document, _Picture.of(change.shown_nodes, after.positions, sizes)

    def _go_to(self, state: State, cursor: int) -> None:
        document, old = self._document, self._document.state
        if state.graph.revision == old.graph.revision and not state.is_filtered_otherwise_than(old):
            document.restore(state, cursor, None)
        else:
            picture, nodes = self._picture, self._picture.nodes.unpacked()
            self._picture = _Picture.of(nodes.inverse, document.positions, document.sizes)
            positions = nodes.values(document.positions, 0)
            positions[nodes.old_of_new == ABSENT] = picture.points
            sizes = picture.sizes.for_graph(state.graph)
            document.restore(
                state, cursor, Placement(slice(None), positions, sizes, document.is_settled, carried=nodes)
            )
        if state.whole.rows is not old.whole.rows:
            forget_scores(old.whole, old.graph)

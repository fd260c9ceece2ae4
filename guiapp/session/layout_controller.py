"""Running a layout on a worker and letting it unfold in the document."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.drawing.sizes import Sizes
from guiapp.layout.kinds import LayoutKind
from guiapp.layout.tuning import Tuning
from guiapp.model.operations.lay_out import before_layout, layout_job
from guiapp.model.phrases import describe_nodes
from guiapp.model.state import Snapshot, State
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.work import Job
from guiapp.session.document import Document
from guiapp.session.drag import Drag
from guiapp.session.job_runner import JobRunner
from guiapp.session.undo_command import Placement
lazy from guiapp.model.operations.turn import turned

JOB = "layout"
# A small graph settles in milliseconds, which the eye would take for a jump.
SHORTEST_UNFOLDING = 0.7
# Between frames, so that drawing them leaves most of the cores' time to the layout.
_SECONDS_A_NODE = 2e-6


class LayoutController(QObject):
    started = Signal()

    def __init__(self, document: Document, jobs: JobRunner, drag: Drag) -> None:
        super().__init__(document)
        self._document, self._jobs, self._drag = document, jobs, drag
        self._waiting: Placement | None = None
        self._by_hand = np.zeros(0, bool)
        drag.ended.connect(self._show_waiting)
        document.about_to_restore.connect(self._yield_to_command)
        document.opened.connect(self._lay_out_new_graph)
        self._lay_out_new_graph()

    @property
    def is_running(self) -> bool:
        return JOB in self._jobs.running

    @property
    def has_settled(self) -> bool:
        """Also while the last frame waits for a drag to end."""
        return self._document.is_settled if self._waiting is None else self._waiting.is_settled

    def lay_out(self, kind: LayoutKind) -> None:
        self._run(f"Layout: {kind.label}", before_layout(self._document.state, kind))

    def tune(self, tuning: Tuning) -> None:
        """Change the settings, and run the present layout again with them."""
        state = self._document.state
        if tuning != state.tuning:
            self._run("Change layout settings", before_layout(replace(state, tuning=tuning)))

    @property
    def can_turn(self) -> bool:
        return self._document.is_placed and not self.is_running and self._document.graph.node_count > 0

    def turn(self, degrees: float = 0.0, flip: str | None = None) -> None:
        """Clockwise, and then flipped."""
        document, before = self._document, self.snapshot()
        if self.can_turn and (after := turned(before, degrees, flip)) is not before:
            assert after.positions is not None
            sizes = document.sizes.measured(after.positions)
            placement = Placement(slice(None), after.positions, sizes, document.is_settled)
            document.commit(
                f"{'Flip' if flip else 'Turn'} the layout", after.state, placement=placement, merges=not flip
            )

    def are_fixed(self, nodes: Int64s) -> bool:
        return len(nodes) > 0 and bool(np.isin(nodes, self._document.state.fixed, kind="table").all())

    def toggle_fixed(self, nodes: Int64s) -> None:
        """Free the nodes if all are fixed, and otherwise fix them where they are."""
        document = self._document
        state, who = document.state, describe_nodes(document.graph, nodes)
        nodes = nodes if state.graph.slices is None else state.graph.slices.with_twins(nodes)
        if self.are_fixed(nodes):
            document.commit(f"Free {who}", replace(state, fixed=np.setdiff1d(state.fixed, nodes)))
        else:
            document.commit(f"Fix {who} in place", replace(state, fixed=np.union1d(state.fixed, nodes)))
            if self.is_running:
                self._by_hand[nodes] = True

    def snapshot(self) -> Snapshot:
        """The document as it stands. A layout caught halfway is left out, to be run again from its seed."""
        document = self._document
        has_chosen_places = self._by_hand.any() or len(document.state.fixed) > 0
        is_unfinished = not document.is_placed or (self.is_running and not has_chosen_places)
        return Snapshot(
            document.state,
            document.cursor,
            None if is_unfinished else document.positions,
            is_unfinished or document.is_settled,
            lesson=document.lesson,
            shown_slice=document.on_show.label,
        )

    def stop(self) -> None:
        self._waiting = None
        self._jobs.cancel(JOB)

    def _lay_out_new_graph(self) -> None:
        self.stop()
        if not self._document.is_placed:
            self.start()

    def _run(self, text: str, state: State) -> None:
        """One undo step, since a layout replaces places that the user may have chosen."""
        document = self._document
        here = Placement(slice(None), document.positions, document.sizes, is_settled=False)
        document.commit(text, state, placement=here)
        self.start(document.positions if document.is_placed else None)

    def start(self, places: Float64s | None = None) -> None:
        """`places` are the positions to which fixed nodes are held, if they have any yet."""
        document = self._document
        self._by_hand = np.zeros(document.graph.node_count, bool)
        job = layout_job(document.state, document.partition.membership, places, document.state.fixed)
        self._jobs.start(JOB, _unfold(job, document.sizes), self._show, watch=self._show)
        self.started.emit()

    def _show(self, frame: Placement) -> None:
        # The picture holds still under a drag.
        self._waiting = frame
        if not self._drag.is_on:
            self._show_waiting()

    def _show_waiting(self) -> None:
        frame, self._waiting = self._waiting, None
        if frame is not None:
            frame.points[self._by_hand] = self._document.positions[self._by_hand]
            self._document.place(frame)

    def _yield_to_command(self, placement: Placement | None) -> None:
        """Nodes that the user has placed stay there. Undoing a layout stops the one that is running."""
        if placement is not None and isinstance(placement.nodes, slice):
            self.stop()
        elif placement is not None and (self.is_running or self._waiting is not None):
            self._by_hand[placement.nodes] = True


def _unfold(layout: Job[Float64s], sizes: Sizes) -> Job[Placement]:
    started = next_frame = time.monotonic()

    def measured(positions: Float64s, *, is_settled: bool = False) -> Placement:
        nonlocal next_frame
        next_frame = time.monotonic() + _SECONDS_A_NODE * len(positions)
        return Placement(slice(None), positions, sizes.measured(positions), is_settled)

    while True:
        try:
            progress = next(layout)
        except StopIteration as stop:
            return measured(stop.value, is_settled=True)
        frame = progress.partial and partial(lambda picture: measured(picture()), progress.partial)
        yield replace(progress, partial=frame if time.monotonic() >= next_frame else None)
        time.sleep(
            min(max(started + SHORTEST_UNFOLDING * (progress.fraction or 0) - time.monotonic(), 0), 0.03)
        )

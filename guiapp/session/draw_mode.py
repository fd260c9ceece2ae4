"""Draw mode: whether it is on, and the edits that its gestures make."""

from PySide6.QtCore import QObject, Signal

from guiapp.graph.edits import AddEdges, AddNodes
from guiapp.session.document import Document
from guiapp.session.playback import Playback
from guiapp.session.view_controller import ViewController

type Place = tuple[float, float]


class DrawMode(QObject):
    """A blank graph turns it on. Watching a run turns it off, so that a drag then cannot end the run."""

    changed = Signal()

    def __init__(self, document: Document, views: ViewController, playback: Playback) -> None:
        super().__init__(document)
        self._document, self._views, self._playback = document, views, playback
        self.is_on = document.graph.node_count == 0
        document.opened.connect(self._follow_opening)
        for signal in (views.changed, document.emphasis_changed, document.lesson_changed, playback.changed):
            signal.connect(self._end_if_meaningless)

    @property
    def is_allowed(self) -> bool:
        document = self._document
        return document.rules is None and document.graph.slices is None and self._views.active_view is None

    def switch(self, is_on: bool) -> None:
        if is_on != self.is_on:
            if is_on:
                self._playback.pause()
            self.is_on = is_on
            self.changed.emit()

    @property
    def draws_arcs(self) -> bool:
        """Until the graph has an edge, the Direction switch decides what kind it will have."""
        state = self._document.state
        return state.scoring.directed and (state.whole.has_direction or state.whole.edge_count == 0)

    @property
    def one_way(self) -> bool | None:
        """As in `AddEdges`."""
        return True if self.draws_arcs else None

    def node_at(self, place: Place, community: int | None) -> AddNodes:
        return AddNodes(places=(place,), community=self._joined(community))

    def edge_between(self, source: int, target: int) -> AddEdges:
        names = self._document.graph.names
        return AddEdges((str(names[source]),), (str(names[target]),), one_way=self.one_way)

    def edge_to(self, source: int, place: Place) -> AddEdges:
        """With a node at its far end."""
        document = self._document
        return AddEdges(
            (str(document.graph.names[source]),),
            ("",),
            one_way=self.one_way,
            target_places=(place,),
            community=self._joined(int(document.partition.membership[source])),
        )

    def _joined(self, community: int | None) -> int | None:
        """A lone node takes in no other, so a graph drawn afresh starts as Louvain does."""
        return (
            community if community is not None and self._document.partition.size_of(community) > 1 else None
        )

    def _follow_opening(self) -> None:
        self.is_on = self._document.graph.node_count == 0
        self.changed.emit()

    def _end_if_meaningless(self) -> None:
        if self._playback.is_playing or not self.is_allowed:
            self.switch(False)

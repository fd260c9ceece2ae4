"""A pair that a page of Explain points out on the canvas."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from guiapp.runtime.arrays import Int64s
from guiapp.session.document import Document


class LitPair(NamedTuple):
    """Of the original nodes on show. Either end may be several, as a row of a large matrix is."""

    first: Int64s
    second: Int64s
    is_loose: bool = False
    """Drawn apart, so that an edge between them is beside the point."""


class PairHighlight(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.pair: LitPair | None = None
        document.on_show.nodes_changed.connect(self.clear)

    def light(self, pair: LitPair | None) -> None:
        if pair is not self.pair:
            self.pair = pair
            self.changed.emit()

    def clear(self) -> None:
        self.light(None)

"""Going from slice to slice with a selection, of which the document holds only the copies on show."""

import numpy as np
from PySide6.QtCore import SignalInstance

from guiapp.graph.slices import Slices
from guiapp.runtime.arrays import Int64s
from guiapp.session.document_view import DocumentView
from guiapp.session.on_show import OnShow
lazy from guiapp.model.followed import Followed


class SliceSelection:
    def __init__(self, document: DocumentView, on_show: OnShow, slice_changed: SignalInstance) -> None:
        self._document, self._on_show, self._slice_changed = document, on_show, slice_changed
        self.followed: Followed | None = None
        """What is selected in a sliced graph, through all its slices."""

    def show_slice(self, index: int) -> None:
        document, shown = self._document, self._on_show.index
        slices, membership = document.graph.slices, document.partition.membership
        if slices is None or index == shown or not 0 <= index < len(slices):
            return
        if (followed := self.followed) is not None:
            here, selection = followed.copies_in(slices, membership, shown), document.selection
            if len(selection) and not np.array_equal(here, selection):  # an edit has intervened
                self.followed = Followed.of(slices, membership, selection)
            document.selection = self.copies_in(slices, index)
        self._change_slice(index)

    def copies_in(self, slices: Slices, index: int) -> Int64s:
        """Those that a step to a slice would select."""
        document, followed = self._document, self.followed
        return (
            document.selection
            if followed is None
            else followed.copies_in(slices, document.partition.membership, index)
        )

    def select(self, slices: Slices, copies: Int64s) -> None:
        """If none is in the slice on show, the nearest slice that has one comes on show."""
        document, shown = self._document, self._on_show.index
        before, held = self.followed, np.flatnonzero(np.bincount(slices.slice_of_copy[copies]))
        self.followed = Followed.of(slices, document.partition.membership, copies) if len(copies) else None
        index = int(held[np.abs(held - shown).argmin()]) if len(held) else shown
        here = copies[slices.slice_of_copy[copies] == index]
        if index != shown:
            document.selection = here
            self._change_slice(index)
        elif not np.array_equal(here, document.selection) or (before is None) != (self.followed is None):
            document.selection = here
            document.selection_changed.emit()

    def _change_slice(self, index: int) -> None:
        self._on_show.follow(index)
        self._on_show.announce()
        self._slice_changed.emit()
        self._document.selection_changed.emit()

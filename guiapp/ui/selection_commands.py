"""Commands on the selection and its communities, for the menus and the keyboard."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QColorDialog, QInputDialog, QMenu, QWidget

from guiapp.drawing.palette import palette
from guiapp.drawing.theme import qcolour
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import one_line
from guiapp.session import by_hand
from guiapp.session.workspace import Workspace
from guiapp.ui.look import swatch
from guiapp.ui.panels.communities import CommunityList
from guiapp.ui.widgets import configured, menu_text

_MOST_DESTINATIONS = 15
_LARGEST_SEED = 2**31 - 1
_LONE_PIN = (
    "One pin alone does not bind a fresh run. Also pin a node that this one must stay with, or apart from."
)


class SelectionCommands:
    def __init__(self, window: QWidget, workspace: Workspace, communities: CommunityList) -> None:
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._list = communities
        self._known: tuple[object, object, list[int]] = None, None, []

    @property
    def chosen(self) -> list[int]:
        """The communities of the selected nodes."""
        membership, selection = self._document.partition.membership, self._document.selection
        # Menus ask this many times for each change.
        if self._known[0] is not membership or self._known[1] is not selection:
            self._known = membership, selection, np.flatnonzero(np.bincount(membership[selection])).tolist()
        return self._known[2]

    @property
    def subject(self) -> int | None:
        """The one community that the selection lies in, or the parent that it makes up."""
        return self.chosen[0] if len(self.chosen) == 1 else self._document.selected_parent

    @property
    def has_parts(self) -> bool:
        return (subject := self.subject) is not None and self._document.styles.hierarchy.is_parent(subject)

    def merge_parts(self) -> None:
        by_hand.merge_parts(self._document, self._subject)

    @property
    def _subject(self) -> int:
        assert self.subject is not None
        return self.subject

    def join(self, community: int) -> None:
        by_hand.assign(self._document, self._document.movers, community)

    def join_new(self) -> None:
        self.join(self._document.unused_community())

    def toggle_pins(self) -> None:
        document = self._document
        by_hand.toggle_pins(document, document.movers)
        if len(document.state.pins) == 1:
            self._workspace.noted.emit((_LONE_PIN,))

    def select_all(self) -> None:
        """All that are on show."""
        views = self._workspace.views
        self._document.select(views.members(np.arange(len(views.positions))))

    def select_communities(self) -> None:
        self._document.select(self.members)

    def select_neighbours(self) -> None:
        adjacency, selection = self._document.graph.adjacency, self._document.selection
        self._document.select(np.append(selection, adjacency.neighbours[adjacency.slots_of(selection)[0]]))

    def merge_chosen(self) -> None:
        """Into the largest, which keeps its name and colour."""
        by_hand.merge(self._document, self.chosen, max(self.chosen, key=self._document.partition.size_of))

    def rename(self) -> None:
        self._workspace.playback.pause()
        self._workspace.drag.cancel()  # whose preview may have emptied the community
        self._list.rename(self._subject)

    def recolour(self) -> None:
        community, styles = self._subject, self._document.styles
        for index, colour in enumerate(palette(styles.palette)[: QColorDialog.customCount()].tolist()):
            QColorDialog.setCustomColor(index, qcolour(colour))
        dialog = QColorDialog(qcolour(styles.colour(community)), self._window)
        dialog.setWindowTitle(f"Colour of {one_line(styles.name(community))}")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: by_hand.recolour(self._document, community, colour.rgb() & 0xFFFFFF)
        )
        dialog.open()

    def choose_seed(self) -> None:
        runs = self._workspace.runs
        dialog = configured(QInputDialog(self._window), windowTitle="Run with a seed")
        dialog.setLabelText(f"The seed sets the order in which {runs.method.label} visits the nodes.")
        dialog.setIntRange(0, _LARGEST_SEED)
        dialog.setIntValue(min(self._document.state.seed, _LARGEST_SEED))
        dialog.setOkButtonText("Run")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.intValueSelected.connect(runs.repeat)
        dialog.open()

    def fill_move_menu(self, menu: QMenu) -> None:
        self._fill(menu, self._document.movers, merges=False)

    def fill_merge_menu(self, menu: QMenu) -> None:
        self._fill(menu, self.members, merges=True)

    @property
    def members(self) -> Int64s:
        """Of the communities of the selected nodes."""
        return np.flatnonzero(np.isin(self._document.partition.membership, self.chosen))

    def _fill(self, menu: QMenu, nodes: Int64s, *, merges: bool) -> None:
        """The best destinations, each with its change of score."""
        if len(nodes) == 0:
            return
        document, gains = self._document, self._document.move_gains(nodes)
        for community in gains.best(_MOST_DESTINATIONS):
            if community != gains.move.home:
                name = menu_text(one_line(document.styles.name(community), 40))
                change = f"\t{gains.format_change(community)}" if gains.is_defined else ""
                action = menu.addAction(swatch(document.styles.colour(community)), name + change)
                run = (
                    partial(by_hand.merge, document, self.chosen, community)
                    if merges
                    else partial(self.join, community)
                )
                action.triggered.connect(lambda _=False, run=run: run())

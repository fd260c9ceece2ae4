"""The commands for slices, and the bar, which is made when a graph first has some."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtWidgets import QWidget

from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions, Command, Menu
from guiapp.ui.look import Look
from guiapp.ui.panels.wide import WidePlace
from guiapp.ui.slices.player import SlicePlayer
lazy from guiapp.graph.slicing.suggestion import declared_slicing
lazy from guiapp.ui.slices.bar import SliceBar
lazy from guiapp.ui.slices.dialog import SlicingDialog
lazy from guiapp.ui.slices.events_page import EventsPage

_EVENTS = "Changes"


class SlicePresenter:
    def __init__(
        self,
        workspace: Workspace,
        look: Look,
        actions: Actions,
        wide: WidePlace,
        export_table: Callable[[str], None],
    ) -> None:
        self._workspace, self._document = workspace, workspace.document
        self._look, self._actions = look, actions
        self.player = SlicePlayer(workspace)
        self._wide, self._shows_diagram = wide, True
        wide.add_page(
            _EVENTS, lambda: EventsPage(workspace, self.player.go_to, export_table), spans_slices=True
        )
        self._place: Callable[[QWidget], None] = lambda _: None
        for signal in (self.player.changed, self._document.slice_changed):
            signal.connect(actions.refresh)

    @cached_property
    def bar(self) -> SliceBar:
        bar = SliceBar(self._workspace, self._look, self.player, self._actions)
        self._place(bar)
        return bar

    def arrange(self, place: Callable[[QWidget], None]) -> None:
        """`place` puts the bar under the canvas."""
        self._place = place
        self._document.nodes_changed.connect(self._follow_graph)
        self._follow_graph()

    def slicing_command(self, window: QWidget) -> Command:
        return Command(
            "slice",
            lambda: "Change the &Slices…" if self._is_sliced() else "&Slice…",
            partial(self._show_dialog, window, as_offer=False),
            enabled=lambda: bool(self._document.graph.rows.attributes) and self._document.rules is None,
        )

    def offer(self, window: QWidget) -> None:
        """For a graph that has just been read, if it has times or layers."""
        graph = self._document.state.whole
        if graph.rows.attributes and graph.slices is None and declared_slicing(graph) is not None:
            self._show_dialog(window, as_offer=True)

    def _show_dialog(self, window: QWidget, *, as_offer: bool) -> None:
        for dialog in window.findChildren(SlicingDialog):
            dialog.reject()
        SlicingDialog(window, self._workspace, self._look).show_beside(as_offer=as_offer)

    def menu(self, shows_run: Callable[[], bool]) -> Menu:
        """While the timeline `shows_run`, the keys are its own."""
        document, player = self._document, self.player

        def command(
            name: str,
            text: str | Callable[[], str],
            run: Callable[[], None],
            key: str,
            way: int,
            icon: str = "",
        ) -> Command:
            return Command(
                name,
                text,
                run,
                (key,),
                icon or (lambda: "pause" if player.is_playing else "play"),
                lambda: player.can_step(way) if way else player.count > 1,
                short_text="" if way else "Play or pause the slices",
                visible=self._is_sliced,
                has_keys=lambda: self._is_sliced() and not shows_run(),
            )

        entries: list[Command | Menu | None] = [
            command(
                "play-slices", lambda: "&Pause" if player.is_playing else "&Play", player.toggle, "Space", 0
            ),
            command("previous-slice", "P&revious Slice", partial(player.step, -1), "Left", -1, "back"),
            command("next-slice", "&Next Slice", partial(player.step, 1), "Right", 1, "forward"),
            command("first-slice", "&First Slice", partial(player.go_to, 0), "Home", -1, "start"),
            command("last-slice", "&Last Slice", lambda: player.go_to(player.count - 1), "End", 1, "end"),
            None,
            Command(
                "move-onwards",
                lambda: "Move Nodes in &All Layers" if self._has_layers() else "Move Nodes From &Here On",
                lambda: document.set_moves_onwards(not document.moves_onwards),
                ("A",),
                checked=lambda: document.moves_onwards,
                visible=self._is_sliced,
            ),
            None,
            Command(
                "slice-diagram",
                "Alluvial &Diagram",
                self._toggle_diagram,
                checked=lambda: self._shows_diagram,
                visible=self._is_sliced,
            ),
            Command(
                "slice-events",
                "&Events and Changes",
                partial(self._wide.toggle_page, _EVENTS),
                short_text="Changes",
                visible=self._is_sliced,
            ),
        ]
        return Menu("slices", "Slices &by Time or Layer", entries, visible=self._is_sliced)

    def _is_sliced(self) -> bool:
        return self._document.graph.slices is not None

    def _has_layers(self) -> bool:
        return (slices := self._document.graph.slices) is not None and not slices.is_ordered

    def _toggle_diagram(self) -> None:
        self._shows_diagram = not self._shows_diagram
        self.bar.diagram.setVisible(self._shows_diagram)
        self._actions.refresh()

    def _follow_graph(self) -> None:
        if self._is_sliced() or "bar" in vars(self):
            self.bar.setVisible(self._is_sliced())
            self._wide.set_sliced(self._is_sliced())

"""The View menu: what is on show, and how it is laid out and drawn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QWidget

from guiapp.layout.kinds import LayoutKind
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys, Menu
from guiapp.ui.attributes.pages import ATTRIBUTES
from guiapp.ui.canvas.camera import Camera
from guiapp.ui.look import SYSTEM, Look
from guiapp.ui.menus.labels import labels_menu
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.selection_commands import SelectionCommands
from guiapp.ui.text_size import PERCENTAGES, USUAL, text_size
lazy from guiapp.ui.appearance.dialog import AppearanceDialog
lazy from guiapp.ui.appearance.layout_dialog import LayoutDialog
lazy from guiapp.ui.appearance.turn_dialog import TurnDialog

_ZOOM_STEP = 1.5
_KEPT_IN_DIALOGS = "undo", "redo", "save", "export-figure"


def view_menu(
    window: QWidget,
    workspace: Workspace,
    selection: SelectionCommands,
    camera: Camera,
    side: SidePanel,
    look: Look,
    panels: Sequence[Command | Menu],
) -> Menu:
    document, views = workspace.document, workspace.views

    def switch(field: str, text: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(document.state.appearance, field))

        def flip() -> None:
            change: dict[str, Any] = {field: not is_on()}
            document.set_appearance(replace(document.state.appearance, **change))

        return Command(field, text, flip, checked=is_on)

    def has_selection() -> bool:
        return len(document.selection) > 0

    def is_chosen(choice: str) -> bool:
        return look.choice == choice

    def choose_appearance() -> None:
        _show_beside(window, window.findChild(AppearanceDialog) or AppearanceDialog(window, workspace))

    themes = [
        Command(f"theme-{choice}", title, partial(look.choose, choice), checked=partial(is_chosen, choice))
        for choice, title in ((SYSTEM, "As the &System"), ("light", "&Light"), ("dark", "&Dark"))
    ]
    parts = [
        Command(
            "open-community",
            "&Open Community",
            lambda: views.show_only(selection.members, alone=True),
            ("Ctrl+Down",),
            enabled=has_selection,
        ),
        Command(
            "isolate",
            "Show Onl&y This Community",
            lambda: views.show_only(selection.members),
            ("I",),
            enabled=has_selection,
        ),
        Command(
            "hide",
            "&Hide This Community",
            lambda: views.hide(selection.members),
            ("Shift+I",),
            enabled=has_selection,
        ),
        Command(
            "go-back", "&Back", views.go_back, ("Backspace", "Ctrl+Up"), enabled=lambda: views.can_go_back
        ),
    ]
    tables = [
        Command(
            "community-table", "Table of &Communities", partial(side.show_table, "Communities"), ("Ctrl+T",)
        ),
        Command("node-table", "Table of &Nodes", partial(side.show_table, "Nodes")),
        Command("edge-table", "Table of &Edges", partial(side.show_table, "Edges")),
        Command("attributes", "&Attributes by Community", partial(side.show_tab, ATTRIBUTES)),
    ]
    entries: list[Command | Menu | None] = [
        Command("fit", "&Fit the Graph", camera.fit, ("F",), "fit", short_text="Fit"),
        Command("zoom-in", "Zoom &In", partial(camera.zoom, _ZOOM_STEP), (Keys.ZoomIn, "Ctrl+=")),
        Command("zoom-out", "Zoom &Out", partial(camera.zoom, 1 / _ZOOM_STEP), (Keys.ZoomOut,)),
        None,
        Command(
            "community-graph",
            "&Community Graph",
            lambda: views.show_communities(not views.shows_communities),
            ("C",),
            "communities",
            checked=lambda: views.shows_communities,
            short_text="Community graph",
        ),
        Menu("part", "&Part of the Graph", parts),
        None,
        Menu("tables", "Table&s", tables),
        *panels,
        None,
        layout_menu(window, workspace),
        Command("appearance", "&Appearance…", choose_appearance, ("Ctrl+J",)),
        switch("regions", "&Regions"),
        labels_menu(
            document,
            selection,
            [
                switch("labels", "&Show Labels"),
                switch("names", "&Community Names"),
                switch("weights", "Edge &Weights"),
            ],
        ),
        Menu("theme", "&Theme", themes),
        text_size_menu(),
    ]
    return Menu("view", "&View", entries)


def text_size_menu() -> Menu:
    def is_chosen(percentage: int) -> bool:
        return text_size.percentage == percentage

    sizes = [
        Command(
            f"text-{each}",
            f"{each}%",
            partial(text_size.choose, each),
            ("Ctrl+0",) if each == USUAL else (),
            checked=partial(is_chosen, each),
        )
        for each in PERCENTAGES
    ]
    larger = Command("larger-text", "&Larger Text", partial(text_size.step, 1), ("Ctrl+]",))
    smaller = Command("smaller-text", "&Smaller Text", partial(text_size.step, -1), ("Ctrl+[",))
    return Menu("text-size", "Text Si&ze", [larger, smaller, None, *sizes])


def layout_menu(window: QWidget, workspace: Workspace) -> Menu:
    layouts, document = workspace.layouts, workspace.document

    def is_current(kind: LayoutKind) -> bool:
        return document.state.layout == kind

    def choose_turn() -> None:
        _show_beside(window, window.findChild(TurnDialog) or TurnDialog(window, workspace))

    def choose_settings() -> None:
        _show_beside(window, window.findChild(LayoutDialog) or LayoutDialog(window, workspace))

    kinds = [
        Command(
            f"layout-{kind}", kind.label, partial(layouts.lay_out, kind), checked=partial(is_current, kind)
        )
        for kind in LayoutKind
    ]
    stop = Command("stop-layout", "&Stop Layout", layouts.stop, enabled=lambda: layouts.is_running)
    fix = Command(
        "fix",
        "Fi&x in Place",
        lambda: layouts.toggle_fixed(document.selection),
        ("X",),
        enabled=lambda: len(document.selection) > 0 and document.is_placed,
        checked=lambda: layouts.are_fixed(document.selection),
    )
    free = Command(
        "free-all",
        "Free &All Fixed Nodes",
        lambda: layouts.toggle_fixed(document.state.fixed),
        enabled=lambda: len(document.state.fixed) > 0,
    )
    settings = Command("layout-settings", "Se&ttings…", choose_settings)
    turn = Command("turn", "T&urn or Flip…", choose_turn, enabled=lambda: layouts.can_turn)
    return Menu("layout", "&Layout", [*kinds, None, settings, turn, fix, free, None, stop])


def _show_beside(window: QWidget, dialog: QDialog) -> None:
    """Over the side panel, so that the picture that it changes stays in sight."""
    if not dialog.isVisible():
        dialog.addActions(
            [each for each in window.findChildren(QAction) if each.objectName() in _KEPT_IN_DIALOGS]
        )
        dialog.adjustSize()
        top = min(80, max(window.height() - dialog.height() - 30, 0))
        dialog.move(window.mapToGlobal(QPoint(max(window.width() - dialog.width() - 8, 0), top)))
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()

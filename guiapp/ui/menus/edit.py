"""The Edit menu."""

from collections.abc import Callable
from functools import partial

import numpy as np

from guiapp.graph.graph import no_nodes
from guiapp.runtime.text import one_line
from guiapp.session import by_hand
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys, Menu
from guiapp.ui.move_suggester import MoveSuggester
from guiapp.ui.navigator import Navigator
from guiapp.ui.selection_commands import SelectionCommands
from guiapp.ui.widgets import menu_text


def edit_menu(
    workspace: Workspace,
    selection: SelectionCommands,
    navigator: Navigator,
    suggester: MoveSuggester,
    find: Callable[[], None],
    graph_edits: list[Command | Menu],
) -> Menu:
    document, stack = workspace.document, workspace.document.undo_stack

    def has_selection() -> bool:
        return len(document.selection) > 0

    def are_pinned() -> bool:
        return has_selection() and bool(np.isin(document.movers, document.state.pins).all())

    def name(community: int) -> str:
        return menu_text(one_line(document.styles.name(community), 40))

    numbered = [
        Command(
            f"join-{key}",
            partial(name, key - 1),
            partial(selection.join, key - 1),
            (str(key),),
            enabled=has_selection,
        )
        for key in range(1, 10)
    ]
    by_key = Menu("move-by-number", "By Num&ber", numbered)
    selecting: list[Command | None] = [
        Command("next-node", "Select the Ne&xt Node", partial(navigator.step, 1), (".",)),
        Command("previous-node", "Select the &Previous Node", partial(navigator.step, -1), (",",)),
        None,
        Command("select-all", "Select &All", selection.select_all, (Keys.SelectAll,)),
        Command("select-none", "Select &None", lambda: document.select(no_nodes()), enabled=has_selection),
        Command(
            "select-communities",
            "Select Who&le Community",
            selection.select_communities,
            enabled=has_selection,
        ),
        Command(
            "select-neighbours", "Select N&eighbours Too", selection.select_neighbours, enabled=has_selection
        ),
    ]
    entries: list[Command | Menu | None] = [
        Command(
            "undo",
            lambda: f"&Undo {stack.undoText()}",
            workspace.edits.undo,
            (Keys.Undo,),
            "undo",
            lambda: stack.canUndo() or workspace.edits.is_busy,
            short_text="Undo",
        ),
        Command(
            "redo",
            lambda: f"&Redo {stack.redoText()}",
            workspace.edits.redo,
            (Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            stack.canRedo,
            short_text="Redo",
        ),
        None,
        Menu("move-to", "Move Selection &To", [by_key], selection.fill_move_menu, has_selection),
        Command("join-new", "Move to a Ne&w Community", selection.join_new, ("N",), enabled=has_selection),
        Command(
            "suggest",
            "Su&ggest a Move",
            suggester.suggest,
            ("H",),
            enabled=lambda: document.score is not None,
            short_text="Suggest a move",
        ),
        None,
        Command(
            "pin",
            lambda: "Un&pin the Selection" if are_pinned() else "&Pin the Selection",
            selection.toggle_pins,
            ("P",),
            enabled=has_selection,
        ),
        Command(
            "unpin-all",
            "Unpin &All",
            lambda: by_hand.toggle_pins(document, document.state.pins),
            enabled=lambda: len(document.state.pins) > 0,
        ),
        None,
        *graph_edits,
        None,
        Command("find", "&Find a Node", find, (Keys.Find,)),
        Menu("select", "&Select", selecting),
    ]
    return Menu("edit", "&Edit", entries)

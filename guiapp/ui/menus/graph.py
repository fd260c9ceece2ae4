"""The Graph menu: which graph is scored."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from guiapp.graph.filters import Filters
from guiapp.graph.named_sides import Side, named_sides
from guiapp.graph.weights import weight_choices
from guiapp.model.operations.projection import load_projection
from guiapp.runtime.text import counted
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace
from guiapp.ui import help as help_pages
from guiapp.ui.actions import Command, Menu, add_choices
from guiapp.ui.files.opener import Opener
from guiapp.ui.filter_dialog import FilterDialog


def graph_menu(window: QWidget, workspace: Workspace, opener: Opener, slicing: Command) -> Menu:
    document = workspace.document

    def open_filters() -> None:
        dialog = window.findChild(FilterDialog) or FilterDialog(window, workspace)
        dialog.show()
        dialog.raise_()

    def flip_largest() -> None:
        filters = document.state.filters
        workspace.set_filters(replace(filters, largest_component=not filters.largest_component))

    def is_filtered() -> bool:
        return bool(document.state.filters)

    def may_have_direction() -> bool:
        """In a graph without edges, the switch decides whether those to come are arcs."""
        return document.graph.has_direction or document.state.whole.edge_count == 0

    def fill_weights(menu: QMenu) -> None:
        choices = [
            (name, partial(workspace.switch, weighted=True, weight=name))
            for name in weight_choices(document.graph)
        ]
        add_choices(menu, choices, document.graph.rows.weight_name)

    def project_onto(side: Side) -> None:
        job = prepare(load_projection(workspace.layouts.snapshot(), side.value))
        opener.start(job, lambda loaded: opener.tell_notes(loaded.snapshot.notes))

    def fill_sides(menu: QMenu) -> None:
        choices = [
            (f"{side.name} ({counted(side.size, 'node')}, such as {side.hub})", partial(project_onto, side))
            for side in named_sides(document.graph)
        ]
        add_choices(menu, choices)

    entries: list[Command | Menu | None] = [
        Command(
            "filter",
            "&Filter…",
            open_filters,
            ("Ctrl+Shift+F",),
            "filter",
            checked=is_filtered,
            short_text="Filter",
        ),
        Command(
            "largest-component",
            "Keep the &Largest Component",
            flip_largest,
            checked=lambda: document.state.filters.largest_component,
        ),
        Command(
            "unfilter", "&Remove the Filters", partial(workspace.set_filters, Filters()), enabled=is_filtered
        ),
        slicing,
        None,
        Command(
            "weights",
            "Use W&eights",
            lambda: workspace.switch(weighted=not workspace.scoring.weighted),
            visible=lambda: document.has_weights,
            checked=lambda: workspace.scoring.weighted and document.has_weights,
        ),
        Menu("weight-column", "Weight C&olumn", fill=fill_weights),
        Command(
            "direction",
            "Use &Direction",
            lambda: workspace.switch(directed=not workspace.scoring.directed),
            visible=may_have_direction,
            checked=lambda: workspace.scoring.directed and may_have_direction(),
        ),
        Command(
            "two-modes",
            "Use &Two Modes",
            lambda: workspace.switch(two_mode=not workspace.scoring.two_mode),
            visible=lambda: document.graph.sides is not None,
            checked=lambda: workspace.scoring.two_mode and document.graph.sides is not None,
        ),
        None,
        Menu(
            "project-onto",
            "&Project Onto",
            fill=fill_sides,
            visible=lambda: document.graph.sides is not None and document.graph.slices is None,
        ),
        Command("join-nodes", "Join a &Node Table…", opener.choose_node_table),
        Command("about-graph", "About This &Graph", partial(help_pages.show_graph_facts, window, workspace)),
    ]
    return Menu("graph", "&Graph", entries)

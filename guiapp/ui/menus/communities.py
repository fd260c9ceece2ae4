"""The Communities menu."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from guiapp.session import by_hand, partition_commands
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Menu, add_choices
from guiapp.ui.files.opener import Opener
from guiapp.ui.menus.objectives import objective_menu
from guiapp.ui.menus.run import find_menu, watch_menu
from guiapp.ui.menus.timeline import timeline_menu
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.selection_commands import SelectionCommands


def communities_menu(
    window: QWidget,
    workspace: Workspace,
    selection: SelectionCommands,
    opener: Opener,
    side: SidePanel,
    checks: Menu,
) -> Menu:
    document, runs = workspace.document, workspace.runs

    def is_defined() -> bool:
        return document.score is not None

    def fill_levels(menu: QMenu) -> None:
        levels = [each for each in document.state.history.sections if not each.is_edit]
        add_choices(
            menu,
            [
                (each.title, partial(partition_commands.keep_moment, document, each.end, each.title.lower()))
                for each in levels
            ],
        )

    def has_one() -> bool:
        return len(selection.chosen) == 1

    def has_subject() -> bool:
        return selection.subject is not None

    def step_level(name: str, step: int, key: str) -> Command:
        return Command(
            f"level-{name}",
            f"&{name.title()}",
            lambda: by_hand.show_level(document, document.level.index + step),
            (key,),
            enabled=lambda: 0 <= document.level.index + step < document.level.count,
        )

    def fill_attributes(menu: QMenu) -> None:
        add_choices(
            menu, [(name, partial(workspace.use_partition, name)) for name in document.graph.node_attributes]
        )

    entries: list[Command | Menu | None] = [
        find_menu(window, workspace, selection),
        watch_menu(workspace),
        timeline_menu(workspace),
        objective_menu(workspace),
        checks,
        None,
        Command("rename", "&Rename Community", selection.rename, ("F2",), enabled=has_subject),
        Command("recolour", "Re&colour Community…", selection.recolour, enabled=has_subject),
        Menu(
            "merge-into",
            "Mer&ge Community Into",
            fill=selection.fill_merge_menu,
            enabled=lambda: has_one() and len(document.partition.communities) > 1,
        ),
        Command(
            "merge",
            "Merge Selecte&d Communities",
            selection.merge_chosen,
            ("M",),
            enabled=lambda: len(selection.chosen) > 1,
        ),
        Command(
            "subdivide",
            "&Subdivide Community",
            lambda: runs.subdivide(selection.chosen[0]),
            ("S",),
            enabled=lambda: has_one() and is_defined(),
        ),
        Command(
            "merge-parts", "Merge Parts Bac&k", selection.merge_parts, enabled=lambda: selection.has_parts
        ),
        Menu(
            "levels",
            "Show Le&vel",
            [step_level("coarser", -1, "["), step_level("finer", 1, "]")],
            visible=lambda: document.level.count > 1,
        ),
        None,
        Menu(
            "partitions",
            "&Partitions",
            [
                Command("rename-partition", "&Rename This Partition…", side.partitions.rename),
                Command(
                    "keep-moment",
                    "&Keep a Copy of This Moment",
                    lambda: partition_commands.keep_moment(document, document.cursor),
                ),
                Menu("keep-level", "Keep a &Level", fill=fill_levels),
                Command(
                    "delete-partition",
                    "&Delete This Partition",
                    lambda: partition_commands.delete_partition(document, document.state.shown),
                    enabled=lambda: len(document.state.histories) > 1,
                ),
            ],
            fill=side.partitions.fill,
        ),
        Menu("from-attribute", "Partition from &Attribute", fill=fill_attributes),
        Command("from-file", "Partition from Fil&e…", opener.choose_partition),
    ]
    return Menu("communities", "&Communities", entries)

"""The File menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from guiapp.model.samples import SAMPLES
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Keys, Menu, Role, add_choices
from guiapp.ui.files.exporter import Exporter
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.opener import Opener
from guiapp.ui.files.saver import Saver
from guiapp.ui.lessons.generator_dialog import generators_menu


def file_menu(
    window: QWidget,
    workspace: Workspace,
    opener: Opener,
    saver: Saver,
    exporter: Exporter,
    chooser: FileChooser,
    copy_methods: Callable[[], None],
    reloads: list[Command],
) -> Menu:
    def fill_recent(menu: QMenu) -> None:
        add_choices(
            menu, [(f"{path.name}  ({path.parent})", partial(opener.open, path)) for path in chooser.recent]
        )
        if not menu.isEmpty():
            menu.addSeparator()
            add_choices(menu, [("Clear This List", chooser.forget_recent)])

    def has_timeline() -> bool:
        return workspace.document.state.history.end > 0 and workspace.document.score is not None

    def of_slices(name: str, text: str, run: Callable[[], None], short_text: str = "") -> Command:
        return Command(
            name,
            text,
            run,
            short_text=short_text,
            visible=lambda: workspace.document.graph.slices is not None,
        )

    samples = [
        Command(f"sample-{sample.title}", sample.title, partial(opener.open_sample, sample))
        for sample in SAMPLES
    ]
    exports: list[Command | Menu | None] = [
        Command("export-figure", "Fig&ure…", exporter.design_figure, ("Ctrl+E",)),
        Command("export-page", "&Web Page…", partial(exporter.design_figure, page=True)),
        Command(
            "export-film",
            "Run as a &Film…",
            exporter.design_film,
            enabled=has_timeline,
            visible=lambda: workspace.document.graph.slices is None,
        ),
        of_slices(
            "export-diagram",
            "&Alluvial Diagram…",
            partial(exporter.design_figure, picture="diagram"),
            "Export the diagram",
        ),
        of_slices(
            "export-multiples", "&Small Multiples…", partial(exporter.design_figure, picture="multiples")
        ),
        of_slices("export-slice-film", "S&lices as a Film…", exporter.design_film),
        None,
        Command("export-membership", "&Membership as CSV…", partial(exporter.choose_table, "membership")),
        Command("export-nodes", "&Node Table as CSV…", partial(exporter.choose_table, "nodes")),
        Command("export-edges", "&Edge Table as CSV…", partial(exporter.choose_table, "edges")),
        Command(
            "export-communities", "&Community Table as CSV…", partial(exporter.choose_table, "communities")
        ),
        of_slices("export-events", "E&vents as CSV…", partial(exporter.choose_table, "events")),
        of_slices("export-changes", "C&hanges by Node as CSV…", partial(exporter.choose_table, "changes")),
        None,
        Command("export-graph", "&Graph for Another Program…", exporter.choose_graph),
    ]
    entries: list[Command | Menu | None] = [
        Command("new", "&New", opener.open_blank, (Keys.New,)),
        Command("open", "&Open…", opener.choose, (Keys.Open,), "open", short_text="Open"),
        Menu("recent", "Open &Recent", fill=fill_recent),
        Menu("samples", "Sa&mples", [*samples, None, generators_menu(window, opener)]),
        *reloads,
        Command(
            "columns", "&Change the Reading…", opener.change_reading, enabled=lambda: opener.file is not None
        ),
        None,
        Command("save", "&Save Project", saver.save, (Keys.Save,), "save", short_text="Save"),
        Command("save-as", "Save Project &As…", saver.save_as, (Keys.SaveAs, "Ctrl+Shift+S")),
        None,
        Menu("export", "&Export", exports),
        Command("copy-methods", "Copy Me&thods", copy_methods, ("Ctrl+Shift+C",)),
        None,
        Command("quit", "&Quit", window.close, (Keys.Quit, "Ctrl+Q"), role=Role.QuitRole),
    ]
    return Menu("file", "&File", entries)


def quick_open_menu() -> Menu:
    """For the toolbar's button."""
    samples = [f"sample-{sample.title}" for sample in SAMPLES]
    return Menu("quick-open", "Open", ["open", "recent", None, *samples, None, "generators"])

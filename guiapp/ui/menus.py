"""Every command of the window, menu by menu."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from guiapp.document.playback import SPEEDS, STEP_UNITS
from guiapp.document.samples import SAMPLES
from guiapp.document.workspace import Workspace
from guiapp.drawing.labels import one_line
from guiapp.drawing.scene import no_nodes
from guiapp.graph.columns import weight_choices
from guiapp.layout.kinds import LayoutKind
from guiapp.ui import help as help_pages
from guiapp.ui.actions import Command, Menu
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.editing import Editor
from guiapp.ui.files.choosing import Chooser
from guiapp.ui.files.opening import Opener
from guiapp.ui.files.saving import Saver
from guiapp.ui.look import SYSTEM, Look
from guiapp.ui.widgets import menu_text

Keys = QKeySequence.StandardKey
_ZOOM_STEP = 1.5


def file_menu(window: QWidget, workspace: Workspace, opener: Opener, saver: Saver, chooser: Chooser) -> Menu:
    def fill_recent(menu: QMenu) -> None:
        _add_choices(
            menu, [(f"{path.name}  ({path.parent})", partial(opener.open, path)) for path in chooser.recent]
        )
        if not menu.isEmpty():
            menu.addSeparator()
            _add_choices(menu, [("Clear This List", chooser.forget_recent)])

    samples = [
        Command(f"sample-{sample.title}", sample.title, partial(opener.open_sample, sample))
        for sample in SAMPLES
    ]
    exports: list[Command | None] = [
        Command("export-png", "Figure as &PNG…", partial(saver.choose_figure, ".png"), ("Ctrl+E",)),
        Command("export-svg", "Figure as &SVG…", partial(saver.choose_figure, ".svg")),
        Command("export-pdf", "Figure as P&DF…", partial(saver.choose_figure, ".pdf")),
        None,
        Command("export-membership", "&Membership as CSV…", partial(saver.choose_table, "membership")),
        Command("export-nodes", "&Node Table as CSV…", partial(saver.choose_table, "nodes")),
        Command("export-edges", "&Edge Table as CSV…", partial(saver.choose_table, "edges")),
        Command("export-communities", "&Community Table as CSV…", partial(saver.choose_table, "communities")),
        None,
        Command("export-graph", "&Graph for Another Program…", saver.choose_graph),
    ]
    entries: list[Command | Menu | None] = [
        Command("open", "&Open…", opener.choose, (Keys.Open,), "open", short_text="Open"),
        Menu("recent", "Open &Recent", fill=fill_recent),
        Menu("samples", "Sa&mples", samples),
        None,
        Command(
            "columns", "Choose &Columns…", opener.correct_table, enabled=lambda: opener.table is not None
        ),
        Command("join-nodes", "Join a &Node Table…", opener.choose_node_table),
        Command("about-graph", "About This &Graph", partial(help_pages.show_graph_facts, window, workspace)),
        None,
        Command("save", "&Save Project", saver.save, (Keys.Save,), "save", short_text="Save"),
        Command("save-as", "Save Project &As…", saver.save_as, (Keys.SaveAs, "Ctrl+Shift+S")),
        Menu("export", "&Export", exports),
        None,
        Command("quit", "&Quit", window.close, (Keys.Quit, "Ctrl+Q")),
    ]
    return Menu("file", "&File", entries)


def edit_menu(workspace: Workspace, editor: Editor, find: Callable[[], None]) -> Menu:
    document, stack = workspace.document, workspace.document.undo_stack

    def has_selection() -> bool:
        return len(document.selection) > 0

    numbered = [
        Command(
            f"join-{key}",
            f"Community {key}",
            partial(editor.join, key - 1),
            (str(key),),
            enabled=has_selection,
        )
        for key in range(1, 10)
    ]
    entries: list[Command | Menu | None] = [
        Command(
            "undo",
            lambda: f"&Undo {stack.undoText()}",
            stack.undo,
            (Keys.Undo,),
            "undo",
            stack.canUndo,
            short_text="Undo",
        ),
        Command(
            "redo",
            lambda: f"&Redo {stack.redoText()}",
            stack.redo,
            (Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            stack.canRedo,
            short_text="Redo",
        ),
        None,
        Menu("move-to", "&Move Selection To", fill=editor.fill_move_menu, enabled=has_selection),
        Menu("move-by-number", "Move Selection by Num&ber", numbered),
        Command("join-new", "Move to a &New Community", editor.join_new, ("N",), enabled=has_selection),
        None,
        Command("find", "&Find a Node", find, (Keys.Find,)),
        Command("select-all", "Select &All", editor.select_all, (Keys.SelectAll,)),
        Command("select-none", "Select N&one", lambda: document.select(no_nodes()), enabled=has_selection),
        Command(
            "select-communities", "Select Whole &Community", editor.select_communities, enabled=has_selection
        ),
        Command(
            "select-neighbours", "Select Nei&ghbours Too", editor.select_neighbours, enabled=has_selection
        ),
    ]
    return Menu("edit", "&Edit", entries)


def communities_menu(workspace: Workspace, editor: Editor, opener: Opener) -> Menu:
    document, detector = workspace.document, workspace.detector

    def is_defined() -> bool:
        return document.modularity is not None

    def has_one() -> bool:
        return len(editor.chosen) == 1

    def fill_attributes(menu: QMenu) -> None:
        _add_choices(
            menu, [(name, partial(workspace.use_partition, name)) for name in document.graph.node_attributes]
        )

    def fill_weights(menu: QMenu) -> None:
        choices = [
            (name, partial(workspace.switch, weighted=True, weight=name))
            for name in weight_choices(document.graph)
        ]
        _add_choices(menu, choices, document.graph.rows.weight_name)

    entries: list[Command | Menu | None] = [
        Command(
            "watch", "&Watch Louvain", partial(detector.run, watch=True), ("Ctrl+L",), enabled=is_defined
        ),
        Command(
            "run",
            "&Run Louvain Without Playing",
            partial(detector.run, watch=False),
            ("Ctrl+R",),
            enabled=is_defined,
        ),
        Command(
            "run-next",
            "Run with the Ne&xt Seed",
            lambda: detector.run(watch=False, seed=document.state.seed + 1),
            ("Ctrl+Shift+R",),
            enabled=is_defined,
        ),
        Command("run-seed", "Run with a &Seed…", editor.choose_seed, enabled=is_defined),
        None,
        Menu("from-attribute", "Partition from &Attribute", fill=fill_attributes),
        Command("from-file", "Partition from &File…", opener.choose_partition),
        None,
        Command("rename", "Re&name Community", editor.rename, ("F2",), enabled=has_one),
        Command("recolour", "Re&colour Community…", editor.recolour, enabled=has_one),
        Menu("merge-into", "Merge Community &Into", fill=editor.fill_merge_menu, enabled=has_one),
        Command(
            "merge",
            "&Merge Selected Communities",
            editor.merge_chosen,
            ("M",),
            enabled=lambda: len(editor.chosen) > 1,
        ),
        None,
        Command(
            "weights",
            "Use W&eights",
            lambda: workspace.switch(weighted=not workspace.scoring.weighted),
            enabled=lambda: document.graph.weighted,
            checked=lambda: workspace.scoring.weighted and document.graph.weighted,
        ),
        Menu("weight-column", "Weight C&olumn", fill=fill_weights),
        Command(
            "direction",
            "Use &Direction",
            lambda: workspace.switch(directed=not workspace.scoring.directed),
            enabled=lambda: document.graph.has_direction,
            checked=lambda: workspace.scoring.directed and document.graph.has_direction,
        ),
    ]
    return Menu("communities", "&Communities", entries)


def layout_menu(workspace: Workspace) -> Menu:
    arranger, document = workspace.arranger, workspace.document

    def is_current(kind: LayoutKind) -> bool:
        return document.state.layout == kind

    kinds = [
        Command(
            f"layout-{kind}", kind.label, partial(arranger.lay_out, kind), checked=partial(is_current, kind)
        )
        for kind in LayoutKind
    ]
    stop = Command("stop-layout", "&Stop Layout", arranger.stop, enabled=lambda: arranger.is_running)
    return Menu("layout", "&Layout", [*kinds, None, stop])


def timeline_menu(workspace: Workspace) -> Menu:
    document, playback = workspace.document, workspace.playback

    def can_go_back() -> bool:
        return document.cursor > 0

    def can_go_on() -> bool:
        return document.cursor < document.state.history.end

    def is_unit(unit: str) -> bool:
        return playback.step_unit == unit

    def is_speed(speed: float) -> bool:
        return playback.speed == speed

    units = [
        Command(
            f"step-by-{unit}",
            unit.title(),
            partial(playback.set_step_unit, unit),
            checked=partial(is_unit, unit),
            short_text=unit,
        )
        for unit in STEP_UNITS
    ]
    speeds = [
        Command(
            f"speed-{speed:g}",
            f"{speed:g}×",
            partial(playback.set_speed, speed),
            checked=partial(is_speed, speed),
        )
        for speed in SPEEDS
    ]
    entries: list[Command | Menu | None] = [
        Command(
            "play",
            lambda: "&Pause" if playback.is_playing else "&Play",
            playback.toggle,
            ("Space",),
            lambda: "pause" if playback.is_playing else "play",
            lambda: document.state.history.end > 0,
            short_text="Play or pause",
        ),
        Command("step-back", "Step &Back", partial(playback.step, -1), ("Left",), "back", can_go_back),
        Command("step-forward", "Step &Forward", partial(playback.step, 1), ("Right",), "forward", can_go_on),
        Command("to-start", "Jump to the &Start", partial(playback.seek, 0), ("Home",), "start", can_go_back),
        Command(
            "to-end",
            "Jump to the &End",
            lambda: playback.seek(document.state.history.end),
            ("End",),
            "end",
            can_go_on,
        ),
        None,
        Menu("step-by", "Step B&y", units),
        Menu("speed", "Spee&d", speeds),
    ]
    return Menu("timeline", "&Timeline", entries)


def view_menu(canvas: Canvas, look: Look) -> Menu:
    camera, picture = canvas.camera, canvas.picture

    def is_chosen(choice: str) -> bool:
        return look.choice == choice

    themes = [
        Command(f"theme-{choice}", title, partial(look.choose, choice), checked=partial(is_chosen, choice))
        for choice, title in ((SYSTEM, "As the &System"), ("light", "&Light"), ("dark", "&Dark"))
    ]
    entries: list[Command | Menu | None] = [
        Command("fit", "&Fit the Graph", camera.fit, ("F",), "fit", short_text="Fit"),
        Command("zoom-in", "Zoom &In", partial(camera.zoom, _ZOOM_STEP), (Keys.ZoomIn, "Ctrl+=")),
        Command("zoom-out", "Zoom &Out", partial(camera.zoom, 1 / _ZOOM_STEP), (Keys.ZoomOut,)),
        None,
        Command(
            "regions",
            "&Regions",
            lambda: picture.show_regions(not picture.with_regions),
            checked=lambda: picture.with_regions,
        ),
        Command(
            "labels",
            "&Labels",
            lambda: picture.show_labels(not picture.with_labels),
            checked=lambda: picture.with_labels,
        ),
        Menu("theme", "&Theme", themes),
    ]
    return Menu("view", "&View", entries)


def help_menu(window: QWidget) -> Menu:
    gestures = Command("gestures", "&Gestures and Keys", partial(help_pages.show_gestures, window), ("F1",))
    return Menu(
        "help",
        "&Help",
        [gestures, Command("about", "&About Coterie", partial(help_pages.show_about, window))],
    )


def context_menu() -> Menu:
    entries = ["move-to", "join-new", None, "rename", "recolour", "merge-into", "merge", None]
    return Menu("context", "", [*entries, "select-communities", "select-neighbours", None, "fit"])


def _add_choices(
    menu: QMenu, choices: Iterable[tuple[str, Callable[[], object]]], current: str | None = None
) -> None:
    for title, run in choices:
        action = menu.addAction(menu_text(one_line(title, 90)))
        action.setCheckable(current is not None)
        action.setChecked(title == current)
        action.triggered.connect(lambda _=False, run=run: run())

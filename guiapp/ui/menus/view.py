"""The View, Layout and Help menus."""

from functools import partial

from PySide6.QtWidgets import QWidget

from guiapp.document.workspace import Workspace
from guiapp.layout.kinds import LayoutKind
from guiapp.ui import help as help_pages
from guiapp.ui.actions import Command, Keys, Menu
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.look import SYSTEM, Look

_ZOOM_STEP = 1.5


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


def help_menu(window: QWidget) -> Menu:
    gestures = Command("gestures", "&Gestures and Keys", partial(help_pages.show_gestures, window), ("F1",))
    return Menu(
        "help",
        "&Help",
        [gestures, Command("about", "&About Coterie", partial(help_pages.show_about, window))],
    )

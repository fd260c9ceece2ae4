"""Exporting figures, films, tables and graphs."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from guiapp.drawing.export import export_sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.formats.registry import WRITABLE_GRAPHS
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.save import store
from guiapp.model.project_file import is_project
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.picture import Picture
from guiapp.ui.export.choices import FigureChoices, PageChoices
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.saver import Saver
from guiapp.ui.notices import Notices
lazy import guiapp.pictures.film as film
lazy from guiapp.pictures.film_plan import FilmOptions
lazy from guiapp.pictures.film_writer import is_film
lazy from guiapp.pictures.slice_pictures import export_slices
lazy from guiapp.ui.export.dialog import ExportDialog
lazy from guiapp.ui.export.film_dialog import FORMATS, FilmDialog


class Exporter:
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        picture: Picture,
        saver: Saver,
        chooser: FileChooser,
        notices: Notices,
    ) -> None:
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._picture, self._saver, self._chooser, self._notices = picture, saver, chooser, notices

    def design_figure(self, *, picture: str | None = None, page: bool = False) -> None:
        dialog = self._window.findChild(ExportDialog)
        if dialog is None:
            canvas = self._picture
            dialog = ExportDialog(self._window, self._workspace, canvas.look, lambda: canvas.camera.viewport)
            dialog.export_requested.connect(partial(self._choose_figure, dialog=dialog))
        dialog.choose_picture(picture)
        if page:
            dialog.choose_page()
        self._workspace.playback.pause()
        dialog.open()

    def _choose_figure(self, extension: str, choices: FigureChoices | PageChoices, dialog: QDialog) -> None:
        """`dialog` is the one that gave the order. It stays if no file is chosen."""

        def export(path: Path) -> None:
            dialog.accept()
            # Two dialogs have closed at once, which can leave the keyboard with no window.
            self._window.activateWindow()
            self.export_figure(path, choices)

        formats = {"Web page" if extension == ".html" else f"{extension[1:].upper()} figure": (extension,)}
        FileChooser(dialog).to_write("Export figure", formats, self._saver.stem, export)

    def export_figure(self, path: Path, choices: FigureChoices | PageChoices | None = None) -> None:
        """What the canvas shows. Without an order, at the usual size and in the window's theme."""
        if isinstance(choices, PageChoices):
            self._saver.write(path, choices.export(self._workspace, path), partial(self._exported, path))
            return
        choices = choices or FigureChoices(theme=self._picture.look.theme)
        job = choices.job(self._workspace, partial(export_sheet, path=path))
        self._saver.write(path, job, lambda _: self._exported(path, ()))

    def design_film(self) -> None:
        self._workspace.playback.pause()
        dialog = FilmDialog(self._window, self._workspace)
        dialog.export.clicked.connect(partial(self._choose_film, dialog))
        dialog.open()

    def _choose_film(self, dialog: FilmDialog) -> None:
        suffix, paper, options = dialog.suffix, dialog.paper, dialog.options

        def export(path: Path) -> None:
            dialog.accept()
            self._window.activateWindow()
            self.export_film(path, paper, options)

        stem = f"{self._saver.stem}-####" if suffix == ".png" else self._saver.stem
        FileChooser(dialog).to_write("Export film", {FORMATS[suffix]: (suffix,)}, stem, export)

    def export_film(self, path: Path, paper: Paper | None = None, options: FilmOptions | None = None) -> None:
        if path.suffix.lower() == ".png" and not is_film(path):
            path = path.with_stem(f"{path.stem}-####")
        snapshot, theme = self._workspace.layouts.snapshot(), self._picture.scene.theme
        paper = paper or Paper.of(film.DEFAULT_WIDTH)
        if snapshot.state.graph.slices is None:
            job = film.export_run(snapshot, path, paper, theme, options, sizes=self._document.sizes)
        else:
            job = export_slices(
                snapshot, path, paper, theme, FigureOptions(), (options or FilmOptions()).speed
            )
        self._saver.write(path, job, lambda _: self._exported(path, ()))

    def choose_table(self, table: str) -> None:
        formats = {"CSV": (".csv",), "Tab-separated text": (".tsv",)}
        stem = f"{self._saver.stem}-{table}"
        self._chooser.to_write("Export table", formats, stem, lambda path: self.export_data(path, table))

    def choose_graph(self) -> None:
        stem = f"{self._saver.stem}-communities"
        self._chooser.to_write(
            "Export graph", WRITABLE_GRAPHS, stem, lambda path: self.export_data(path, "edges")
        )

    def export_data(self, path: Path, table: str = "membership") -> None:
        """Of a sliced graph, the membership is of all slices, and the rest of the one on show."""
        snapshot, shown = self._workspace.layouts.snapshot(), self._document.on_show
        scope: tuple[str, ...] = ()
        if shown.label is not None and table in ("nodes", "edges", "communities"):
            snapshot, scope = shown.snapshot(snapshot), (f"It holds {shown.label} alone.",)
        job = _export_data(snapshot, path, table)
        self._saver.write(path, job, lambda notes: self._exported(path, (*scope, *notes)))

    def _exported(self, path: Path, notes: tuple[str, ...]) -> None:
        self._notices.tell("\n".join([f"Exported {path.name}.", *notes]))


def _export_data(snapshot: Snapshot, path: Path, table: str) -> Job[tuple[str, ...]]:
    if is_project(path):
        raise CoterieError("Nothing was exported: a project is written by File, Save Project.")
    if table != "membership" and snapshot.state.graph.slices is None:
        snapshot = yield from laid_out(snapshot)
    return (yield from store(snapshot, path, table, with_slow_measures=table == "nodes"))

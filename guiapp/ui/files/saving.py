"""Saving the project, exporting, and asking before unsaved work is discarded."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from guiapp.document.autosave import Autosave
from guiapp.document.state import Snapshot, laid_out
from guiapp.document.storage import store
from guiapp.document.workspace import Workspace
from guiapp.drawing.export import export_sheet
from guiapp.drawing.paper import Paper
from guiapp.formats.project.contents import EXTENSION, is_project
from guiapp.formats.writing import WRITABLE, TableKind
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
from guiapp.ui.canvas.picture import Picture
from guiapp.ui.export.order import Order
from guiapp.ui.files.choosing import Chooser
from guiapp.ui.notices import Notices
from guiapp.ui.widgets import configured

PROJECTS = {"Coterie projects": (EXTENSION,)}
_WRITING = "writing "
Button = QMessageBox.StandardButton


class Saver(QObject):
    project_changed = Signal()

    def __init__(
        self, window: QWidget, workspace: Workspace, picture: Picture, chooser: Chooser, notices: Notices
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._picture, self._chooser, self._notices = picture, chooser, notices
        self.project: Path | None = None
        """The file that Save writes."""
        self._revision = self._openings = 0
        self._waiting: Callable[[], object] | None = None
        workspace.jobs.failed.connect(self._stop_waiting)
        workspace.jobs.changed.connect(self._proceed_if_written)
        self.autosave = Autosave(self._document, workspace.arranger.snapshot, lambda: self.project)
        self.autosave.failed.connect(notices.complain)
        self._document.state_changed.connect(self._count_revision)
        self._document.opened.connect(self._count_opening)

    @property
    def is_writing(self) -> bool:
        return any(name.startswith(_WRITING) for name in self._workspace.jobs.running)

    def after_writing(self, proceed: Callable[[], object]) -> None:
        """Proceed once every file is written. If one fails, stay, so that the user sees why."""
        self._waiting = proceed

    def belongs_to(self, project: Path | None) -> None:
        self.project = project
        self.project_changed.emit()

    def save(self, then: Callable[[], None] | None = None) -> None:
        if self.project is None:
            self.save_as(then)
        else:
            self.save_to(self.project, then)

    def save_as(self, then: Callable[[], None] | None = None) -> None:
        self._chooser.to_write("Save project", PROJECTS, self._stem, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Callable[[], None] | None = None) -> None:
        if not is_project(path):
            self._notices.complain(
                CoterieError(f"Nothing was saved: a project's name must end in {EXTENSION}.")
            )
            return
        revision, opening = self._revision, self._openings

        def saved(_: object) -> None:
            self._chooser.remember(path)
            if opening != self._openings:
                return
            self.belongs_to(path)
            # Whatever was changed during the save is still unsaved.
            if revision == self._revision:
                self._document.undo_stack.setClean()
            else:
                self._document.undo_stack.resetClean()
            if then is not None:
                self.unless_unsaved(then)

        self._workspace.jobs.start(
            f"{_WRITING}{path}", store(self._workspace.arranger.snapshot(), path), saved
        )

    def unless_unsaved(self, proceed: Callable[[], None]) -> None:
        """Proceed now if nothing would be lost, and otherwise once the user has saved or discarded."""
        if self._document.undo_stack.isClean():
            proceed()
            return
        name = self.project.name if self.project else self._document.graph.title or "this graph"
        box = configured(QMessageBox(self._window), objectName="unsaved", windowTitle="Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save your changes to {name}?")
        box.setInformativeText(
            "A project keeps the graph with your communities, names, colours and positions."
        )
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        answers: dict[int, Callable[[], None]] = {
            Button.Save: lambda: self.save(proceed),
            Button.Discard: proceed,
        }
        box.finished.connect(lambda answer: answers[answer]() if answer in answers else None)
        box.open()

    def design_figure(self) -> None:
        from guiapp.ui.export.dialog import ExportDialog

        dialog = self._window.findChild(ExportDialog)
        if dialog is None:
            picture = self._picture
            dialog = ExportDialog(
                self._window, self._workspace, picture.look, lambda: picture.camera.viewport
            )
            dialog.ordered.connect(partial(self.choose_figure, dialog=dialog))
        self._workspace.playback.pause()
        dialog.open()

    def choose_figure(
        self, extension: str, order: Order | None = None, dialog: QDialog | None = None
    ) -> None:
        """`dialog` is the one that gave the order. It stays if no file is chosen."""

        def export(path: Path) -> None:
            if dialog is not None:
                dialog.accept()
                # Two dialogs have closed at once, which can leave the keyboard with no window.
                self._window.activateWindow()
            self.export_figure(path, order)

        formats = {f"{extension[1:].upper()} figure": (extension,)}
        chooser = self._chooser if dialog is None else Chooser(dialog)
        chooser.to_write("Export figure", formats, self._stem, export)

    def export_figure(self, path: Path, order: Order | None = None) -> None:
        """What the canvas shows. Without an order, at the usual size and in the window's theme."""
        order = order or Order(theme=self._picture.look.theme)
        job = order.job(self._workspace, partial(export_sheet, path=path))
        self._workspace.jobs.start(f"{_WRITING}{path}", job, lambda _: self._exported(path, ()))

    def choose_film(self, *, frames: bool) -> None:
        formats = {"Numbered PNG frames": (".png",)} if frames else {"Animated GIF": (".gif",)}
        stem = f"{self._stem}-####" if frames else self._stem
        self._chooser.to_write("Export the run", formats, stem, self.export_film)

    def export_film(self, path: Path) -> None:
        import guiapp.document.film as film

        path = path if film.is_film(path) else path.with_stem(f"{path.stem}-####")
        snapshot, theme = self._workspace.arranger.snapshot(), self._picture.scene.theme
        job = film.export_run(snapshot, path, Paper.of(film.DEFAULT_WIDTH), theme, sizes=self._document.sizes)
        self._workspace.jobs.start(f"{_WRITING}{path}", job, lambda _: self._exported(path, ()))

    def choose_table(self, table: TableKind) -> None:
        formats = {"CSV": (".csv",), "Tab-separated text": (".tsv",)}
        stem = f"{self._stem}-{table}"
        self._chooser.to_write("Export table", formats, stem, lambda path: self.export_data(path, table))

    def choose_graph(self) -> None:
        formats = {title: extensions for title, extensions in WRITABLE.items() if ".csv" not in extensions}
        stem = f"{self._stem}-communities"
        self._chooser.to_write("Export graph", formats, stem, lambda path: self.export_data(path, "edges"))

    def export_data(self, path: Path, table: TableKind = "membership") -> None:
        job = _export_data(self._workspace.arranger.snapshot(), path, table)
        self._workspace.jobs.start(f"{_WRITING}{path}", job, lambda notes: self._exported(path, notes))

    @property
    def _stem(self) -> str:
        title = self.project.stem if self.project else self._document.graph.title.split(".")[0]
        return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "", title) or "graph"

    def _exported(self, path: Path, notes: tuple[str, ...]) -> None:
        self._notices.tell("\n".join([f"Exported {path.name}.", *notes]))

    def _proceed_if_written(self) -> None:
        if self._waiting is not None and not self.is_writing:
            proceed, self._waiting = self._waiting, None
            proceed()

    def _stop_waiting(self) -> None:
        self._waiting = None

    def _count_revision(self) -> None:
        self._revision += 1

    def _count_opening(self) -> None:
        self._openings += 1


def _export_data(snapshot: Snapshot, path: Path, table: TableKind) -> Job[tuple[str, ...]]:
    if table != "membership":
        snapshot = yield from laid_out(snapshot)
    return (yield from store(snapshot, path, table))

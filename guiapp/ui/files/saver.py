"""Saving the project, and asking before unsaved work is discarded."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from guiapp.model.operations.save import save_project
from guiapp.model.project_file import EXTENSION, ChangedOnDisk, ProjectFile, is_project
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
from guiapp.session.autosave import Autosave
from guiapp.session.workspace import Workspace
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.notices import Notices
from guiapp.ui.widgets import configured

PROJECTS = {"Coterie projects": (EXTENSION,)}
Button = QMessageBox.StandardButton


class Saver(QObject):
    project_changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, chooser: FileChooser, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._chooser, self._notices = chooser, notices
        self._file: ProjectFile | None = None
        self._writing: set[str] = set()
        self._queued: dict[str, Callable[[], None]] = {}
        """For each file that is being written, the latest write that waits for its turn."""
        self._revision = self._openings = 0
        self._waiting: Callable[[], object] | None = None
        self._saved_a_frame = False
        workspace.jobs.changed.connect(self._follow_layout)
        workspace.jobs.failed.connect(self._stop_waiting)
        workspace.jobs.changed.connect(self._proceed_if_written)
        self.autosave = Autosave(self._document, workspace.layouts.snapshot, lambda: self._file)
        self.autosave.failed.connect(notices.show_error)
        for signal in (self._document.state_changed, self._document.lesson_changed):
            signal.connect(self._count_revision)
        self._document.opened.connect(self._count_opening)

    @property
    def project(self) -> Path | None:
        """The file that Save writes."""
        return None if self._file is None else self._file.path

    @property
    def is_writing(self) -> bool:
        return bool(self._queued) or not self._writing.isdisjoint(self._workspace.jobs.running)

    def after_writing(self, proceed: Callable[[], object]) -> None:
        """Proceed once every file is written. If one fails, stay, so that the user sees why."""
        self._waiting = proceed

    def belongs_to(self, file: ProjectFile | None) -> None:
        self._file = file
        self.project_changed.emit()

    def save(self, then: Callable[[], None] | None = None) -> None:
        if self.project is None:
            self.save_as(then)
        else:
            self.save_to(self.project, then)

    def save_as(self, then: Callable[[], None] | None = None) -> None:
        self._chooser.to_write("Save project", PROJECTS, self.stem, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Callable[[], None] | None = None, *, overwrite: bool = False) -> None:
        """Short of `overwrite`, the open project's file is not replaced if something else has changed it."""
        if not is_project(path):
            self._notices.show_error(
                CoterieError(f"Nothing was saved: a project's name must end in {EXTENSION}.")
            )
            return
        snapshot, revision, opening = self._workspace.layouts.snapshot(), self._revision, self._openings
        opened_as = self._file
        self._saved_a_frame = self._workspace.layouts.is_running and snapshot.positions is not None

        def job() -> Job[ProjectFile]:
            # An earlier save may have landed since this one was asked for.
            known = self._file if opening == self._openings else opened_as
            is_own = known is not None and known.path.resolve() == path.resolve() and not overwrite
            return save_project(snapshot, path, expected=known.stamp if known and is_own else None)

        def saved(file: ProjectFile) -> None:
            self._chooser.remember(path)
            if opening != self._openings:
                return
            self.belongs_to(file)
            # Whatever was changed during the save is still unsaved.
            if revision == self._revision:
                self._document.undo_stack.setClean()
            else:
                self._document.undo_stack.resetClean()
                self.autosave.save_soon()
            if then is not None:
                self.unless_unsaved(then)

        def failed(error: Exception) -> None:
            if isinstance(error, ChangedOnDisk) and opening == self._openings:
                self._stop_waiting()
                self._queued.pop(_job_name(path), None)
                self._ask_about_conflict(path, then)
            else:
                self._workspace.jobs.failed.emit(error)

        self._write(path, job, saved, failed)

    def unless_unsaved(self, proceed: Callable[[], None]) -> None:
        """Proceed now if nothing would be lost, and otherwise once the user has saved or discarded."""
        if self._document.undo_stack.isClean():
            proceed()
            return
        name = self.project.name if self.project else self._document.graph.title or "this graph"
        box = self._question("unsaved", "Unsaved work")
        box.setText(f"Save your changes to {name}?")
        box.setInformativeText(
            "A project keeps the graph with your communities, names, colours and positions."
        )
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        answers: dict[int, Callable[[], None]] = {
            Button.Save: lambda: self.save(proceed),
            Button.Discard: proceed,
        }
        box.finished.connect(lambda answer: answers[answer]() if answer in answers else None)
        box.open()

    def write[Result](
        self,
        path: Path,
        job: Job[Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        """The window does not close while such a job is running."""
        self._write(path, lambda: job, done, failed)

    @property
    def stem(self) -> str:
        title = self.project.stem if self.project else self._document.graph.title.split(".")[0]
        return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "", title) or "graph"

    def _write[Result](
        self,
        path: Path,
        job: Callable[[], Job[Result]],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None] | None,
    ) -> None:
        """Writes to one file take turns, so that an older one never lands last."""
        name, jobs = _job_name(path), self._workspace.jobs
        self._writing.add(name)
        self._queued[name] = lambda: jobs.start(name, job(), done, failed=failed)
        self._proceed_if_written()

    def _ask_about_conflict(self, path: Path, then: Callable[[], None] | None) -> None:
        box = self._question("changed-on-disk", "The project has changed")
        box.setText(f"{path.name} has been changed by another window or program since it was read here.")
        box.setInformativeText("Nothing has been saved yet. Replacing it would erase those changes.")
        elsewhere = box.addButton("Save As…", QMessageBox.ButtonRole.AcceptRole)
        overwrite = box.addButton("Replace It", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(Button.Cancel)
        box.setDefaultButton(elsewhere)
        elsewhere.clicked.connect(lambda: self.save_as(then))
        overwrite.clicked.connect(lambda: self.save_to(path, then, overwrite=True))
        box.open()

    def _question(self, name: str, title: str) -> QMessageBox:
        box = configured(QMessageBox(self._window), objectName=name, windowTitle=title)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return box

    def _proceed_if_written(self) -> None:
        for name in list(self._queued):
            if name in self._queued and name not in self._workspace.jobs.running:
                self._queued.pop(name)()
        if self._waiting is not None and not self.is_writing:
            proceed, self._waiting = self._waiting, None
            proceed()

    def _follow_layout(self) -> None:
        """A layout that was saved halfway has since moved the nodes, which no undo step shows."""
        if self._saved_a_frame and not self._workspace.layouts.is_running and not self.is_writing:
            self._saved_a_frame = False
            if self._workspace.layouts.has_settled:
                self._document.undo_stack.resetClean()

    def _stop_waiting(self) -> None:
        self._waiting = None

    def _count_revision(self) -> None:
        self._revision += 1

    def _count_opening(self) -> None:
        self._openings += 1
        self._saved_a_frame = False


def _job_name(path: Path) -> str:
    return f"writing {path.resolve()}"

"""The two files that pass between a teacher and a student: the lesson, and its result."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from guiapp.formats.registry import LESSON_EXTENSION
from guiapp.lessons.authoring import write_lesson
from guiapp.pictures.result_sheet import ResultSheet, export_result
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
from guiapp.session.lesson_controller import LessonController
from guiapp.session.workspace import Workspace
from guiapp.ui.files.file_chooser import FileChooser, Formats
from guiapp.ui.files.saver import Saver
from guiapp.ui.lessons.dialogs import FormDialog, MakeLessonDialog, ResultDialog
from guiapp.ui.notices import Notices


class Handouts:
    def __init__(self, window: QWidget, workspace: Workspace, saver: Saver, notices: Notices) -> None:
        self._window, self._workspace, self._saver, self._notices = window, workspace, saver, notices

    def make_lesson(self) -> None:
        dialog = MakeLessonDialog(self._window, self._workspace.document.state)

        def job(path: Path) -> Job[None]:
            return write_lesson(self._workspace.layouts.snapshot(), dialog.brief, path)

        self._open(dialog, {"Lessons": (LESSON_EXTENSION,)}, "lesson", job, "Students need only this file.")

    def hand_in(self, session: LessonController, title: str) -> None:
        def job(path: Path) -> Job[None]:
            (colouring, facts), stage, record = session.result(), session.puzzle.stage, session.record
            sheet = ResultSheet(
                title, record.student, stage.text, colouring, facts, stage.question, record.answer
            )
            return export_result(sheet, path)

        try:
            self._open(ResultDialog(self._window, session), {"PDF": (".pdf",)}, "result", job)
        except CoterieError as error:
            self._notices.show_error(error)

    def _open(
        self,
        dialog: FormDialog,
        formats: Formats,
        what: str,
        job: Callable[[Path], Job[None]],
        note: str = "",
    ) -> None:
        def written(path: Path) -> None:
            dialog.accept()
            self._window.activateWindow()
            self._notices.tell(f"Saved {path.name}. {note}".rstrip())

        def write(path: Path) -> None:
            dialog.hold()
            self._saver.write(path, job(path), lambda _: written(path), dialog.show_problem)

        def choose() -> None:
            FileChooser(dialog).to_write(f"Save the {what}", formats, f"{self._saver.stem}-{what}", write)

        dialog.file_requested.connect(choose)
        dialog.open()

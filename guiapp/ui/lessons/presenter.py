"""Starting lessons, going from stage to stage, and leaving."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from guiapp.lessons.lesson_file import Lesson, read_lesson
from guiapp.lessons.puzzle import Puzzle, set_puzzle
from guiapp.model.operations.lay_out import laid_out
from guiapp.pictures.encoded import community_shape
from guiapp.runtime.errors import CoterieError
from guiapp.session.lesson_controller import LessonController
from guiapp.session.loaded_document import LoadedDocument, prepare
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.opener import Opener
from guiapp.ui.files.saver import Saver
from guiapp.ui.lessons.bar import LessonBar
from guiapp.ui.look import RESOURCES, Look
from guiapp.ui.widgets import menu_text

LESSONS = sorted((RESOURCES / "lessons").glob("*.toml"))
_JOB = "lesson"


class LessonPresenter(QObject):
    changed = Signal()
    """A lesson began or ended, so the menu's commands need refreshing."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        look: Look,
        opener: Opener,
        saver: Saver,
        show_above_canvas: Callable[[QWidget], None],
        test_significance: Callable[[], object],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._look, self._opener, self._saver = look, opener, saver
        self._show_above_canvas, self._test_significance = show_above_canvas, test_significance
        self.session: LessonController | None = None
        self.bar: LessonBar | None = None
        self._next: Callable[[], None] = self.leave
        self._restart: Callable[[], None] = self.leave
        self._document.opened.connect(self._end)
        opener.found_lesson.connect(self.open)

    def entries(self) -> list[Command | None]:
        """For the Learn menu."""
        lessons = [
            Command(
                f"lesson-{number}",
                f"&{number}  {menu_text(read_lesson(path).title)}",
                partial(self.open, path),
            )
            for number, path in enumerate(LESSONS, 1)
        ]
        return [
            *lessons,
            None,
            self._during_lesson("lesson-hint", "&Hint", LessonController.hint),
            self._during_lesson("lesson-solution", "Show the &Solution", LessonController.show_solution),
            self._during_lesson("lesson-restart", "&Restart", lambda _: self._restart()),
            self._during_lesson("lesson-next", "&Next", lambda _: self._next()),
            self._during_lesson("lesson-leave", "&Leave the Lesson", lambda _: self.leave()),
            None,
            Command("open-lesson", "&Open a Lesson File…", self.choose),
        ]

    def choose(self) -> None:
        FileChooser(self._window).to_read("Open a lesson", {"Lessons": (".toml",)}, self.open)

    def open(self, path: Path) -> None:
        try:
            lesson = read_lesson(path)
        except CoterieError as error:
            self._workspace.jobs.failed.emit(error)
        else:
            self._open_stage(path, lesson, 0)

    def leave(self) -> None:
        """The graph stays, as an ordinary document."""
        self._forget_lesson_edits()
        self._end()

    def _during_lesson(self, name: str, text: str, act: Callable[[LessonController], None]) -> Command:
        return Command(name, text, partial(self._with_session, act), visible=lambda: self.session is not None)

    def _with_session(self, act: Callable[[LessonController], None]) -> None:
        if self.session is not None:
            act(self.session)

    def _open_stage(self, path: Path, lesson: Lesson, index: int) -> None:
        job = set_puzzle(lesson.stages[index], lesson.title)
        self._workspace.jobs.start(_JOB, job, partial(self._open_puzzle, path, lesson, index))

    def _open_puzzle(self, path: Path, lesson: Lesson, index: int, puzzle: Puzzle) -> None:
        def opened(_: LoadedDocument) -> None:
            self._restart = partial(self._open_puzzle, path, lesson, index, puzzle)
            onward, self._next = self._after(path, lesson, index)
            self._begin(puzzle, _heading(path, lesson, index), onward)

        self._forget_lesson_edits()
        self._opener.start(prepare(laid_out(puzzle.start)), opened)

    def _after(self, path: Path, lesson: Lesson, index: int) -> tuple[str, Callable[[], None]]:
        if index + 1 < len(lesson.stages):
            return "Next part", partial(self._open_stage, path, lesson, index + 1)
        if path in LESSONS[:-1]:
            return "Next lesson", partial(self.open, LESSONS[LESSONS.index(path) + 1])
        return "Finish", self.leave

    def _forget_lesson_edits(self) -> None:
        """A lesson's moves are not worth a question about saving, unless the user has shown that they are."""
        if self.session is not None and self.session.holds_only_play and self._saver.project is None:
            self._document.undo_stack.setClean()

    def _begin(self, puzzle: Puzzle, heading: str, onward: str) -> None:
        bar = self.bar = self.bar or self._make_bar()
        stage, outcomes = puzzle.stage, puzzle.outcomes
        texts = [stage.text, f"{stage.hint}\n", stage.closing, *(each.note for each in outcomes)]
        bar.set_stage(heading, texts, [each.trial.label for each in outcomes])
        bar.next.setText(onward)
        self.session = LessonController(self._workspace, puzzle)
        self.session.changed.connect(self._refresh)
        self._refresh()
        bar.show()
        self.changed.emit()

    def _make_bar(self) -> LessonBar:
        bar = LessonBar(self._look)
        bar.hint.clicked.connect(lambda: self._with_session(LessonController.hint))
        bar.solution.clicked.connect(lambda: self._with_session(LessonController.show_solution))
        bar.restart.clicked.connect(lambda: self._restart())
        bar.next.clicked.connect(lambda: self._next())
        bar.leave.clicked.connect(self.leave)
        bar.tried.connect(self._try)
        self._show_above_canvas(bar)
        return bar

    def _try(self, index: int) -> None:
        if self.session is not None:
            outcome = self.session.puzzle.outcomes[index]
            self.session.show_outcome(outcome)
            if outcome.trial.test:
                self._test_significance()

    def _refresh(self) -> None:
        bar, session = self.bar, self.session
        if bar is not None and session is not None:
            bar.text.setText(session.text)
            bar.show_progress(session.progress, is_reached=session.is_reached, is_over=session.is_over)
            offered = range((self._document.rules and self._document.rules.colours) or 0)
            state = self._document.state
            bar.show_colours([(state.styles.colour(each), community_shape(state, each)) for each in offered])

    def _end(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        session, self.session = self.session, None
        if session is not None and self.bar is not None:
            session.end()
            self.bar.hide()
            self.changed.emit()


def _heading(path: Path, lesson: Lesson, index: int) -> str:
    number = f"{LESSONS.index(path) + 1}. " if path in LESSONS else ""
    part = f" ({index + 1} of {len(lesson.stages)})" if len(lesson.stages) > 1 else ""
    return f"{number}{lesson.title}{part}"

"""Starting lessons, reopening saved ones, going from stage to stage, and leaving."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from guiapp.lessons.lesson_file import Lesson, lesson_from, read_lesson
from guiapp.lessons.puzzle import Puzzle, set_puzzle
from guiapp.lessons.rules import Rules
from guiapp.model.lesson_record import Help, LessonRecord
from guiapp.model.operations.lay_out import laid_out
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.resources import RESOURCES
from guiapp.session.colouring_lesson import ColouringLesson
from guiapp.session.lesson_controller import LessonController
from guiapp.session.loaded_document import LoadedDocument, prepare
from guiapp.session.louvain_lesson import LouvainLesson
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.opener import Opener
from guiapp.ui.files.saver import Saver
from guiapp.ui.lessons.bar import LessonBar
from guiapp.ui.lessons.bar_binding import BarBinding
from guiapp.ui.lessons.progress import LessonProgress
from guiapp.ui.look import Look
from guiapp.ui.notices import Notices
from guiapp.ui.widgets import menu_text
lazy from guiapp.ui.lessons.handouts import Handouts

LESSONS = sorted((RESOURCES / "lessons").glob("*.toml"))
_JOB = "lesson"
# Each finds communities, brings them from elsewhere, or takes the graph to where they can be found.
_TELLING = frozenset(
    {
        *("runs", "watch", "checks", "suggest", "subdivide", "from-attribute", "from-file", "join-nodes"),
        *("project-onto", "export-graph", "export-edges", "make-lesson"),
    }
)
_LEAVING_THE_RUN = _TELLING | {
    "timeline",
    "show-timeline",
    "partitions",
    "objectives",
    "filter",
    "largest-component",
    "export-film",
}


class LessonPresenter(QObject):
    changed = Signal()
    """A lesson began, went on or ended, so the menus' commands need refreshing."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        look: Look,
        opener: Opener,
        saver: Saver,
        notices: Notices,
        show_above_canvas: Callable[[QWidget], None],
        test_significance: Callable[[], object],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._document = window, workspace, workspace.document
        self._look, self._opener, self._saver, self._notices = look, opener, saver, notices
        self._show_above_canvas, self._test_significance = show_above_canvas, test_significance
        self._progress = LessonProgress(self)
        self.session: LessonController | None = None
        self.bar: LessonBar | None = None
        self._binding: BarBinding | None = None
        self._next: Callable[[], None] = self.leave
        self._restart: Callable[[], None] = self.leave
        self._document.opened.connect(self.follow_document)
        self._document.emphasis_changed.connect(self.changed)
        self._document.lesson_changed.connect(self._remember)
        opener.found_lesson.connect(self.open)

    def entries(self) -> list[Command | None]:
        """For the Learn menu."""

        def title(number: int, lesson: Lesson) -> str:
            return f"&{number}  {menu_text(lesson.title)}\t{self._progress.describe(lesson)}".rstrip()

        lessons = [
            Command(
                f"lesson-{number}",
                partial(title, number, read_lesson(path, is_built_in=True)),
                partial(self.open, path),
            )
            for number, path in enumerate(LESSONS, 1)
        ]
        return [
            *lessons,
            None,
            self._during_lesson("lesson-hint", "&Hint", lambda it: it.hint(), lambda it: it.can_hint),
            self._during_lesson(
                "lesson-solution",
                "Show the &Solution",
                lambda it: it.show_solution(),
                lambda it: not it.puzzle.stage.withholds,
            ),
            self._during_lesson("lesson-result", "&Your Result…", self._hand_in),
            self._during_lesson("lesson-restart", "&Restart", lambda _: self._restart()),
            self._during_lesson("lesson-next", "&Next", lambda _: self._next()),
            self._during_lesson("lesson-leave", "&Leave the Lesson", lambda _: self.leave()),
            None,
            Command("open-lesson", "&Open a Lesson File…", self.choose),
            Command("make-lesson", "&Make a Lesson of This Graph…", lambda: self._handouts.make_lesson()),
            Command(
                "reset-lessons",
                "Reset &Progress",
                self._progress.reset,
                enabled=lambda: not self._progress.is_empty,
            ),
        ]

    @property
    def barred_commands(self) -> frozenset[str]:
        """With all that is in the menus of these names."""
        rules = self._document.rules or Rules()
        return _LEAVING_THE_RUN if rules.is_guided else _TELLING if rules.withholds else frozenset()

    def go_on(self, *, shows_answer: bool) -> None:
        if isinstance(self.session, LouvainLesson):
            self.session.go_on(shows_answer=shows_answer)

    def choose(self) -> None:
        FileChooser(self._window).to_read("Open a lesson", {"Lessons": (".toml",)}, self.open)

    def open(self, path: Path) -> None:
        try:
            lesson = read_lesson(path, is_built_in=path in LESSONS)
        except CoterieError as error:
            self._workspace.jobs.failed.emit(error)
        else:
            self._open_stage(lesson, 0)

    def leave(self) -> None:
        """The graph stays, as an ordinary document, unless a search on it would give the solution away."""
        self._forget_lesson_edits()
        if self.session is not None and self.session.puzzle.stage.withholds:
            self._opener.open_blank()
        elif self.session is not None and self.session.record.answer:
            self._saver.unless_unsaved(self._abandon)
        else:
            self._abandon()

    def click(self, nodes: Int64s) -> None:
        if self.session is not None:
            self.session.click(nodes)

    def put_brush_down(self) -> None:
        if isinstance(self.session, ColouringLesson):
            self.session.take_brush(None)

    def follow_document(self) -> None:
        """A project that was saved during a lesson carries on with it. Meanwhile nothing may search."""
        self._end()
        if (record := self._document.lesson) is None:
            return
        try:
            lesson = lesson_from(record.source)
            if not 0 <= record.stage < len(lesson.stages) or not record.fits(
                self._document.state.whole.node_count
            ):
                raise CoterieError("The project's lesson is damaged, so it opens as an ordinary project.")
        except CoterieError as error:
            self._give_up(error)
            return
        stage = lesson.stages[record.stage]
        job = set_puzzle(stage, lesson.title)
        self._workspace.jobs.start(_JOB, job, partial(self._resume, lesson, record), failed=self._give_up)
        self._document.set_rules(Rules(withholds=True, is_guided=stage.plays_louvain))

    @cached_property
    def _handouts(self) -> Handouts:
        return Handouts(self._window, self._workspace, self._saver, self._notices)

    def _remember(self) -> None:
        if self._document.lesson is not None:
            self._progress.remember(self._document.lesson)
        self.changed.emit()

    def _hand_in(self, session: LessonController) -> None:
        assert self.bar is not None
        self._handouts.hand_in(session, self.bar.title.text())

    def _during_lesson(
        self,
        name: str,
        text: str,
        act: Callable[[LessonController], None],
        applies: Callable[[LessonController], bool] = lambda _: True,
    ) -> Command:
        return Command(
            name,
            text,
            partial(self._with_session, act),
            visible=lambda: self.session is not None and applies(self.session),
        )

    def _with_session(self, act: Callable[[LessonController], None]) -> None:
        if self.session is not None:
            act(self.session)

    def _open_stage(self, lesson: Lesson, index: int) -> None:
        job = set_puzzle(lesson.stages[index], lesson.title)
        self._workspace.jobs.start(_JOB, job, partial(self._open_puzzle, lesson, index))

    def _open_puzzle(self, lesson: Lesson, index: int, puzzle: Puzzle, seen: tuple[Help, ...] = ()) -> None:
        def opened(_: LoadedDocument) -> None:
            helps = tuple(dict.fromkeys((*seen, *self._progress.helps(lesson.source, index))))
            self._begin(lesson, puzzle, LessonRecord(lesson.source, index, helps))

        self._forget_lesson_edits()
        self._opener.start(prepare(laid_out(puzzle.start)), opened)

    def _resume(self, lesson: Lesson, record: LessonRecord, puzzle: Puzzle) -> None:
        """Help that was taken after the project was saved counts too."""
        try:
            puzzle = puzzle.on(self._document.state.whole)
        except CoterieError as error:
            self._give_up(error)
            return
        since = [
            each
            for each in self._progress.helps(lesson.source, record.stage)
            if each not in record.lasting_helps
        ]
        self._begin(lesson, puzzle, replace(record, helps=(*record.helps, *since)))

    def _give_up(self, error: Exception) -> None:
        self._abandon()
        self._notices.show_error(error)

    def _after(self, lesson: Lesson, index: int) -> tuple[str, Callable[[], None]]:
        if index + 1 < len(lesson.stages):
            return "Next part", partial(self._open_stage, lesson, index + 1)
        if 0 < (number := _number(lesson)) < len(LESSONS):
            return "Next lesson", partial(self.open, LESSONS[number])
        return "Finish", self.leave

    def _forget_lesson_edits(self) -> None:
        """A lesson's moves are not worth a question about saving, unless the user has shown that they are."""
        if self.session is not None and self.session.holds_only_play and self._saver.project is None:
            self._document.undo_stack.setClean()

    def _begin(self, lesson: Lesson, puzzle: Puzzle, record: LessonRecord) -> None:
        bar = self.bar = self.bar or self._make_bar()
        kind = LouvainLesson if puzzle.stage.plays_louvain else ColouringLesson
        session = self.session = kind(self._workspace, puzzle, record)
        self._restart = lambda: self._open_puzzle(lesson, record.stage, puzzle, session.record.lasting_helps)
        onward, self._next = self._after(lesson, record.stage)
        bar.title.setText(_heading(lesson, record.stage))
        bar.next.setText(onward)
        session.begin()
        self._binding = BarBinding(bar, session, self._document, self._test_significance)
        bar.show()
        self.changed.emit()

    def _make_bar(self) -> LessonBar:
        bar = LessonBar(self._look)
        bar.hint.clicked.connect(lambda: self._with_session(lambda it: it.hint()))
        bar.solution.clicked.connect(lambda: self._with_session(lambda it: it.show_solution()))
        bar.result.clicked.connect(lambda: self._with_session(self._hand_in))
        bar.restart.clicked.connect(lambda: self._restart())
        bar.next.clicked.connect(lambda: self._next())
        bar.leave.clicked.connect(self.leave)
        self._show_above_canvas(bar)
        return bar

    def _abandon(self) -> None:
        self._document.lesson = None
        self._end()

    def _end(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        session, self.session = self.session, None
        if session is not None and self.bar is not None and self._binding is not None:
            self._binding.release()
            session.end()
            self.bar.hide()
        if self._document.rules is not None:
            self._document.set_rules(None)
        self.changed.emit()


def _number(lesson: Lesson) -> int:
    """0 for a teacher's own."""
    names = [path.name for path in LESSONS]
    source = lesson.source
    return names.index(source.file_name) + 1 if source.is_built_in and source.file_name in names else 0


def _heading(lesson: Lesson, index: int) -> str:
    number = f"{_number(lesson)}. " if _number(lesson) else ""
    part = f" ({index + 1} of {len(lesson.stages)})" if len(lesson.stages) > 1 else ""
    return f"{number}{lesson.title}{part}"

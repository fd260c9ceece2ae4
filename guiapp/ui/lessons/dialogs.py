"""The teacher's dialog for making a lesson, and the student's for handing in a result."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from guiapp.lessons.authoring import Brief, keeps_positions, why_no_lesson
from guiapp.lessons.lesson_file import LONGEST_TEXT, LONGEST_TITLE, MOST_COLOURS
from guiapp.model.state import State
from guiapp.session.lesson_controller import LessonController
from guiapp.ui.widgets import configured, paragraph, set_style_property

_WIDTH_IN_LINES = 32


class FormDialog(QDialog):
    """It stays open until its file has been written, so that a refusal loses nothing typed."""

    file_requested = Signal()

    def __init__(self, window: QWidget, title: str, action: str, refusal: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setObjectName("lesson-form")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
        self._form = QFormLayout(self)
        self._form.setContentsMargins(18, 16, 18, 14)
        self._form.setSpacing(10)
        self._outcome = paragraph("outcome")
        self._outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._buttons = QDialogButtonBox()
        self._buttons.addButton(refusal, QDialogButtonBox.ButtonRole.RejectRole)
        self.write = self._buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        self.write.setDefault(True)
        self._buttons.accepted.connect(self.file_requested)
        self._buttons.rejected.connect(self.reject)

    def hold(self) -> None:
        """While the file is being written."""
        self.setEnabled(False)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()

    def show_problem(self, error: Exception) -> None:
        self.setEnabled(True)
        self._tell(str(error), is_problem=True)

    def _finish_form(self, lines_to_tell: int) -> None:
        self._outcome.setMinimumHeight(lines_to_tell * self.fontMetrics().height())
        self._form.addRow(self._outcome)
        self._form.addRow(self._buttons)

    def _text_box(self, lines: int, text: str = "", placeholder: str = "") -> QPlainTextEdit:
        box = configured(QPlainTextEdit(), plainText=text, tabChangesFocus=True, placeholderText=placeholder)
        box.setFixedHeight((lines + 1) * self.fontMetrics().height())
        return box

    def _tell(self, text: str, *, is_problem: bool) -> None:
        self._outcome.setText(text)
        set_style_property(self._outcome, "problem", is_problem)


class MakeLessonDialog(FormDialog):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window, "Make a lesson", "Save…", "Cancel")
        self._state, objective = state, state.objective
        self.title = configured(QLineEdit(), maxLength=LONGEST_TITLE, text=state.graph.title)
        self.task = self._text_box(
            3, f"Choose a colour, then click nodes to paint them. Bring {objective.symbol} to the target."
        )
        self.question = self._text_box(2, placeholder="Optional. Students answer it in their result.")
        self.colours, self.start = QComboBox(), QComboBox()
        self.colours.addItem("No limit", None)
        for count in range(2, MOST_COLOURS + 1):
            self.colours.addItem(f"At most {count}", count)
        self.start.addItems(["All nodes in one colour", "The solution, with some nodes miscoloured"])
        self.withhold = QCheckBox("&Withhold the solution")
        for label, field in (
            ("T&itle", self.title),
            ("&Task", self.task),
            ("&Question", self.question),
            ("&Colours", self.colours),
            ("St&art", self.start),
            ("", self.withhold),
        ):
            self._form.addRow(label, field)
        self._finish_form(4)
        for signal in (
            self.title.textChanged,
            self.task.textChanged,
            self.question.textChanged,
            self.withhold.toggled,
        ):
            signal.connect(self._check)
        self._check()

    @property
    def brief(self) -> Brief:
        return Brief(
            title=self.title.text().strip(),
            task=self.task.toPlainText().strip(),
            question=self.question.toPlainText().strip(),
            colours=self.colours.currentData(),
            withholds=self.withhold.isChecked(),
            starts_near_solution=self.start.currentIndex() == 1,
        )

    def _check(self) -> None:
        brief, state = self.brief, self._state
        self.start.setEnabled(not brief.withholds)
        if brief.withholds:
            self.start.setCurrentIndex(0)
        problem = why_no_lesson(state)
        if not (brief.title and brief.task):
            problem = problem or "A lesson needs a title and a task."
        if max(len(brief.task), len(brief.question)) > LONGEST_TEXT:
            problem = problem or f"The task and the question may each have up to {LONGEST_TEXT} characters."
        notes = [
            f"The target is the best {state.objective.symbol} that Coterie finds.",
            "The file holds the nodes’ names, places and edges, and no attribute or colouring."
            if keeps_positions(state, withholds=brief.withholds)
            else "The nodes will be laid out afresh, since a layout by community would show the solution.",
            "Students cannot run a method or a check on it." if brief.withholds else "",
        ]
        self._tell(problem or " ".join(filter(None, notes)), is_problem=bool(problem))
        self.write.setEnabled(not problem)


class ResultDialog(FormDialog):
    """What is typed goes into the lesson's record at once, so closing it loses nothing."""

    def __init__(self, window: QWidget, session: LessonController) -> None:
        facts, question = session.result()[1], session.puzzle.stage.question
        super().__init__(window, "Your result", "Export PDF…", "Close")
        self._session = session
        session.destroyed.connect(self.reject)
        self.student = configured(QLineEdit(session.record.student), maxLength=200)
        self.answer = self._text_box(9, session.record.answer)
        self._form.addRow("Your &name", self.student)
        for name, value in [*facts, *([("Question", question)] if question else [])]:
            self._form.addRow(name, configured(paragraph(role=""), text=value))
        self._form.addRow("&Answer" if question else "N&otes", self.answer)
        self._finish_form(2)
        for signal in (self.student.textChanged, self.answer.textChanged):
            signal.connect(self._keep)
        self._keep()

    def _keep(self) -> None:
        self._session.write(self.student.text(), self.answer.toPlainText())
        has_name = bool(self.student.text().strip())
        self._tell("" if has_name else "Type your name to export the result.", is_problem=False)
        self.write.setEnabled(has_name)

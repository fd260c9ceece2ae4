"""The score in large type, a line on how it comes about, and the ways to learn more."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from guiapp.graph.partition import Partition
from guiapp.graph.scoring import USUAL_OBJECTIVE
from guiapp.model.history import History
from guiapp.model.provenance import Consensus, Ran, SweepPoint
from guiapp.model.scoring_words import scoring_notes
from guiapp.pictures.badges import change_colour, change_text
from guiapp.runtime.text import UNDEFINED, counted, one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, plain_label, row, set_style_property

_MARGIN, _BUTTON_INSET = 16, 8
_LONG, _VERY_LONG = 7, 12
"""In characters of the score and its unit."""


class Score(QWidget):
    """During a drag the change takes the links' place, and no line changes its height."""

    explanation_requested = Signal()
    checks_requested = Signal()

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._document, self._drag, self._look = workspace.document, workspace.drag, look
        self._symbol, self._unit = plain_label(name="symbol"), plain_label(name="unit")
        self._value = plain_label(name="modularity")
        self._value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._value.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._change = plain_label(name="change")
        self._remark = configured(plain_label(role="small", name="remark"), wordWrap=True)
        self._remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes = configured(plain_label(role="small", name="scoring-notes"), wordWrap=True)
        self._of_slice = configured(plain_label(role="figure", name="slice-score"), wordWrap=True)
        self.explain, self.test, self.run = (
            configured(QToolButton(), text=text, role="link", focusPolicy=Qt.FocusPolicy.TabFocus)
            for text in ("Explain", "Is it real?", "")
        )
        runs = self._runs = workspace.runs
        self.run.setToolTip("Choosing an objective moves no node. Every method now searches under it.")
        self.run.clicked.connect(lambda: runs.run(runs.method, constraint=runs.constraint))
        self.explain.clicked.connect(self.explanation_requested)
        self.test.clicked.connect(self.checks_requested)

        # Buttons reach into the margin, so that their words line up with the labels'.
        layout = QVBoxLayout(self)
        layout.setContentsMargins(_MARGIN - _BUTTON_INSET, 6, _MARGIN - _BUTTON_INSET, 7)
        layout.setSpacing(0)
        figures = row(
            self._symbol, self._value, self._unit, None, self._change, self.explain, self.test, spacing=0
        )
        figures.setContentsMargins(_BUTTON_INSET, 0, 0, 0)
        for inset in (self._remark, self._notes, self._of_slice):
            inset.setContentsMargins(_BUTTON_INSET, 0, _BUTTON_INSET, 0)
        layout.addLayout(figures)
        layout.addWidget(self._remark)
        layout.addWidget(self._notes)
        layout.addWidget(self._of_slice)
        layout.addLayout(row(self.run, None))
        self._document.state_changed.connect(self._show_objective)
        self._document.on_show.partition_changed.connect(self._show_slice_score)
        self._show_objective()
        self._show_slice_score()
        for signal in (self._document.partition_changed, self._drag.changed, look.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _show_objective(self) -> None:
        state = self._document.state
        objective, notes = state.objective, " ".join(scoring_notes(state))
        symbol, title = objective.symbol, f"{objective.title} {objective.symbol}"
        self._symbol.setText(symbol)
        self._value.setAccessibleName(f"{title}, in {objective.unit}" if objective.unit else title)
        self._unit.setText(objective.unit)
        self._notes.setText(notes)
        self._notes.setVisible(bool(notes))
        self.run.setText(f"Run {self._runs.method.label} to {objective.improve} {symbol}")
        self.run.setVisible(
            _found_under(state.history) != objective.kind.name
            and not objective.why_undefined
            and state.graph.slices is None
        )
        self.setToolTip(objective.kind.definition)
        self.explain.setToolTip(f"See how {symbol} is worked out")
        self.test.setToolTip(f"Random graphs have communities too. See whether this {symbol} beats theirs.")

    def _show_slice_score(self) -> None:
        """Under an objective that has no meaning across slices."""
        shown = self._document.on_show
        objective = shown.state.objective
        self._of_slice.setVisible(applies := shown.label is not None and not objective.kind.is_usual)
        if applies:
            value = (
                UNDEFINED
                if shown.score is None
                else f"{shown.score:z,.{objective.decimals}f} {objective.unit}"
            )
            where = one_line(shown.label or "", 40)
            self._of_slice.setText(
                f"{objective.title} of {where} alone: {objective.symbol} = {value}".rstrip()
            )

    def _refresh(self) -> None:
        drag, objective = self._drag, self._document.state.objective
        value = objective.score_if_defined(drag.partition)
        self._value.setText(UNDEFINED if value is None else f"{value:z,.{objective.decimals}f}")
        self._unit.setVisible(bool(objective.unit) and value is not None)
        if not drag.is_on:
            length = len(self._value.text() + objective.unit)
            set_style_property(self._value, "long", length > _LONG)
            set_style_property(self._value, "longest", length > _VERY_LONG)
        self._hold_height(drag.is_on)
        self._show_change()
        self._remark.setText(
            objective.why_undefined or "" if value is None else self._describe(drag.partition)
        )

    def _hold_height(self, is_held: bool) -> None:
        height = self._remark.height()
        self._remark.setMinimumHeight(height if is_held else 0)
        self._remark.setMaximumHeight(height if is_held else self.maximumHeight())

    def _show_change(self) -> None:
        gains, target = self._drag.move_gains, self._drag.target
        self._change.clear()
        if gains is not None and target is not None:
            self._change.setText(change_text(gains, target))
            style = f"color: #{change_colour(self._look.theme, gains.gains[target]):06x}"
            if style != self._change.styleSheet():
                self._change.setStyleSheet(style)
        self._change.setVisible(bool(self._change.text()))
        for link in (self.explain, self.test):
            link.setVisible(not self._change.text())

    def _describe(self, partition: Partition) -> str:
        objective = self._document.state.objective
        terms = objective.breakdown(partition)
        self._remark.setToolTip("\n".join(f"{term.title}: {term.text}" for term in terms))
        count = counted(len(partition.communities), "community", "communities")
        if (level := self._document.level).count > 1:
            count += f" at {level.in_words}"
        lead = "If dropped here" if self._change.text() else count
        if (slices := self._document.graph.slices) is not None:
            return f"over {slices.counted} · {lead[0].lower()}{lead[1:]}"
        between = (
            " · lower is better\n" if objective.kind.lower_is_better else "\n" if level.count > 1 else " · "
        )
        return lead + between + ", ".join(f"{term.text} {term.brief}" for term in terms)


def _found_under(history: History) -> str:
    """The objective of the last search. A partition from elsewhere counts as the usual one's."""
    searches = [each.origin for each in history.past if isinstance(each, Ran | SweepPoint | Consensus)]
    origin = history.origin or (searches[-1] if searches else None)
    return USUAL_OBJECTIVE if origin is None else origin.scoring.objective

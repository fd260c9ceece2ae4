"""Keeping the lesson's bar true to the stage in play, and passing its buttons on."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from guiapp.pictures.encoded import community_shape
from guiapp.session.colouring_lesson import ColouringLesson
from guiapp.session.document import Document
from guiapp.session.lesson_controller import LessonController
from guiapp.session.louvain_lesson import LouvainLesson
from guiapp.ui.lessons.bar import Choice, LessonBar, Paint

_LINES_OF_A_VISIT = 3


class BarBinding(QObject):
    """It lasts as long as the stage's controller."""

    def __init__(
        self, bar: LessonBar, session: LessonController, document: Document, test: Callable[[], object]
    ) -> None:
        super().__init__(session)
        self._bar, self._session, self._document, self._test = bar, session, document, test
        self._was_over: bool | None = None
        session.changed.connect(self._refresh)
        bar.chosen.connect(self._choose)
        bar.brush_taken.connect(self._take_brush)
        self._refresh()

    def release(self) -> None:
        self._session.changed.disconnect(self._refresh)
        self._bar.chosen.disconnect(self._choose)
        self._bar.brush_taken.disconnect(self._take_brush)

    def _take_brush(self, colour: int | None) -> None:
        if isinstance(self._session, ColouringLesson):
            self._session.take_brush(colour)

    def _choose(self, index: int) -> None:
        session = self._session
        if session.is_over:
            session.show_outcome(outcome := session.puzzle.outcomes[index])
            if outcome.trial.test:
                self._test()
        elif isinstance(session, LouvainLesson):
            session.choose(session.options[index])

    def _refresh(self) -> None:
        bar, session, stage = self._bar, self._session, self._session.puzzle.stage
        if self._was_over != session.is_over:
            self._was_over = session.is_over
            bar.keep_room_for(self._texts)
        bar.text.setText(session.text)
        bar.show_progress(session.progress, is_over=session.is_over, is_reached=session.is_reached)
        if isinstance(session, ColouringLesson):
            bar.show_palette(list(map(self._paint, session.palette)), session.brush)
        else:
            bar.show_palette(None, None)
        bar.show_verdict(session.verdict if isinstance(session, LouvainLesson) else None)
        bar.show_choices(self._choices)
        bar.hint.setVisible(not session.is_over and bool(stage.hint or not stage.withholds))
        bar.hint.setEnabled(session.can_hint)
        bar.solution.setVisible(not stage.withholds and not (session.is_over and stage.plays_louvain))
        bar.result.setVisible(bool(stage.question) or not session.record.source.is_built_in)

    @property
    def _texts(self) -> list[str]:
        """All that may be said until the target is reached, or all that may be said after."""
        puzzle, stage = self._session.puzzle, self._session.puzzle.stage
        if self._session.is_over:
            return [
                stage.with_question(stage.closing or stage.text),
                *(each.note for each in puzzle.outcomes),
            ]
        if stage.plays_louvain:
            return [stage.with_question(stage.text), "\n".join("." * _LINES_OF_A_VISIT)]
        return [
            stage.with_question(stage.text),
            f"{stage.hint} Try moving a node to a colour. It is selected now.",
        ]

    @property
    def _choices(self) -> list[Choice]:
        session = self._session
        if session.is_over:
            return [Choice(each.trial.label) for each in session.puzzle.outcomes]
        return [
            Choice(text, key, self._paint(community) if community is not None and has_colour else None)
            for text, key, community, has_colour in (
                session.options if isinstance(session, LouvainLesson) else ()
            )
        ]

    def _paint(self, community: int) -> Paint:
        state, styles = self._document.state, self._document.styles
        return Paint(community, styles.own_colour(community), community_shape(state, community))

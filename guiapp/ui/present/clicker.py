"""Going through a whole run with two keys, from a graph that has none yet."""

from collections.abc import Callable

from guiapp.detection.registry import LOUVAIN
from guiapp.model.beats import BeatOrder
from guiapp.model.history import History, Run
from guiapp.session.workspace import Workspace


class Clicker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._told: History | None = None
        self.go_on_in_lesson: Callable[[], None] = lambda: None

    @property
    def can_step(self) -> bool:
        return self._workspace.document.score is not None

    @property
    def _may_run(self) -> bool:
        """A lesson's solution is not to be clicked into."""
        return self.can_step and self._workspace.document.rules is None

    @property
    def _is_guided(self) -> bool:
        return (rules := self._workspace.document.rules) is not None and rules.is_guided

    @property
    def prompt(self) -> str:
        """What the next click will do, where that is more than a step."""
        workspace, history = self._workspace, self._workspace.document.state.history
        if not self._may_run or workspace.playback.can_step(1) or workspace.runs.attempt is not None:
            return ""
        if not history.runs:
            return "Next: Louvain, from every node alone."
        if not isinstance(history.segments[-1], Run):
            return f"Next: {workspace.runs.watchable.label} carries on from here."
        return "The end." if self._has_told(history) else "Next: the run, from its start."

    def step(self, direction: int) -> None:
        workspace, history = self._workspace, self._workspace.document.state.history
        playback, runs = workspace.playback, workspace.runs
        if not self.can_step or runs.attempt is not None or workspace.drag.is_on:
            return
        workspace.drawing.switch(False)
        if self._is_guided:
            if direction > 0:
                self.go_on_in_lesson()
        elif direction < 0 or playback.can_step(1) or not self._may_run:
            playback.step(direction)
        elif not history.runs:
            runs.run(LOUVAIN, watch=True, plays=False)
        elif not isinstance(history.segments[-1], Run):
            runs.run(runs.watchable, watch=True, plays=False, resume=True)
        elif not self._has_told(history):
            playback.seek(0)
        self._told = history

    def skip(self, direction: int) -> None:
        """To the summary of a pass, whatever the step unit."""
        playback, history = self._workspace.playback, self._workspace.document.state.history
        if (
            self.can_step
            and not self._is_guided
            and (beat := BeatOrder(history, "pass").after(playback.beat, direction))
        ):
            playback.show(beat)
            self._told = history

    def _has_told(self, history: History) -> bool:
        return self._told is not None and self._told.has_same_course(history)

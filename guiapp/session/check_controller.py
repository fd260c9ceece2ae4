"""One kind of check on the open graph: its job, and the result that holds now, which the state keeps."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from guiapp.model.checks import CheckKind, CheckRecord, Conditions
from guiapp.model.operations.check import Check
from guiapp.session.workspace import Workspace


@dataclass(frozen=True)
class _Running[Result]:
    conditions: Conditions
    so_far: Result | None = None


class CheckController[Result](QObject):
    """A result is withheld while the settings differ from those that it came from."""

    changed = Signal()

    def __init__(self, workspace: Workspace, kind: CheckKind, title: str, parent: QObject) -> None:
        """`title` names the undo step."""
        super().__init__(parent)
        self._document, self._jobs, self._kind, self._title = (
            workspace.document.on_show,
            workspace.jobs,
            kind,
            title,
        )
        self._running: _Running[Result] | None = None
        self.was_stopped = False
        """Whether the last attempt ended early."""
        self._document.opened.connect(self._forget)
        self._document.state_changed.connect(self._follow_state)
        self._jobs.changed.connect(self._follow_jobs)

    @property
    def is_running(self) -> bool:
        return self._running is not None

    @property
    def record(self) -> CheckRecord[Result] | None:
        """The finished result that holds now. One that is being replaced is not on show."""
        return None if self._running else self._document.state.current_check(self._kind)

    @property
    def result(self) -> Result | None:
        return None if (record := self.record) is None else record.result

    @property
    def so_far(self) -> Result | None:
        """The partial result while the job runs, and otherwise the finished one."""
        return self._running.so_far if self._running else self.result

    @property
    def conditions(self) -> Conditions | None:
        """Those of `so_far`."""
        source = self._running or self.record
        return None if source is None else source.conditions

    @property
    def outdated_by(self) -> str:
        """What has changed since the latest result, if none holds now."""
        state = self._document.state
        of_kind = [each for each in state.checks if each.conditions.kind is self._kind]
        return state.change_since(of_kind[-1].conditions) if of_kind and self.record is None else ""

    def start(self, check: Check[Result], *, live: bool) -> None:
        """`live` says that the job's partial results are of the same kind as its final one."""
        if refusal := self._document.why_no_search:
            self._jobs.failed.emit(refusal)
            return

        def show(so_far: Result) -> None:
            self._running = _Running(check.conditions, so_far)
            self.changed.emit()

        def keep(record: CheckRecord[Result]) -> None:
            self._running = None
            self._document.keep_check(self._title, record)

        self._jobs.start(self._kind, check.job(), keep, watch=show if live else None)
        self._running, self.was_stopped = _Running(check.conditions), False
        self.changed.emit()

    def stop(self) -> None:
        self._jobs.cancel(self._kind)

    def _forget(self) -> None:
        self.stop()
        self.was_stopped = False

    def _follow_state(self) -> None:
        if self._running and self._document.state.change_since(self._running.conditions):
            self.stop()
        self.changed.emit()

    def _follow_jobs(self) -> None:
        # Half a test is no result, whoever stopped it.
        if self._running and self._kind not in self._jobs.running:
            self._running, self.was_stopped = None, True
            self.changed.emit()

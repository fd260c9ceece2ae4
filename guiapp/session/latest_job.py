"""Work that follows something which may change faster than the work can be done."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from guiapp.runtime.work import Job
from guiapp.session.job_runner import JobRunner

_JOB = "latest"


def _raise(error: Exception) -> None:
    raise error


class LatestJob[Result]:
    """One job runs and only the newest waits, so results keep coming and workers never pile up."""

    def __init__(
        self, parent: QObject, done: Callable[[Result], None], failed: Callable[[Exception], None] = _raise
    ):
        self._jobs, self._done, self._failed = JobRunner(parent), done, failed
        self._waiting: Job[Result] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs.running)

    def ask(self, job: Job[Result], *, inline: bool = False) -> None:
        self._waiting = job if self.is_busy and not inline else None
        if self._waiting is None:
            self._jobs.start(_JOB, job, self._deliver, failed=self._fail, inline=inline)

    def cancel(self) -> None:
        self._waiting = None
        self._jobs.cancel_all()

    def _deliver(self, result: Result) -> None:
        self._start_waiting()
        self._done(result)

    def _fail(self, error: Exception) -> None:
        self._start_waiting()
        self._failed(error)

    def _start_waiting(self) -> None:
        if self._waiting is not None:
            self.ask(self._waiting)

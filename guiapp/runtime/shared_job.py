"""A job whose result several threads may want."""

import threading
from collections.abc import Callable

from guiapp.runtime.work import Job


class SharedJob[Result]:
    """Done once. All who want it take turns to resume it, so what a cancelled caller did is not lost."""

    def __init__(self) -> None:
        self.result: Result | None = None
        self._job: Job[Result] | None = None
        self._turn = threading.Lock()

    def join(self, start: Callable[[], Job[Result]]) -> Job[Result]:
        while self.result is None:
            with self._turn:
                if self.result is not None:
                    break
                # A job that raises cannot go on, so it is put back only once it has yielded.
                job, self._job = self._job or start(), None
                try:
                    progress = next(job)
                except StopIteration as stop:
                    self.result = stop.value
                    continue
                self._job = job
            yield progress
        return self.result

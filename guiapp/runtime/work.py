"""Long work is a generator: each yield reports progress and is a point at which it can be abandoned."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Progress:
    text: str
    fraction: float | None = None
    partial: Any = None
    """The result so far, where there is one to show. The job never changes it afterwards."""


type Job[Result] = Generator[Progress, None, Result]


def finish[Result](job: Job[Result], report: Callable[[Progress], None] | None = None) -> Result:
    """Run a job to its end on this thread."""
    while True:
        try:
            progress = next(job)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        if report is not None:
            report(progress)


def reworded[Result](job: Job[Result], change: Callable[[Progress], Progress]) -> Job[Result]:
    """A job inside a larger one, reporting in the larger one's terms."""
    with closing(job):
        while True:
            try:
                progress = next(job)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield change(progress)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    """One core is left for the thread that shares the work out."""
    return ThreadPoolExecutor(max(core_count() - 1, 1), thread_name_prefix="coterie-core")


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but not its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def on_all_cores[Item, Result](task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map a task that releases the GIL over items.

    The caller does whatever the pool has not begun, so it never waits behind another job's tasks.
    numba's own `parallel=True` is avoided: some of its threading layers abort when two threads enter at once.
    """
    items = list(items)
    if len(items) < 2:
        return [task(item) for item in items]
    futures: list[Future[Result]] = []
    try:
        futures.extend(_pool().submit(task, item) for item in items[1:])
        own = {0: task(items[0])}
        own |= {index: task(items[index]) for index, future in enumerate(futures, 1) if future.cancel()}
        return [own[index] if index in own else futures[index - 1].result() for index in range(len(items))]
    except BaseException:
        # After an error or an interruption, no task is left running.
        wait([future for future in futures if not future.cancel()])
        raise

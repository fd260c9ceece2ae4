"""Running many independent jobs side by side, one on each core."""

import threading
import time
from collections.abc import Callable, Iterator

import numpy as np

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import Job, Progress, on_all_cores


def run_in_parallel[Result](
    make_job: Callable[[int], Job[Result]], count: int, most_at_once: int | None = None
) -> Iterator[list[Result]]:
    """Run jobs 0 to `count` − 1, none of which may use the thread pool itself.

    After each turn, yields the results of the jobs up to the first unfinished one. So timing decides how
    long a list is, but never what is in it. The last list is complete.
    """
    waiting, lock = iter(range(count)), threading.Lock()
    running: list[tuple[int, Job[Result]] | None] = [None] * min(
        thread_policy.cores, count, most_at_once or count
    )
    finished: dict[int, Result] = {}
    results: list[Result] = []
    in_their_turn: set[int] = set()

    def take_turn(lane: int) -> None:
        deadline = time.perf_counter() + thread_policy.turn_seconds
        in_their_turn.add(lane)
        try:
            # While one lane is in a long step, the others work on rather than wait for it.
            while in_their_turn and step(lane):
                if time.perf_counter() > deadline:
                    in_their_turn.discard(lane)
        finally:
            in_their_turn.discard(lane)

    def step(lane: int) -> bool:
        """False when no job is left for this lane."""
        current = running[lane]
        if current is None:
            with lock:
                index = next(waiting, None)
            if index is None:
                return False
            current = running[lane] = index, make_job(index)
        try:
            next(current[1])
        except StopIteration as stop:
            finished[current[0]], running[lane] = stop.value, None
        return True

    while len(results) < count:
        on_all_cores(take_turn, range(len(running)))
        while len(results) in finished:
            results.append(finished.pop(len(results)))
        yield list(results)


def when_admitted[Result](places: threading.Semaphore, job: Job[Result]) -> Job[Result]:
    """Part of a parallel job, which only so many may be in at once. Waiting does not hold up a turn."""
    while not places.acquire(timeout=thread_policy.turn_seconds / 10):
        yield Progress("Waiting for memory")
    try:
        return (yield from job)
    finally:
        places.release()


def random_stream(seed: int, index: int) -> np.random.Generator:
    """The random numbers of one job, unrelated to those of any other job or seed."""
    if seed < 0:
        raise CoterieError(f"The seed must be a whole number from 0 up, not {seed}.")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,)))


def seed_from(random: np.random.Generator) -> int:
    return int(random.integers(2**31))


def report(text: str, done: int, count: int, so_far: object) -> Progress:
    """Progress with a result so far, which as everywhere is handed over as a function."""
    return Progress(text, done / count, (lambda: so_far) if done else None)

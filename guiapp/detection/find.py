"""Finding communities by any of the methods."""

import pkgutil

from guiapp.detection.problem import Budget, Problem, Solution
from guiapp.detection.registry import (
    LOUVAIN,
    Method,
    check_effort,
)
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
lazy from guiapp.detection.slice_matching import matched_across_slices


def find(
    problem: Problem, method: Method = LOUVAIN, *, effort: float = 1.0, time_limit: float | None = None
) -> Job[Solution]:
    """Each progress report's `partial`, when present, is a function that returns the `Solution` so far.

    `effort` scales the work of Best. `time_limit`, in seconds, is for Exact.
    """
    return _find(problem, method, Budget(effort, time_limit))


def find_on_one_thread(problem: Problem, method: Method, *, effort: float = 1.0) -> Job[Solution]:
    """The same result as `find` without the thread pool, so that a task of `on_all_cores` may run it."""
    return _find(problem, method, Budget(effort, threaded=False))


def _find(problem: Problem, method: Method, budget: Budget) -> Job[Solution]:
    problem.check()
    if not method.obeys_pins and (problem.pinned is not None or problem.start is not None):
        raise CoterieError(f"{method.label} cannot obey pins or go on from a partition. Use another method.")
    check_effort(budget.effort)
    if budget.time_limit is not None and not budget.time_limit > 0:
        raise CoterieError(f"The time limit must be a number of seconds above 0, not {budget.time_limit}.")
    job: Job[Solution] = pkgutil.resolve_name(method.function)(problem, budget)
    found = yield from job
    pairs = problem.objective.unscored_pairs
    return found if pairs is None else matched_across_slices(problem, pairs, found)

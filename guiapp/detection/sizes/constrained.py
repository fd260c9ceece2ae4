"""Running a method under a constraint on number or size, and reporting what cannot be met."""

from dataclasses import replace

import numpy as np

from guiapp.detection.find import find
from guiapp.detection.problem import Problem, Solution, numbered_by_size
from guiapp.detection.registry import Method
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.detection.sizes.search import SizeSearch
from guiapp.detection.sizes.subdivision import follows_density, nested
from guiapp.graph.components import connected_pieces
from guiapp.graph.hierarchy import FLAT
from guiapp.runtime.arrays import Bools, Int32s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job, reworded

_DENSITY = "Each community was subdivided with its own density as the resolution."


def find_constrained(
    problem: Problem,
    method: Method,
    constraint: SizeConstraint,
    *,
    effort: float = 1.0,
    time_limit: float | None = None,
) -> Job[Solution]:
    """The method's own result keeps its trace and its proof if it meets the constraint.

    Any other has its finest level numbered from 0 by falling size, and the parents after those.
    """
    problem.check()
    _check(problem, constraint)
    # A result so far would not meet the constraint.
    job = find(problem, method, effort=effort, time_limit=time_limit)
    found = yield from reworded(job, lambda progress: replace(progress, partial=None))
    start = membership = numbered_by_size(found.membership)
    least, hierarchy = constraint.min_size or 1, FLAT
    components, component_count = connected_pieces(problem.network.adjacency)
    if constraint.communities not in (None, start.max() + 1) or _can_grow(start, components, least):
        search = SizeSearch(problem, constraint.communities, least)
        membership = numbered_by_size((yield from search.run(start, effort if method.takes_effort else 1)))
    if constraint.max_size is not None:
        leaves, tree = yield from nested(replace(problem, start=None), membership, least, constraint.max_size)
        if tree:
            by_size = np.lexsort((tree.depths, -np.bincount(leaves, minlength=len(tree.parents))))
            numbers = np.argsort(by_size).astype(np.int32)
            membership, hierarchy = numbers[leaves], tree.renumbered(numbers)
    notes = (
        _on_components(constraint, membership, components, component_count),
        *_on_small(least, membership, components),
        _DENSITY if hierarchy and follows_density(problem.objective) else "",
        _on_large(constraint, np.bincount(membership), problem),
    )
    if membership is not start:
        score = problem.objective.score_membership(membership)
        found = Solution(membership, score, hierarchy=hierarchy, is_adjusted=True)
    return replace(found, notes=tuple(filter(None, notes)))


def _check(problem: Problem, constraint: SizeConstraint) -> None:
    count, nodes = constraint.communities, problem.network.node_count
    if count is None:
        return
    if count > nodes:
        raise CoterieError(f"A graph of {counted(nodes, 'node')} cannot have {count:,} communities.")
    if problem.pins is not None and problem.pinned is not None:
        groups = len(np.unique(problem.pins[problem.pinned]))
        most = groups + int((~problem.pinned).sum())
        if not groups <= count <= most:
            raise CoterieError(
                f"The pins allow from {groups:,} to {most:,} communities, not {count:,}. Unpin some nodes."
            )


def _can_grow(membership: Int32s, components: Int32s, least: int) -> bool:
    """Whether some community under `least` nodes holds only part of a component."""
    is_small = np.bincount(membership)[membership] < least
    return bool((is_small & _is_divided(membership, components)).any())


def _is_divided(membership: Int32s, components: Int32s) -> Bools:
    """For each node, whether its component lies in several communities."""
    one_of = np.empty(len(components), np.int32)
    one_of[components] = membership
    return np.isin(components, components[one_of[components] != membership])


def _on_components(constraint: SizeConstraint, membership: Int32s, components: Int32s, count: int) -> str:
    if constraint.communities is None or count == 1:
        return ""
    if count > constraint.communities:
        wanted = counted(constraint.communities, "community", "communities")
        return f"The graph has {count:,} components, so some were joined to make {wanted}."
    is_divided, sizes = _is_divided(membership, components), np.bincount(membership)
    whole = len(np.setdiff1d(membership, membership[is_divided]))
    if 2 * whole < len(sizes) or sizes[-1] * 10 > sizes[0]:
        return ""
    return (
        f"Whole components take up {whole:,} of the {len(sizes):,} communities. "
        "To divide the largest component alone, filter to it first."
    )


def _on_small(least: int, membership: Int32s, components: Int32s) -> list[str]:
    is_small = np.bincount(membership)[membership] < least
    is_held = is_small & _is_divided(membership, components)
    notes = []
    if whole := len(np.unique(components[is_small & ~is_held])):
        nodes = counted(int((is_small & ~is_held).sum()), "node")
        notes.append(
            f"{counted(whole, 'component is', 'components are')} smaller than {counted(least, 'node')} and "
            f"stayed whole ({nodes} in all)."
        )
    is_joined = (np.bincount(components)[components] < least) & ~is_small
    if joined := len(np.unique(components[is_joined])):
        notes.append(
            f"{counted(joined, 'component')} of under {counted(least, 'node')} "
            f"{'shares' if joined == 1 else 'share'} a community with other components "
            f"({counted(int(is_joined.sum()), 'node')} in all)."
        )
    if held := len(np.unique(membership[is_held])):
        notes.append(f"Pins keep {counted(held, 'community', 'communities')} under {counted(least, 'node')}.")
    return notes


def _on_large(constraint: SizeConstraint, sizes: Int64s, problem: Problem) -> str:
    if constraint.max_size is None or not (count := int((sizes > constraint.max_size).sum())):
        return ""
    parts = f" into parts of at least {constraint.min_size:,}" if (constraint.min_size or 1) > 1 else ""
    pins = "" if problem.pinned is None else " within the pins"
    each, largest = ("it", "It") if count == 1 else ("each", "The largest")
    return (
        f"{counted(count, 'community', 'communities')} of over {counted(constraint.max_size, 'node')} "
        f"could not be divided: taken alone, {each} has no division{parts}{pins} that "
        f"{problem.objective.symbol} prefers. {largest} has {sizes.max():,} nodes."
    )

"""Planted groups that drift, split and merge as time goes by."""

import numpy as np

from guiapp.runtime.arrays import Int64s


def drifting_groups(random: np.random.Generator, groups: int, size: int, slices: int, drift: float) -> Int64s:
    """Each node's group in each slice.

    A third of the way through, half of the first group founds a new one. Two thirds through, the third group
    joins the second.
    """
    history = np.empty((slices, groups * size), np.int64)
    history[0] = np.repeat(np.arange(groups), size)
    for index in range(1, slices):
        now = history[index]
        now[:] = history[index - 1]
        moving = np.flatnonzero(random.random(len(now)) < drift)
        now[moving] = random.choice(np.unique(now), len(moving))
        if index == slices // 3:
            now[np.flatnonzero(now == 0)[1::2]] = groups
        if index == 2 * slices // 3:
            now[now == 2] = 1
    return history


def timed_edges(random: np.random.Generator, history: Int64s, draws: int, mixing: float) -> Int64s:
    """(m, 3): two ends and a time from 1 up. Each slice has `draws` edges, less the loops and repeats."""
    count, parts = history.shape[1], []
    for time, groups in enumerate(history, 1):
        members, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
        sources = random.integers(count, size=draws)
        size, start = sizes[groups[sources]], (np.cumsum(sizes) - sizes)[groups[sources]]
        leaves = (random.random(draws) < mixing) & (size < count)
        places = start + np.where(leaves, size, 0) + random.integers(np.where(leaves, count - size, size))
        targets = members[places % count]
        keys = np.unique(
            (np.minimum(sources, targets) * count + np.maximum(sources, targets))[sources != targets]
        )
        parts.append(np.column_stack([keys // count, keys % count, np.full(len(keys), time)]))
    return np.concatenate(parts)

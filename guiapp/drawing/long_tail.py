"""Which communities are listed one by one, and which together as the long tail; and which are grey."""

from collections.abc import Collection

import numpy as np

from guiapp.runtime.arrays import Bools, Int64s

_TINY_SIZE, _TINY_SHARE = 3, 0.001
_LONGEST_WHOLE_LIST, _SHORTEST_TAIL, _SHORTEST_HEAD = 40, 10, 12
_FEWEST_NODES_FOR_GREY, _FEWEST_GREY, _FEWEST_COLOURED = 150, 3, 3
_DISTINCT_COLOURS, MOST_COLOURED = 14, 20
_SPECK_SHARE = 0.005


def grey_tail(sizes: Int64s) -> Bools:
    """By community: those much smaller than the leading ones. Many of about one size all keep a colour."""
    tail, count = np.zeros(len(sizes), bool), np.count_nonzero(sizes)
    if sizes.sum() < _FEWEST_NODES_FOR_GREY or count < _FEWEST_COLOURED + _FEWEST_GREY:
        return tail
    order = np.argsort(-sizes, kind="stable")[:count]
    falling = sizes[order]
    is_minor = falling < min(_SPECK_SHARE * sizes.sum(), falling[0] / 10)
    is_minor[_DISTINCT_COLOURS:] |= falling[_DISTINCT_COLOURS:] < 0.55 * falling[:_DISTINCT_COLOURS].mean()
    is_minor[:_FEWEST_COLOURED] = False
    if np.count_nonzero(is_minor) >= _FEWEST_GREY:
        is_minor[MOST_COLOURED:] |= falling[MOST_COLOURED:] < 0.75 * falling[0]
        tail[order[is_minor]] = True
    return tail


def head_and_tail(all_sizes: Int64s, kept: Collection[int] = ()) -> tuple[Int64s, Int64s]:
    """The communities worth a row each, and the long tail of tiny ones, if there is one."""
    communities = np.flatnonzero(all_sizes)
    if len(communities) > _LONGEST_WHOLE_LIST:
        sizes = all_sizes[communities]
        in_head = sizes > max(_TINY_SIZE, int(_TINY_SHARE * sizes.sum()))
        if np.count_nonzero(in_head) < _SHORTEST_HEAD:
            # At the start of a run all are tiny, and the largest still deserve to be seen.
            at_least = np.cumsum(np.bincount(sizes)[::-1])[::-1]
            least = np.flatnonzero(at_least >= _SHORTEST_HEAD)[-1]
            in_head = sizes > least
            in_head[np.flatnonzero(sizes == least)[: _SHORTEST_HEAD - np.count_nonzero(in_head)]] = True
        in_head |= np.isin(communities, list(kept))
        if len(communities) - np.count_nonzero(in_head) >= _SHORTEST_TAIL:
            return communities[in_head], communities[~in_head]
    return communities, communities[:0]

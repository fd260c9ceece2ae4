"""Which communities of a partition are grey. Edits by hand leave that as the last run had it."""

from weakref import WeakKeyDictionary

import numpy as np

from guiapp.drawing.long_tail import grey_tail
from guiapp.model.history import History, Run, StartToken
from guiapp.runtime.arrays import Bools

_tails: WeakKeyDictionary[Run | StartToken, tuple[Bools, int]] = WeakKeyDictionary()


def end_of_last_run(history: History) -> int:
    ends = zip(history.segments, history.bounds[1:].tolist(), strict=True)
    return max((end for segment, end in ends if isinstance(segment, Run)), default=0)


def tail_of(history: History) -> Bools:
    """By community. A part is grey with its parent, unless that was subdivided by hand."""
    tail, hierarchy = _tail_at_top(history), history.hierarchy
    if not hierarchy:
        return tail
    tail = np.pad(tail, (0, max(len(hierarchy.parents) - len(tail), 0)))
    by_hand = np.setdiff1d(hierarchy.numbers, history.start_hierarchy.numbers).astype(np.int32)
    tail[hierarchy.at_level(by_hand, 0)] = False
    return tail[hierarchy.at_level(np.arange(len(tail), dtype=np.int32), 0)]


def _tail_at_top(history: History) -> Bools:
    """One that is made later has a colour, as has one that grows far out of the tail."""
    key, position = history.runs[-1] if history.runs else history.start_token, end_of_last_run(history)
    if key not in _tails:
        sizes = np.bincount(history.until(position).top)
        tail = grey_tail(sizes)
        _tails[key] = tail, int(sizes[tail].max(initial=0))
    tail, largest = _tails[key]
    if position == history.end or not largest:
        return tail
    return tail & (np.bincount(history.top, minlength=len(tail))[: len(tail)] <= 1.5 * largest + 3)

"""Turning and flipping a layout about its middle."""

import math
from dataclasses import replace

import numpy as np

from guiapp.model.history import History
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.errors import CoterieError

FLIPS = {"horizontal": (-1.0, 1.0), "vertical": (1.0, -1.0)}


def check_turn(degrees: float, flip: str | None) -> None:
    if not isinstance(degrees, int | float | np.number) or not math.isfinite(degrees):
        raise CoterieError(f"A turn is a number of degrees, not {degrees!r}.")
    if flip is not None and flip not in FLIPS:
        raise CoterieError(f"There is no flip '{flip}'. Choose from: {', '.join(FLIPS)}.")


def turned(snapshot: Snapshot, degrees: float = 0.0, flip: str | None = None) -> Snapshot:
    """Clockwise, and then flipped. The nodes that a filter hides go along, as do the places of drops."""
    check_turn(degrees, flip)
    state, positions = snapshot.state, snapshot.positions
    if positions is None or len(positions) == 0 or (degrees % 360 == 0 and flip is None):
        return snapshot
    middle = positions.min(axis=0) / 2 + positions.max(axis=0) / 2
    cosine, sine = (round(each(math.radians(degrees)), 15) for each in (math.cos, math.sin))

    def moved(points: Float64s) -> Float64s:
        # Row by row, since a drop knows its node by a place that is equal to the last digit.
        xs, ys = (points - middle).T
        rotated = np.column_stack([cosine * xs + sine * ys, cosine * ys - sine * xs])
        result: Float64s = middle + rotated * (1.0 if flip is None else FLIPS[flip])
        return result

    def with_names_moved(history: History) -> History:
        choices = dict(history.styles.name_choices)
        for community, choice in choices.items():
            if choice.offset is not None:  # which counts downwards
                ((x, y),) = (moved(middle + np.array([choice.offset]) * (1, -1)) - middle).tolist()
                choices[community] = replace(choice, offset=(x, -y))
        return replace(history, styles=replace(history.styles, name_choices=choices)) if choices else history

    state = replace(state, histories=tuple(map(with_names_moved, state.histories)))
    drops = replace(state.drops, origins=moved(state.drops.origins), places=moved(state.drops.places))
    hidden = state.filter_state and replace(state.filter_state, positions=moved(state.filter_state.positions))
    return replace(
        snapshot, state=replace(state, drops=drops, filter_state=hidden), positions=moved(positions)
    )

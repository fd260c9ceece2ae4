"""In a two-mode graph, a node is ranked among its own kind."""

import numpy as np

from guiapp.graph.named_sides import named_sides
from guiapp.model.state import State
from guiapp.runtime.arrays import Bools


def modes_of(state: State) -> list[tuple[str, Bools]]:
    """The name and the nodes of each. A graph that is not taken as two-mode has one, without a name."""
    sides = state.graph.sides if state.scoring.two_mode else None
    if sides is None:
        return [("", np.ones(state.graph.node_count, bool))]
    return [(side.name, on) for side, on in zip(named_sides(state.graph), (~sides, sides), strict=True)]


def mode_of(state: State, node: int) -> tuple[str, Bools]:
    return next(mode for mode in modes_of(state) if mode[1][node])

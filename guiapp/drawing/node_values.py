"""A number for each node, with the words that a key needs for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from guiapp.graph.attributes import number_text
from guiapp.runtime.arrays import Integers
from guiapp.runtime.text import MINUS


@dataclass(frozen=True, eq=False)
class NodeValues:
    title: str
    numbers: NDArray[Any]
    """NaN marks a node that has none."""
    spell: Callable[[Any], str] = number_text

    def among(self, nodes: Integers) -> NodeValues:
        return replace(self, numbers=self.numbers[nodes])

    def text(self, value: float) -> str:
        text = self.spell(round(value) if np.issubdtype(self.numbers.dtype, np.integer) else value)
        return text.replace("-", MINUS)


def roundest(low: float, high: float) -> float:
    """The number with the fewest significant figures between two."""
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    for figures in range(16):
        if low <= (rounded := float(f"{middle:.{figures}e}")) <= high:
            return rounded
    return middle

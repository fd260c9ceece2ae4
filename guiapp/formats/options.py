"""What the user can say about a file. Whatever is left at None is decided from the file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from guiapp.runtime.errors import CoterieError

Shape = Literal["edges", "matrix", "neighbours"]
Negative = Literal["refuse", "drop", "absolute", "ignore"]

NO_WEIGHT = ""
"""As `ReadOptions.weight`: no column is the weight, and each row counts 1."""
WEIGHT_NAMES = ("weight", "weights", "edge_weight", "value")
"""The columns that are the weight unless another is chosen, the likeliest first."""
WHITE_SPACE = " "
"""As `ReadOptions.separator`: any run of spaces and tabs."""
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": WHITE_SPACE, "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    weight: str | None = None
    """A column or edge attribute. Columns go by name, or by their number from 1."""
    source: str | None = None
    target: str | None = None
    sheet: str | None = None
    separator: str | None = None
    """One character, or a name from `SEPARATORS`."""
    header: bool | None = None
    decimal: str | None = None
    """A point or a comma."""
    shape: Shape | None = None
    negative: Negative = "refuse"
    nodes: Path | None = None
    """A node table to join."""

    def __post_init__(self) -> None:
        for name, choices in (("shape", get_args(Shape)), ("negative", get_args(Negative))):
            if (value := getattr(self, name)) not in (None, *choices):
                raise CoterieError(f"`{name}` cannot be {value!r}. Choose from: {', '.join(choices)}.")


DEFAULTS = ReadOptions()

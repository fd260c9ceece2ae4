"""What the user can say about a file. Whatever is left at None is decided from the file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from guiapp.graph.provenance import Shape
from guiapp.runtime.errors import CoterieError

Negative = Literal["signed", "refuse", "drop", "absolute", "ignore"]

Choice = str | bool | tuple[str, ...]
"""The value of an option that was given."""

NO_WEIGHT = ""
"""As `ReadOptions.weight`: no column is the weight, and each row counts 1. Likewise for a time or a layer."""
WHITE_SPACE = " "
"""As `ReadOptions.separator`: any run of spaces and tabs."""
LINE_BREAK = "\\n"
"""As `ReadOptions.split`: a cell has one node on each of its lines."""
LIST_MARKS = (";", LINE_BREAK, "|", ",", "/", "&", "+", " ")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": WHITE_SPACE, "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    weight: str | None = None
    """A column or edge attribute. Columns go by name, or by their number from 1."""
    source: str | None = None
    target: str | None = None
    more_targets: tuple[str, ...] = ()
    time: str | None = None
    layer: str | None = None
    split: str | None = None
    """What separates the nodes that one cell lists. Empty if cells are whole names."""
    two_mode: bool | None = None
    """Whether the sources and the targets are two kinds of node, whose ids have nothing in common."""
    keep_diagonal: bool = False
    sheet: str | None = None
    separator: str | None = None
    """One character, or a name from `SEPARATORS`."""
    header: bool | None = None
    decimal: str | None = None
    """A point or a comma."""
    shape: Shape | None = None
    encoding: str | None = None
    negative: Negative = "signed"
    nodes: Path | None = None
    """A node table to join."""
    all_nodes: bool = False
    """Whether the ids that only the node table has become nodes without edges."""
    label_column: str | None = None
    """As `Graph.label_column`."""

    def __post_init__(self) -> None:
        for name, choices in (("shape", get_args(Shape)), ("negative", get_args(Negative))):
            if (value := getattr(self, name)) not in (None, *choices):
                raise CoterieError(f"`{name}` cannot be {value!r}. Choose from: {', '.join(choices)}.")
        object.__setattr__(self, "more_targets", tuple(self.more_targets))

    def given(self) -> dict[str, Choice]:
        """Those that were chosen, for the graph's provenance. A node table is a step of its own there."""
        usual, options = vars(DEFAULTS), vars(replace(self, nodes=None, all_nodes=False, label_column=None))
        return {name: value for name, value in options.items() if value != usual[name]}

    def choosing(self, choices: Mapping[str, Any]) -> ReadOptions:
        return replace(self, **choices)


DEFAULTS = ReadOptions()
_OPPOSITES = {"header": "--no-header", "two_mode": "--one-mode"}


def separator_of(given: str) -> str:
    separator = SEPARATORS.get(given.lower(), given).replace("\\t", "\t")
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        names = ", ".join(SEPARATORS)
        raise CoterieError(f"The separator must be one character or one of {names}, not {given[:40]!r}.")
    return separator


def as_arguments(choices: Mapping[str, Choice]) -> list[tuple[str, str | None]]:
    """Options as the command line takes them: each with its value, if it has one."""
    words: list[tuple[str, str | None]] = []
    for name, value in choices.items():
        option = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words.append((option if value else _OPPOSITES[name], None))
        else:
            words += [(option, each) for each in ((value,) if isinstance(value, str) else value)]
    return words

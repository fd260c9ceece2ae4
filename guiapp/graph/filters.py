"""Filters, which choose the part of a graph that Q refers to. `subset.select` applies them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from guiapp.runtime.errors import CoterieError

_MOST_VALUES_NAMED = 4


@dataclass(frozen=True)
class EdgeFilter:
    """It judges each listed edge by itself, before repeats are added up."""

    attribute: str
    values: tuple[str, ...] = ()
    """If there are any, the attribute must be one of them, as text."""
    least: float | None = None
    most: float | None = None
    """Both bounds are included. An edge without a number lies in no range."""

    @classmethod
    def of(
        cls, values: Sequence[tuple[str, str]], span: tuple[str, float | None, float | None] | None
    ) -> EdgeFilter | None:
        """From pairs of a name and a value, and from a name with its bounds."""
        bounds = [
            None if each is None or abs(each) == math.inf else float(each)
            for each in (span or ("", None, None))[1:]
        ]
        names = {name for name, _ in values} | ({span[0]} if span and bounds != [None, None] else set())
        if len(names) > 1:
            raise CoterieError("Edges can be filtered by one attribute at a time.")
        if any(each is not None and math.isnan(each) for each in bounds):
            raise CoterieError("The bounds of a range must be numbers.")
        return cls(names.pop(), tuple(sorted({value for _, value in values})), *bounds) if names else None

    def describe(self, *, in_full: bool = False) -> str:
        least, most = (None if each is None else f"{each:.12g}" for each in (self.least, self.most))
        conditions = {
            f"is {_any_of(self.values, in_full=in_full)}": bool(self.values),
            f"is from {least} to {most}": bool(least and most),
            f"≥ {least}": bool(least and not most),
            f"≤ {most}": bool(most and not least),
        }
        return f"edges whose {self.attribute} {' and '.join(text for text, on in conditions.items() if on)}"


@dataclass(frozen=True)
class Filters:
    """They apply in the order of these fields, each to what the ones before it have left."""

    attribute: str | None = None
    values: tuple[str, ...] = ()
    """A node stays if its attribute, as text, is one of these. A missing value is the empty text."""
    edges: EdgeFilter | None = field(default=None, kw_only=True)
    no_loops: bool = False
    least_weight: float = 0.0
    least_degree: int = 0
    core: int = 0
    largest_component: bool = False

    def __bool__(self) -> bool:
        return self != Filters()

    def describe(self, *, in_full: bool = False) -> list[str]:
        phrases = {
            f"{self.attribute} is {_any_of(self.values, in_full=in_full)}": self.attribute is not None,
            self.edges.describe(in_full=in_full) if self.edges else "": self.edges is not None,
            "no self-loops": self.no_loops,
            f"weight ≥ {self.least_weight:.12g}": self.least_weight > 0,
            f"degree ≥ {self.least_degree}": self.least_degree > 0,
            f"{self.core}-core": self.core > 0,
            "largest component": self.largest_component,
        }
        return [phrase for phrase, is_on in phrases.items() if is_on]


def _any_of(values: tuple[str, ...], *, in_full: bool) -> str:
    if len(values) > _MOST_VALUES_NAMED and not in_full:
        return f"one of {len(values):,} values"
    return " or ".join(f"'{value}'" for value in values)

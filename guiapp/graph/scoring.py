"""The settings that a partition's score depends on. The command line imports this, so it stays light."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum

from guiapp.runtime.errors import CoterieError

USUAL_OBJECTIVE = "modularity"


@dataclass(frozen=True)
class Scoring:
    """What was asked for. The objective made from it says what is in force."""

    resolution: float | None = None
    """None for the objective's own. The usual objective's is always 1, and is filled in."""
    weighted: bool = True
    directed: bool = False
    objective: str = USUAL_OBJECTIVE
    two_mode: bool = True
    """Whether to use the two sides of a graph that has them."""
    coupling: float | None = None
    """ω, between slices. None for the mean weight of an edge."""

    def __post_init__(self) -> None:
        if self.coupling is not None and not 0 <= self.coupling < 1e100:
            raise CoterieError(f"The coupling must be a number from 0 up, not {self.coupling}.")
        if self.resolution is None:
            if self.objective == USUAL_OBJECTIVE:
                object.__setattr__(self, "resolution", 1.0)
        elif not (math.isfinite(self.resolution) and self.resolution >= 0):
            raise CoterieError(f"The resolution must be a number from 0 up, not {self.resolution}.")

    def with_objective(self, name: str) -> Scoring:
        """One objective's resolution means nothing to another, which starts from its own."""
        return self if name == self.objective else replace(self, objective=name, resolution=None)


class AttributeKind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"


@dataclass(frozen=True)
class Settings:
    """All that a run or a description depends on, besides its graph and its method."""

    scoring: Scoring = field(default_factory=Scoring)
    seed: int = 0
    effort: float = 1.0
    time_limit: float | None = None
    """In seconds. None is the method's own."""
    attribute_kinds: tuple[tuple[str, AttributeKind], ...] = ()
    """The node attributes that are not of the kind that their values suggest."""

"""The results of checks, which a state keeps together with all that they depend on."""

import enum
from dataclasses import dataclass
from typing import Any

from guiapp.model.provenance import Origin


class CheckKind(enum.StrEnum):
    NULL_TEST = "null-test"
    STABILITY = "stability"
    SWEEP = "sweep"
    SECOND_OPINION = "second-opinion"


@dataclass(frozen=True, eq=False, kw_only=True)
class Conditions:
    kind: CheckKind
    origin: Origin
    """With the switches as they took effect: one that changed nothing is off."""
    subset: str
    """The digest of what the filters left."""
    node_count: int

    def difference_from(self, other: Conditions) -> str:
        """What has to change for a result under these to hold under the other. Empty if it holds."""
        ours, theirs = self.origin.scoring, other.origin.scoring
        if (self.subset, self.node_count) != (other.subset, other.node_count):
            return "graph"
        if self.origin.revision != other.origin.revision:
            return "graph"
        if ours.directed != theirs.directed:
            return "direction"
        if ours.weighted != theirs.weighted or (ours.weighted and self.origin.weight != other.origin.weight):
            return "weights"
        if ours.two_mode != theirs.two_mode:
            return "two modes"
        if self.kind is CheckKind.SECOND_OPINION:
            return ""
        if ours.objective != theirs.objective:
            return "objective"
        if self.kind is not CheckKind.SWEEP and ours.resolution != theirs.resolution:
            return "resolution"
        return ""


@dataclass(frozen=True, eq=False)
class CheckRecord[Result]:
    conditions: Conditions
    result: Result

    def replaces(self, older: CheckRecord[Any]) -> bool:
        new, old = self.conditions, older.conditions
        return old.kind is new.kind and not new.difference_from(old)

"""The user's adjustments to a layout. Fields hold JSON's scalars, since a project stores them as they are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    weighted: bool = True

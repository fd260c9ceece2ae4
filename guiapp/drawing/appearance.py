"""How the user wants the graph drawn. Fields hold JSON's scalars, since a project stores them as they are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Appearance:
    regions: bool = True
    labels: bool = True

"""What a project holds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from guiapp.graph.graph import Graph
from guiapp.graph.network import Scoring
from guiapp.runtime.arrays import Int32s

EXTENSION = ".coterie"
MANIFEST = "project.json"
FORMAT, VERSION = "coterie-project", 1


def is_project(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


class SavedLevel(NamedTuple):
    unit_of_node: Int32s
    start: Int32s
    numbers: Int32s
    units: Int32s
    targets: Int32s
    pass_ends: Int32s
    splits: bool


@dataclass(frozen=True, eq=False)
class SavedRun:
    method: str
    scoring: Scoring
    seed: int
    first_numbers: Int32s
    levels: tuple[SavedLevel, ...]
    kept_moves: int


class SavedEdit(NamedTuple):
    nodes: Int32s
    target: int
    text: str


@dataclass(frozen=True, eq=False)
class SavedPartition:
    name: str
    membership: Int32s
    """As it was on show, at `cursor`."""
    start: Int32s
    """Before the first edit."""
    run: SavedRun | None
    edits: tuple[SavedEdit, ...]
    cursor: int


@dataclass(frozen=True, eq=False)
class Project:
    graph: Graph
    """Its positions are the project's."""
    scoring: Scoring
    seed: int
    layout: str | None
    partition: SavedPartition
    community_names: Mapping[int, str]
    community_colours: Mapping[int, int]
